// random_graph.h: random graphs are built in the heap and, side by side, as a model in C. After each pause the two must
// agree in shape, contents, hashes and lock bits, and pinned objects must be where they were.
#pragma once

#include <stdint.h>

// Starts the fake VM, with the options as they are.
void random_graph_start(void);
// TEST_SEED and TEST_ROUNDS in the environment make it differ and last longer.
void random_graph_churn(uint64_t variation);
// Grows a graph until the heap is full, so that collections run out of room to copy into, and then recovers.
void random_graph_fill_heap(void);
