#include "jit/graph.h"

enum { CONSTANT_BUCKETS = 256 };

// Constants are in no block, so their `next` chains them in a bucket.
struct ConstantCache {
    Node *buckets[CONSTANT_BUCKETS];
};

Graph *graph_new(Arena *arena, Broker *broker, Method *method, int32_t osr_bci) {
    Graph *graph = ARENA_NEW(arena, Graph);
    *graph = (Graph){.arena = arena, .broker = broker, .method = method, .osr_bci = osr_bci};
    LIST_PUSH_IN(arena, graph->blocks, block_new(graph));
    return graph;
}

Node *node_new(Graph *graph, IrOp op, ValueType type, uint32_t input_count) {
    Node *node = arena_allocate(graph->arena, sizeof(Node) + input_count * sizeof(Node *));
    node->op = (uint8_t)op;
    node->type = (uint8_t)type;
    node->id = graph->node_count++;
    node->input_count = (uint16_t)input_count;
    node->inputs = (Node **)(node + 1);
    node->stamp.low = INT32_MIN;
    node->stamp.high = INT32_MAX;
    return node;
}

Node *node_with_inputs(Graph *graph, IrOp op, ValueType type, uint32_t input_count, Node *const *inputs) {
    Node *node = node_new(graph, op, type, input_count);
    for (uint32_t i = 0; i < input_count; i++)
        node->inputs[i] = inputs[i];
    return node;
}

void node_add_input(Graph *graph, Node *node, Node *input) {
    Node **inputs = ARENA_ARRAY(graph->arena, Node *, node->input_count + 1);
    memcpy(inputs, node->inputs, node->input_count * sizeof(Node *));
    inputs[node->input_count++] = input;
    node->inputs = inputs;
}

void node_resolve_inputs(Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++)
        node->inputs[i] = node_resolve(node->inputs[i]);
}

static Node *intern_constant(Graph *graph, IrOp op, ValueType type, int64_t bits) {
    if (!graph->constants)
        graph->constants = ARENA_NEW(graph->arena, struct ConstantCache);
    Node **bucket = &graph->constants->buckets[((uint64_t)bits + type) * 0x9e3779b97f4a7c15 >> 56];
    for (Node *node = *bucket; node; node = node->next)
        if (node->bits == bits && node->op == op && node->type == type)
            return node;
    Node *node = node_new(graph, op, type, 0);
    node->bits = bits;
    node->next = *bucket;
    *bucket = node;
    if (op == IR_CONSTANT && type == VALUE_I32)
        node->stamp.low = node->stamp.high = (int32_t)bits;
    return node;
}

Node *constant_of(Graph *graph, ValueType type, int64_t bits) {
    bool is_narrow = type == VALUE_I32 || type == VALUE_F32;
    return intern_constant(graph, IR_CONSTANT, type, is_narrow ? (int32_t)bits : bits);
}

typedef union {
    float real;
    int32_t bits;
} FloatBits;
typedef union {
    double real;
    int64_t bits;
} DoubleBits;

Node *constant_real(Graph *graph, ValueType type, double value) {
    return constant_of(graph, type,
                       type == VALUE_F32 ? (FloatBits){.real = (float)value}.bits : (DoubleBits){.real = value}.bits);
}

double constant_real_value(const Node *constant) {
    return constant->type == VALUE_F32 ? (FloatBits){.bits = (int32_t)constant->bits}.real
                                       : (DoubleBits){.bits = constant->bits}.real;
}

Node *constant_class(Graph *graph, Class *klass) {
    return intern_constant(graph, IR_CLASS, VALUE_I64, (intptr_t)klass);
}

Node *constant_class_index(Graph *graph, Class *klass) {
    return intern_constant(graph, IR_CLASS_INDEX, VALUE_I32, (intptr_t)klass);
}

Node *constant_object(Graph *graph, ObjectConstant *object) {
    if (!object)
        return constant_null(graph);
    if (!object->node) {
        object->node = node_new(graph, IR_OBJECT, VALUE_REF, 0);
        object->node->object = object;
        object->node->stamp = (Stamp){.klass = object->klass, .exact = true, .non_null = true};
    }
    return object->node;
}

Block *block_new(Graph *graph) {
    Block *block = ARENA_NEW(graph->arena, Block);
    block->far_dominator = block;
    block->frequency = block->probability = 1;
    return block;
}

static void link_node(Block *block, Node *previous, Node *node, Node *next) {
    node->block = block;
    node->previous = previous;
    node->next = next;
    *(previous ? &previous->next : &block->first) = node;
    *(next ? &next->previous : &block->last) = node;
}

void block_append(Block *block, Node *node) { link_node(block, block->last, node, NULL); }
void block_prepend(Block *block, Node *node) { link_node(block, NULL, node, block->first); }
void node_insert_before(Node *next, Node *node) { link_node(next->block, next->previous, node, next); }

void node_remove(Node *node) {
    *(node->previous ? &node->previous->next : &node->block->first) = node->next;
    *(node->next ? &node->next->previous : &node->block->last) = node->previous;
    node->block = NULL;
}

// Most blocks have one or two edges each way, which is less than a list would start with.
static void push_edge(Graph *graph, BlockList *list, Block *block) {
    if (!list->items)
        *list = (BlockList){ARENA_ARRAY(graph->arena, Block *, 2), 0, 2};
    LIST_PUSH_IN(graph->arena, *list, block);
}

void block_add_edge(Graph *graph, Block *from, Block *to) {
    push_edge(graph, &from->successors, to);
    push_edge(graph, &to->predecessors, from);
}

void block_remove_predecessor(Block *block, Block *from) {
    uint32_t index = block_predecessor_index(block, from);
    size_t bytes_after = (--block->predecessors.count - index) * sizeof(void *);
    memmove(&block->predecessors.items[index], &block->predecessors.items[index + 1], bytes_after);
    for (Node *phi = block->first; phi && phi->op == IR_PHI; phi = phi->next) {
        memmove(&phi->inputs[index], &phi->inputs[index + 1], bytes_after);
        phi->input_count--;
    }
}

void block_remove_successors(Block *block, Block *kept) {
    FOR_EACH_BLOCK(successor, block->successors)
    if (successor != kept)
        block_remove_predecessor(successor, block);
    block->successors.count = kept != NULL;
    if (kept)
        block->successors.items[0] = kept;
}

// The far dominators are spaced as in a skew-binary number, so that any ancestor is a logarithmic number of hops away.
void block_set_dominator(Block *block, Block *dominator) {
    Block *far = dominator->far_dominator;
    bool hops_match =
        dominator->dominator_depth - far->dominator_depth == far->dominator_depth - far->far_dominator->dominator_depth;
    block->dominator = dominator;
    block->dominator_depth = dominator->dominator_depth + 1;
    block->far_dominator = hops_match ? far->far_dominator : dominator;
}

bool block_dominates(const Block *above, const Block *below) {
    uint32_t depth = above->dominator_depth;
    while (below->dominator_depth > depth)
        below = below->far_dominator->dominator_depth >= depth ? below->far_dominator : below->dominator;
    return below == above;
}

Block *block_common_dominator(Block *a, Block *b) {
    while (a != b) {
        if (a->dominator_depth >= b->dominator_depth)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}
