// check.c: the invariants of ir.h, for the checked build.
#include "base/log.h"
#include "jit/graph.h"
#include "jit/passes.h"

typedef struct {
    Graph *graph;
    const char *pass;
    const Node *node;
    uint32_t defined; // the mark of the nodes seen so far
} Checker;

static void expect(const Checker *checker, bool holds, const char *what) {
    if (holds)
        return;
    BUFFER(text);
    ir_print(checker->graph, &text);
    log_print(stderr, "%s", buffer_string(&text));
    FATAL("after %s, at v%u: %s", checker->pass, checker->node ? checker->node->id : 0, what);
}

static void check_input(const Checker *checker, const Node *input, const Block *user) {
    expect(checker, !input->replacement && input->type != VALUE_NONE, "an input has no value");
    expect(checker,
           node_is(input, IS_CONSTANT) || (input->mark == checker->defined && block_dominates(input->block, user)),
           "an input is not defined on every path");
}

static void check_state_value(Node **place, void *context) {
    const Checker *checker = context;
    check_input(checker, *place, checker->node->block);
    const FrameState *state = checker->node->state;
    bool described = (*place)->op != IR_VIRTUAL;
    for (uint32_t i = 0; i < state->object_count; i++)
        described |= state->objects[i].identity == *place;
    expect(checker, described, "a virtual object has no description");
}

static void check_node(Checker *checker, Node *node) {
    checker->node = node;
    expect(checker, !node_is(node, IS_CONSTANT), "a constant is in a block");
    expect(checker, node_is(node, ENDS_BLOCK) == !node->next, "a block ends in the wrong place");
    expect(checker, node->op != IR_PHI || !node->previous || node->previous->op == IR_PHI, "a phi is not first");
    for (uint32_t i = 0; node->op != IR_PHI && i < node->input_count; i++) {
        if (!node->inputs[i])
            continue;
        check_input(checker, node->inputs[i], node->block);
        expect(checker, node->inputs[i]->op != IR_VIRTUAL, "a virtual object is used");
    }
    if (node_is(node, HAS_TEST | IS_COMMUTATIVE))
        expect(checker, node->inputs[0]->type == node->inputs[1]->type, "the operands differ in type");
    if (node_is(node, IS_SAFEPOINT) || node->op == IR_GUARD || node->op == IR_DEOPTIMIZE)
        expect(checker, node->state != NULL, "the frame state is missing");
    if (node->op == IR_CALLED)
        expect(checker, node->previous && node_is(node->previous, IS_CALL), "no call comes before");
    if (node->state)
        state_visit_values(node->state, check_state_value, checker);
    node->mark = checker->defined;
}

static void check_edges(Checker *checker, const Block *block) {
    FOR_EACH_BLOCK(successor, block->successors) {
        uint32_t index = block_predecessor_index(successor, block);
        expect(checker, block->successors.count == 1 || successor->predecessors.count == 1, "an edge is critical");
        expect(checker, (successor->id <= block->id) == (block_is_loop_header(successor) && index > 0),
               "an edge goes the wrong way");
        for (const Node *phi = successor->first; phi->op == IR_PHI; phi = phi->next) {
            checker->node = phi;
            expect(checker, phi->input_count == successor->predecessors.count, "a phi has the wrong number of inputs");
            expect(checker, phi->inputs[index] && phi->inputs[index]->type == phi->type, "a phi mixes types");
            check_input(checker, phi->inputs[index], block);
        }
    }
}

void ir_check(Graph *graph, const char *after_pass) {
    Checker checker = {graph, after_pass, NULL, graph_new_mark(graph)};
    FOR_EACH_BLOCK(block, graph->blocks) {
        expect(&checker, block->first != NULL, "a block is empty");
        for (Node *node = block->first; node; node = node->next) {
            expect(&checker, node->block == block, "a node names another block");
            check_node(&checker, node);
        }
        check_edges(&checker, block);
    }
}
