// inner_loops.c: the last work on hot innermost loops: vectorising or unrolling them, and decoding their arrays once.
#include "base/options.h"
#include "jit/emit.h"
#include "jit/induction.h"
#include "jit/passes.h"

// On average.
static const float MIN_TRIPS_TO_UNROLL = 24, MIN_TRIPS_TO_DECODE = 8;
enum { COPIES = 4, MAX_UNROLLED_NODES = 12, MAX_DECODED_ARRAYS = 5 };

static bool is_worth_copying(const Block *body) {
    uint32_t count = 0;
    for (const Node *node = body->first; node != body->last; node = node->next)
        TRY((node_is(node, IS_PURE) || node->op == IR_LOAD || node->op == IR_STORE) && ++count <= MAX_UNROLLED_NODES);
    return true;
}

// `copies` goes by id, and is NULL for what comes from outside the loop.
static Node *copy_of(Node *const *copies, Node *node) { return node && copies[node->id] ? copies[node->id] : node; }

static void emit_trip(Emitter *e, const SimpleLoop *loop, Node **copies) {
    for (const Node *node = loop->body->first; node != loop->body->last; node = node->next) {
        Node *copy = node_new(e->graph, node->op, node->type, node->input_count);
        for (uint32_t i = 0; i < node->input_count; i++)
            copy->inputs[i] = copy_of(copies, node->inputs[i]);
        copy->flags = node->flags;
        copy->test = node->test;
        copy->access = node->access; // the largest part of the union that these nodes use
        copy->stamp = node->stamp;
        copies[node->id] = emit(e, copy);
    }
    // All the phis change at once.
    NodeList next = {0};
    for (const Node *phi = loop->header->first; phi->op == IR_PHI; phi = phi->next)
        LIST_PUSH_IN(e->graph->arena, next, copy_of(copies, phi->inputs[1]));
    for (const Node *phi = loop->header->first; next.count--; phi = phi->next)
        copies[phi->id] = *next.items++;
}

// While the counter is short of this, all the copies can run.
static Node *earlier_limit(Emitter *e, const SimpleLoop *loop) {
    int32_t span = (COPIES - 1) * loop->step, edge = loop->step > 0 ? INT32_MIN : INT32_MAX;
    Comparison would_wrap =
        comparison(loop->step > 0 ? COND_LESS : COND_GREATER, loop->limit, constant_int(e->graph, edge + span));
    return emit_select(e, would_wrap, constant_int(e->graph, edge), emit_add_constant(e, loop->limit, -span));
}

static Block *new_successor(Graph *graph, Block *from, float probability) {
    Block *block = block_new(graph);
    block->probability = probability;
    block_add_edge(graph, from, block);
    return block;
}

// Puts a loop with several copies of the body in front of this one, which does the trips that are left over.
static void unroll(Graph *graph, const SimpleLoop *loop, Block *preheader) {
    Emitter e;
    emitter_init(&e, graph, 0);
    emitter_resume(&e, preheader);
    Node *jump = preheader->last;
    node_remove(jump);
    Node *limit = earlier_limit(&e, loop);
    block_append(preheader, jump);

    preheader->successors.count = 0;
    float leaving = MIN(COPIES * preheader->frequency / loop->header->frequency, 0.5F);
    Block *header = new_successor(graph, preheader, 1);
    Block *body = new_successor(graph, header, 1 - leaving), *exit = new_successor(graph, header, leaving);
    block_add_edge(graph, body, header);
    LIST_PUSH_IN(graph->arena, exit->successors, loop->header);
    loop->header->predecessors.items[0] = exit;
    FOR_EACH_BLOCK(successor, loop->header->successors)
    successor->probability = 0.5F;

    Node **copies = ARENA_ARRAY(graph->arena, Node *, graph->node_count);
    for (Node *phi = loop->header->first; phi->op == IR_PHI; phi = phi->next) {
        Node *copy = NODE(graph, IR_PHI, phi->type, phi->inputs[0], NULL);
        copy->stamp = phi->stamp;
        block_append(header, phi->inputs[0] = copies[phi->id] = copy);
    }
    Node *branch = NODE(graph, IR_IF, VALUE_NONE, copies[loop->counter->id], limit);
    branch->test.condition = loop->step > 0 ? COND_LESS : COND_GREATER;
    block_append(header, branch);
    emitter_enter(&e, body, 0);
    for (int i = 0; i < COPIES; i++)
        emit_trip(&e, loop, copies);
    for (Node *phi = loop->header->first; phi->op == IR_PHI; phi = phi->next)
        phi->inputs[0]->inputs[1] = copies[phi->id];
    block_append(body, node_new(graph, IR_GOTO, VALUE_NONE, 0));
    block_append(exit, node_new(graph, IR_GOTO, VALUE_NONE, 0));
}

static bool has_safepoint(const Graph *graph, const Loop *loop) {
    for (uint32_t id = loop->header->id; id <= loop->last->id; id++)
        for (const Node *node = graph->blocks.items[id]->first; node; node = node->next)
            if (node_is(node, IS_SAFEPOINT | IS_CALL))
                return true;
    return false;
}

// An address has room for one scale, and a reference needs its own. Where nothing can move, an array's address will do.
// Accesses to references are left as they are, for their barriers.
static void decode_arrays(Graph *graph, const Loop *loop) {
    Node *addresses[MAX_DECODED_ARRAYS];
    uint32_t count = 0;
    for (uint32_t id = loop->header->id; id <= loop->last->id; id++) {
        const Block *block = graph->blocks.items[id];
        for (Node *node = block->first; node && block->frequency >= loop->header->frequency / 2; node = node->next) {
            if ((node->op != IR_LOAD && node->op != IR_STORE) || !node->inputs[1] || !node->access.scale ||
                node->access.type == TYPE_REFERENCE || node->inputs[0]->type != VALUE_REF ||
                !loop_is_invariant(loop, node->inputs[0]))
                continue;
            uint32_t number = 0;
            while (number < count && addresses[number]->inputs[0] != node->inputs[0])
                number++;
            if (number == MAX_DECODED_ARRAYS)
                continue;
            if (number == count)
                node_insert_before(loop_preheader(loop)->last,
                                   addresses[count++] = NODE(graph, IR_ADDRESS_OF, VALUE_I64, node->inputs[0]));
            node->inputs[0] = addresses[number];
        }
    }
}

void inner_loops_finish(Graph *graph) {
    bool has_unrolled = false;
    for (uint32_t i = 0; i < graph->loops.count; i++) {
        const Loop *loop = graph->loops.items[i];
        SimpleLoop simple;
        if (options.use_vector_loops && loop_vectorise(graph, loop))
            continue;
        if (!loop->has_inner_loop && loop->header->frequency >= MIN_TRIPS_TO_DECODE * loop_preheader(loop)->frequency &&
            !has_safepoint(graph, loop))
            decode_arrays(graph, loop);
        if (induction_match_simple_loop(loop, MIN_TRIPS_TO_UNROLL, &simple) && is_worth_copying(simple.body)) {
            unroll(graph, &simple, loop_preheader(loop));
            has_unrolled = true;
        }
    }
    if (has_unrolled) {
        REQUIRE(cfg_order_blocks(graph));
        cfg_estimate_frequencies(graph);
    }
    dead_code_remove(graph);
}
