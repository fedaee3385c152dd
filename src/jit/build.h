// build.h: makes the graph of a method from its bytecode and profile.
#pragma once

#include "jit/ir.h"

// `osr_locks` is the number of monitors that the interpreted frame holds at an on-stack entry.
// The broker's thread is RUNNING, and polls. Returns why the method can't be compiled, or NULL.
const char *build_graph(Graph *graph, uint32_t osr_locks);
