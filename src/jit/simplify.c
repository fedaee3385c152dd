// simplify.c: sends a finished graph through the emitter again.
#include "jit/cfg.h"
#include "jit/fold.h"
#include "jit/induction.h"
#include "jit/passes.h"

// A counter that never wraps stays on one side of its first value.
static void bound_counter(Node *phi, const Loop *loop) {
    int32_t step = counter_step(phi);
    for (uint32_t i = 1; step && i < phi->input_count; i++)
        if (!(node_resolve(phi->inputs[i])->flags & NODE_NO_OVERFLOW))
            return;
    Stamp first = stamp_at(loop_preheader(loop), node_resolve(phi->inputs[0]));
    if (step > 0)
        phi->stamp.low = MAX(phi->stamp.low, first.low);
    else if (step < 0)
        phi->stamp.high = MIN(phi->stamp.high, first.high);
}

static void end_with_goto(Graph *graph, Block *block, Block *target) {
    block_remove_successors(block, target);
    block_append(block, node_new(graph, IR_GOTO, VALUE_NONE, 0));
}

static void simplify_if(Emitter *e, Node *node) {
    Block *block = e->block;
    Comparison c = comparison_of_node(node);
    Answer answer = emit_decide(e, &c);
    if (answer != ANSWER_UNKNOWN) {
        end_with_goto(e->graph, block, block->successors.items[answer == ANSWER_NO]);
        return;
    }
    for (uint32_t side = 0; side < 2; side++) {
        Block *exit = block->successors.items[side];
        Block *other = block->successors.items[!side];
        if (exit->first->op == IR_DEOPTIMIZE) {
            emit_guard(e, side ? c : comparison_negated(c), exit->first->reason, exit->first->state);
            end_with_goto(e->graph, block, other);
            return;
        }
    }
    node->test = c.test;
    node->inputs[0] = c.a;
    node->inputs[1] = c.b;
    block_append(block, node);
}

static void simplify_switch(Emitter *e, Node *node) {
    if (node->inputs[0]->op != IR_CONSTANT) {
        block_append(e->block, node);
        return;
    }
    uint32_t successor = 0;
    for (uint32_t i = 0; i < node->cases.count; i++)
        if (node->cases.items[i].key == node->inputs[0]->bits)
            successor = node->cases.items[i].successor;
    end_with_goto(e->graph, e->block, e->block->successors.items[successor]);
}

static void simplify_node(Emitter *e, Node *node) {
    node_resolve_inputs(node);
    switch (node->op) {
    case IR_PHI:
        block_append(e->block, node);
        node->stamp = stamp_of_phi(node);
        if (block_is_loop_header(e->block))
            bound_counter(node, e->block->loop);
        if (node->type == VALUE_I32 && node->stamp.low == node->stamp.high) {
            node->replacement = constant_int(e->graph, node->stamp.low);
            node_remove(node);
        }
        break;
    case IR_GUARD: emit_guard(e, comparison_of_node(node), node->reason, node->state); break;
    case IR_IF: simplify_if(e, node); break;
    case IR_SWITCH: simplify_switch(e, node); break;
    default: {
        Node *value = emit(e, node);
        if (value != node)
            node->replacement = value;
    }
    }
}

// A block that only branches, on something that each of its two predecessors knows, is bypassed by both.
static bool thread_jumps(Block *block) {
    Node *branch = block->first;
    TRY(branch->op == IR_IF && block->predecessors.count == 2 && !block_is_loop_header(block));
    node_resolve_inputs(branch);
    Answer first = facts_decide(block->predecessors.items[0], comparison_of_node(branch));
    Answer second = facts_decide(block->predecessors.items[1], comparison_of_node(branch));
    TRY(first != ANSWER_UNKNOWN && second != ANSWER_UNKNOWN && first != second);
    for (uint32_t i = 0; i < 2; i++) {
        Block *from = block->predecessors.items[i];
        Block *to = block->successors.items[(i ? second : first) == ANSWER_NO];
        from->successors.items[0] = to;
        to->predecessors.items[0] = from;
        // The branch that told the two apart may have had only a guess for its odds.
        Block *fork = from->predecessors.count == 1 ? from->predecessors.items[0] : NULL;
        if (fork == block->dominator && fork->successors.count == 2)
            from->probability = to->probability;
    }
    block->predecessors.count = block->successors.count = 0;
    return true;
}

static void simplify_block(Emitter *e, Block *block) {
    bool is_header = block_is_loop_header(block);
    bool is_entered = block->id == 0 || (block->predecessors.count && block->predecessors.items[0]->id < block->id);
    if (!is_entered) {
        block_remove_successors(block, NULL);
        return;
    }
    if (thread_jumps(block))
        return;
    emitter_enter(e, block, is_header ? 1 : block->predecessors.count);
    if (is_header)
        emitter_forget_memory(e, block->loop->writes);
    Block *before = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
    if (before && before->last->op == IR_IF) {
        Comparison c = comparison_of_node(before->last);
        facts_assume(e->graph, block, before->successors.items[0] == block ? c : comparison_negated(c));
    }
    Node *node = block->first;
    block->first = block->last = NULL;
    while (node && e->reachable) {
        Node *next = node->next;
        simplify_node(e, node);
        node = next;
    }
    if (!e->reachable)
        block_remove_successors(block, NULL);
}

static void emit_again(Graph *graph, bool expands_divisions) {
    Emitter e;
    emitter_init(&e, graph, graph->node_count / 2);
    e.expands_divisions = expands_divisions;
    cfg_find_loop_writes(graph);
    FOR_EACH_BLOCK(block, graph->blocks)
    for (Node *node = block->first; node; node = node->next)
        node->facts = NULL;
    FOR_EACH_BLOCK(block, graph->blocks)
    simplify_block(&e, block);
    REQUIRE(cfg_order_blocks(graph));
}

void simplify(Graph *graph) { emit_again(graph, false); }

bool simplify_divisions(Graph *graph) {
    FOR_EACH_BLOCK(block, graph->blocks) {
        for (const Node *node = block->first; node; node = node->next) {
            if (division_can_expand(node)) {
                emit_again(graph, true);
                return true;
            }
        }
    }
    return false;
}
