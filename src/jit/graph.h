// graph.h: makes and edits nodes, blocks and edges.
// There are no lists of uses. A pass replaces a node by setting its `replacement`, and readers follow that with
// node_resolve until dead_code_remove has rewritten every input.
#pragma once

#include "jit/ir.h"

Graph *graph_new(Arena *arena, Broker *broker, Method *method, int32_t osr_bci);
// A value that no `mark` holds yet.
static inline uint32_t graph_new_mark(Graph *graph) { return ++graph->last_mark; }

// A node in no block, with NULL inputs and a stamp that says nothing.
Node *node_new(Graph *graph, IrOp op, ValueType type, uint32_t input_count);
Node *node_with_inputs(Graph *graph, IrOp op, ValueType type, uint32_t input_count, Node *const *inputs);
#define NODE(graph, op, type, ...) \
    node_with_inputs(graph, op, type, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *), (Node *[]){__VA_ARGS__})
void node_add_input(Graph *graph, Node *node, Node *input);
static inline Node *node_resolve(Node *node) {
    while (node && node->replacement)
        node = node->replacement;
    return node;
}
void node_resolve_inputs(Node *node);

Node *constant_of(Graph *graph, ValueType type, int64_t bits);
static inline Node *constant_int(Graph *graph, int32_t value) { return constant_of(graph, VALUE_I32, value); }
static inline Node *constant_long(Graph *graph, int64_t value) { return constant_of(graph, VALUE_I64, value); }
static inline Node *constant_null(Graph *graph) { return constant_of(graph, VALUE_REF, 0); }
// `type` is VALUE_F32 or VALUE_F64.
Node *constant_real(Graph *graph, ValueType type, double value);
double constant_real_value(const Node *constant);
Node *constant_class(Graph *graph, Class *klass);
Node *constant_class_index(Graph *graph, Class *klass);
// The null constant for NULL.
Node *constant_object(Graph *graph, ObjectConstant *object);
static inline bool node_is_constant(const Node *node, int64_t bits) {
    return node->op == IR_CONSTANT && node->bits == bits;
}

// The probability of a path that has to be there but is not expected to run.
#define RARE 1e-5F

// A block that has no edges yet, and that graph_order_blocks will find once it is reachable.
Block *block_new(Graph *graph);
void block_append(Block *block, Node *node);
void block_prepend(Block *block, Node *node);
void node_insert_before(Node *next, Node *node);
void node_remove(Node *node);
void block_add_edge(Graph *graph, Block *from, Block *to);
// Drops the predecessor and its input to each phi, and leaves `from` alone.
void block_remove_predecessor(Block *block, Block *from);
// Drops every edge out of the block but the one to `kept`, which may be NULL.
void block_remove_successors(Block *block, Block *kept);

void block_set_dominator(Block *block, Block *dominator);
bool block_dominates(const Block *above, const Block *below);
Block *block_common_dominator(Block *a, Block *b);
