// facts.h: what the tests that control has passed say about values.
// A fact hangs on a node and names the block in which it was learned; it holds in every block that this one dominates.
// Blocks are filled in order, so a question about a block is always about its present end.
#pragma once

#include "jit/ir.h"

typedef struct {
    Test test;
    Node *a, *b;
} Comparison;

static inline Comparison comparison(TestCondition condition, Node *a, Node *b) {
    return (Comparison){{(uint8_t)condition, false}, a, b};
}
static inline Comparison comparison_negated(Comparison c) { return (Comparison){test_negated(c.test), c.a, c.b}; }
static inline Comparison comparison_of_node(const Node *node) {
    return (Comparison){node->test, node->inputs[0], node->inputs[1]};
}

typedef enum { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES } Answer;

static inline Stamp stamp_of_range(int32_t low, int32_t high) { return (Stamp){.low = low, .high = high}; }
// The values that a field or result of this type can have. `klass` may be NULL.
Stamp stamp_of_type(BasicType type, Class *klass);
// A node's stamp, sharpened by the facts that hold in the block.
Stamp stamp_at(const Block *block, const Node *node);
// What the inputs of a phi have in common.
Stamp stamp_of_phi(const Node *phi);

Answer facts_decide(const Block *block, Comparison c);
// Whether a ref that isn't null is an instance of the class.
Answer facts_decide_instance(const Block *block, const Node *object, Class *klass);
void facts_assume(Graph *graph, Block *block, Comparison c);
// Records that the ref is null or an instance of the class.
void facts_assume_class(Graph *graph, Block *block, Node *object, Class *klass, bool exact);
