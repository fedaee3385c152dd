// finish.c: the last changes before the back end.
#include "jit/cfg.h"
#include "jit/graph.h"
#include "jit/passes.h"

// A branch that goes the rarer way more often than this is not predicted well enough to beat a conditional move.
static const float MIN_SELECT_PROBABILITY = 0.12F;
enum { MAX_SELECTS = 2, MAX_SPECULATED_NODES = 2 };

static void drop_what_only_passes_use(Block *block) {
    if (block->last->op == IR_GOTO)
        block->last->state = NULL;
    for (Node *node = block->first; node; node = node->next) {
        for (FrameState *state = node->state; state; state = state->caller) {
            Node **locks = state->values + state->local_count + state->stack_count;
            for (uint32_t i = 0; i < state->lock_count; i++)
                if (locks[i] && node_resolve(locks[i])->op != IR_VIRTUAL)
                    locks[i] = NULL;
        }
    }
}

static bool may_publish(const Node *node, const Node *object) {
    for (uint32_t i = node->op == IR_STORE || node->op == IR_LOAD; i < node->input_count; i++)
        if (node->inputs[i] == object)
            return true;
    return false;
}

// An object is young until the thread next polls, and null is in no generation.
static void drop_barriers(Block *block) {
    Node *young = NULL, *unpublished = NULL;
    for (Node *node = block->first; node; node = node->next) {
        if (node_is(node, IS_SAFEPOINT))
            unpublished = young = node->op == IR_NEW || node->op == IR_NEW_ARRAY ? node : NULL;
        else if (node->op == IR_STORE && (node->inputs[0] == young || node->inputs[2]->op == IR_CONSTANT))
            node->flags |= NODE_NO_BARRIER;
        if (unpublished && may_publish(node, unpublished))
            unpublished = NULL;
        if (node->op == IR_STORE && node->inputs[0] == unpublished)
            node->flags |= NODE_UNPUBLISHED;
    }
}

static bool is_cheap_arm(const Block *arm) {
    uint32_t count = 0;
    for (const Node *node = arm->first; node != arm->last; node = node->next)
        TRY(node_is(node, IS_PURE) && node->op != IR_CLASS_AT && node->op != IR_MIRROR_AT &&
            ++count <= MAX_SPECULATED_NODES);
    return arm->last->op == IR_GOTO;
}

static bool can_select(const Block *join, uint32_t if_true, uint32_t if_false, uint32_t most) {
    uint32_t count = 0;
    for (const Node *phi = join->first; phi->op == IR_PHI; phi = phi->next)
        if (phi->inputs[if_true] != phi->inputs[if_false])
            TRY(!value_is_float(phi->type) && ++count <= most);
    return true;
}

// Turns a diamond that only chooses values into conditional moves.
static bool replace_branch(Graph *graph, Block *block) {
    Node *branch = block->last;
    TRY(branch->op == IR_IF && branch->test.condition < COND_SUBTYPE);
    Block *yes = block->successors.items[0];
    Block *no = block->successors.items[1];
    TRY(is_cheap_arm(yes) && is_cheap_arm(no) && yes->successors.items[0] == no->successors.items[0]);
    Block *join = yes->successors.items[0];
    uint32_t if_true = block_predecessor_index(join, yes);
    uint32_t if_false = block_predecessor_index(join, no);
    bool is_predictable = MIN(yes->probability, no->probability) < MIN_SELECT_PROBABILITY;
    TRY(can_select(join, if_true, if_false, is_predictable ? 0 : MAX_SELECTS));
    FOR_EACH_BLOCK(arm, block->successors) {
        while (arm->first != arm->last) {
            Node *node = arm->first;
            node_remove(node);
            node_insert_before(branch, node);
        }
    }
    for (Node *phi = join->first; phi->op == IR_PHI; phi = phi->next) {
        if (phi->inputs[if_true] == phi->inputs[if_false])
            continue;
        Node *select = NODE(graph, IR_SELECT, phi->type, branch->inputs[0], branch->inputs[1], phi->inputs[if_true],
                            phi->inputs[if_false]);
        select->test = branch->test;
        node_insert_before(branch, select);
        phi->inputs[if_true] = select;
    }
    block_remove_successors(block, yes);
    branch->op = IR_GOTO;
    branch->input_count = 0;
    return true;
}

void finish_graph(Graph *graph) {
    FOR_EACH_BLOCK(block, graph->blocks) {
        drop_what_only_passes_use(block);
        drop_barriers(block);
    }
    bool reshaped = false;
    do {
        reshaped = false;
        FOR_EACH_BLOCK(block, graph->blocks)
        reshaped |= replace_branch(graph, block);
        if (reshaped)
            REQUIRE(cfg_order_blocks(graph));
        dead_code_remove(graph);
    } while (reshaped && graph->loops.count);
    cfg_estimate_frequencies(graph);
}
