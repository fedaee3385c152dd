// cfg.h: the shape of the control flow: order, dominators, loops and frequencies.
#pragma once

#include "jit/ir.h"

// Drops the blocks that the entry doesn't reach, orders and numbers the others as ir.h says, and finds dominators and
// loops. It reads only edges and probabilities. False if the graph is irreducible.
bool cfg_order_blocks(Graph *graph);

// Turns the blocks' probabilities into frequencies.
void cfg_estimate_frequencies(Graph *graph);

// Sets each loop's `writes`.
void cfg_find_loop_writes(Graph *graph);

// Whether every trip round the loop passes through the block.
bool loop_always_runs(const Loop *loop, const Block *block);
// True for NULL.
static inline bool loop_is_invariant(const Loop *loop, const Node *node) {
    return !node || !node->block || !loop_contains(loop, node->block);
}
static inline Block *loop_preheader(const Loop *loop) { return loop->header->predecessors.items[0]; }
