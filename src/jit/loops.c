// loops.c: loop-invariant motion and range-check elimination.
// The GOTO into a loop holds the frame state there, unless guessing has failed for that loop before. A guard that is
// moved out takes that state, so it may fail where the original would never have run, and the interpreter then runs the
// loop.
#include "jit/broker.h"
#include "jit/cfg.h"
#include "jit/fold.h"
#include "jit/induction.h"
#include "jit/passes.h"

// Below this many trips, checks before the loop cost more than those in it.
static const float MIN_TRIPS_FOR_PREDICATE = 3;

// variable * scale + invariant + constant, in 32 bits.
typedef struct {
    Node *variable, *invariant;
    int64_t scale, constant;
} Linear;

// In the blocks that `body` dominates, counter + offset has not reached (or, if `inclusive`, passed) the limit.
typedef struct {
    Block *body;
    Node *counter, *limit;
    int64_t step, offset;
    bool inclusive;
    bool cannot_wrap; // the guards for that are in place
} LoopTest;

typedef struct {
    Emitter emitter; // at the end of the preheader, whose GOTO is taken out meanwhile
    Loop *loop;
    FrameState *entry_state;
    LoopTest test;
    bool changed;
} Hoister;

static bool inputs_are_invariant(const Loop *loop, const Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++)
        TRY(loop_is_invariant(loop, node->inputs[i]));
    return true;
}

static bool holds_before(Hoister *h, Comparison c) { return emit_decide(&h->emitter, &c) == ANSWER_YES; }

// False, with nothing added, if the guard would be sure to fail.
static bool guard_before(Hoister *h, Comparison c) {
    TRY(emit_decide(&h->emitter, &c) != ANSWER_NO);
    emit_guard(&h->emitter, c, DEOPT_LOOP_GUESS, h->entry_state);
    return true;
}

static bool is_non_null_before(Hoister *h, const Node *object) { return stamp_at(h->emitter.block, object).non_null; }

static bool element_exists_before(Hoister *h, const Node *load, bool may_guess) {
    Emitter *e = &h->emitter;
    int32_t skipped = (load->access.offset - ARRAY_DATA_OFFSET) >> type_log2_size(load->access.type);
    Node *index = load->inputs[1] ? emit_add_constant(e, load->inputs[1], skipped) : constant_int(e->graph, skipped);
    TRY(!load->inputs[1] || stamp_at(e->block, load->inputs[1]).low >= 0);
    // The check that was hoisted already has another node for the length. Simplifying makes one of the two.
    Comparison is_inside = comparison(COND_BELOW, index, emit_array_length(e, load->inputs[0]));
    return may_guess ? guard_before(h, is_inside) : holds_before(h, is_inside);
}

static bool can_hoist_load(Hoister *h, const Node *load, bool may_guess) {
    Access access = load->access;
    Node *base = load->inputs[0];
    bool can_change = !(load->flags & NODE_IMMUTABLE) && (h->loop->writes & alias_bit(access.alias));
    TRY(load_is_plain(load) && !can_change && access.holder && is_non_null_before(h, base));
    if (facts_decide_instance(h->emitter.block, base, access.holder) != ANSWER_YES)
        TRY(may_guess && guard_before(h, emit_instance_test(&h->emitter, base, access.holder)));
    return !class_is_array(access.holder) || element_exists_before(h, load, may_guess);
}

static bool can_hoist(Hoister *h, const Node *node, bool may_guess) {
    switch (node->op) {
    case IR_LOAD: return can_hoist_load(h, node, may_guess);
    case IR_INDEX_OF_CLASS: return is_non_null_before(h, node->inputs[0]);
    case IR_DIV:
    case IR_REM: return value_is_float(node->type) || node->inputs[1]->op == IR_CONSTANT;
    default: return node_is(node, IS_PURE);
    }
}

static void hoist(Hoister *h, Node *node) {
    node_remove(node);
    block_append(h->emitter.block, node);
    // Its bounds may have rested on tests in the loop.
    if (node->type == VALUE_I32 && node->op != IR_LOAD)
        node->stamp = fold_range(h->emitter.block, node);
    // Where the object may be no array, what is read as its length may be anything.
    if (node->op == IR_LOAD && node->access.alias == ALIAS_FIXED) {
        Class *klass = stamp_at(h->emitter.block, node->inputs[0]).klass;
        node->stamp = klass && class_is_array(klass) ? node->stamp : stamp_of_type(TYPE_INT, NULL);
    }
    h->changed = true;
}

static Linear linear_form(const Loop *loop, Node *node) {
    Linear form = {.variable = node, .scale = 1};
    while (form.variable->op == IR_ADD) {
        Node *a = node_resolve(form.variable->inputs[0]);
        Node *b = node_resolve(form.variable->inputs[1]);
        if (b->op == IR_CONSTANT)
            form.constant += b->bits;
        else if (!form.invariant && loop_is_invariant(loop, a) != loop_is_invariant(loop, b))
            form.invariant = loop_is_invariant(loop, a) ? a : b;
        else
            break;
        form.variable = form.invariant == a ? b : a;
    }
    Node *product = form.variable;
    if ((product->op == IR_MUL || product->op == IR_SHL) && product->inputs[1]->op == IR_CONSTANT) {
        int64_t factor = product->op == IR_MUL ? product->inputs[1]->bits : (int64_t)1 << product->inputs[1]->bits;
        if (factor == (int8_t)factor) {
            form.scale = factor;
            form.variable = node_resolve(product->inputs[0]);
        }
    }
    return form;
}

// 0 unless the node is a counter of this loop, with a small step.
static int32_t step_of(const Loop *loop, const Node *node) {
    int32_t step = node->op == IR_PHI && node->block == loop->header ? counter_step(node) : 0;
    return step == (int16_t)step ? step : 0;
}

static bool match_loop_test(Hoister *h, Block *body, Comparison c) {
    TRY(c.a->type == VALUE_I32 && loop_is_invariant(h->loop, c.b));
    Linear form = linear_form(h->loop, c.a);
    int32_t step = step_of(h->loop, form.variable);
    TRY(step && !form.invariant && form.scale == 1 && form.constant == (int16_t)form.constant);
    bool inclusive = c.test.condition == (step > 0 ? COND_LESS_EQUAL : COND_GREATER_EQUAL);
    TRY(inclusive || c.test.condition == (step > 0 ? COND_LESS : COND_GREATER));
    h->test = (LoopTest){body, form.variable, c.b, step, form.constant, inclusive, false};
    return true;
}

// Looks at the branch that ends the block, whose invariant operands are out of the loop by now.
static void find_loop_test(Hoister *h, const Block *block) {
    if (h->test.body || block->last->op != IR_IF || block->last->test.condition >= COND_BELOW)
        return;
    bool stays_if_true = loop_contains(h->loop, block->successors.items[0]);
    Block *body = block->successors.items[!stays_if_true];
    Comparison c =
        stays_if_true ? comparison_of_node(block->last) : comparison_negated(comparison_of_node(block->last));
    if (loop_always_runs(h->loop, body) && !match_loop_test(h, body, c))
        match_loop_test(h, body, (Comparison){test_swapped(c.test), c.b, c.a});
}

// Guards that x + addend fits in 32 bits.
static bool guard_sum_fits(Hoister *h, Node *x, int64_t addend) {
    Node *edge = constant_int(h->emitter.graph, (int32_t)((addend > 0 ? INT32_MAX : INT32_MIN) - addend));
    return guard_before(h, comparison(addend > 0 ? COND_LESS_EQUAL : COND_GREATER_EQUAL, x, edge));
}

// From the limit to the furthest value that the counter has in the body.
static int64_t last_from_limit(const LoopTest *test) {
    return (test->inclusive ? 0 : test->step > 0 ? -1 : 1) - test->offset;
}

static bool guard_against_wrapping(Hoister *h) {
    LoopTest *test = &h->test;
    int64_t after_last = last_from_limit(test) + test->step;
    test->cannot_wrap = test->cannot_wrap || (guard_sum_fits(h, test->counter->inputs[0], test->offset) &&
                                              guard_sum_fits(h, test->limit, after_last) &&
                                              guard_sum_fits(h, test->limit, after_last + test->offset));
    return test->cannot_wrap;
}

static Node *widened(Hoister *h, Node *x) { return emit_unary(&h->emitter, IR_CONVERT, VALUE_I64, x); }

static Node *times(Hoister *h, Node *x, int64_t factor) {
    return emit_binary(&h->emitter, IR_MUL, x, constant_long(h->emitter.graph, factor));
}

// In 64 bits, the furthest value in the body of a counter that moves `ratio` times as fast as the tested one.
static Node *last_value(Hoister *h, Node *counter, int64_t ratio) {
    Emitter *e = &h->emitter;
    Node *last = emit_add_constant(e, widened(h, h->test.limit), last_from_limit(&h->test));
    if (counter == h->test.counter)
        return last;
    Node *span = emit_binary(e, IR_SUB, last, widened(h, h->test.counter->inputs[0]));
    return emit_binary(e, IR_ADD, times(h, span, ratio), widened(h, counter->inputs[0]));
}

// Guards that the index, computed without wrapping from this value of its counter, compares so with the bound.
static bool guard_end(Hoister *h, Linear index, Node *value, TestCondition condition, Node *bound) {
    Node *sum = emit_add_constant(&h->emitter, times(h, value, index.scale), index.constant);
    if (index.invariant)
        sum = emit_binary(&h->emitter, IR_ADD, sum, widened(h, index.invariant));
    return guard_before(h, comparison(condition, sum, widened(h, bound)));
}

// An index that moves one way is in range on every trip if it is on the first and the last.
static bool predicate_range_check(Hoister *h, const Node *guard) {
    const LoopTest *test = &h->test;
    Graph *graph = h->emitter.graph;
    Comparison c = comparison_of_node(guard);
    TRY(test->body && block_dominates(test->body, guard->block) && c.a->type == VALUE_I32 &&
        loop_is_invariant(h->loop, c.b));
    bool checks_sign = c.test.condition == COND_GREATER_EQUAL && node_is_constant(c.b, 0);
    TRY(checks_sign || c.test.condition == COND_BELOW || c.test.condition == COND_LESS);
    Linear index = linear_form(h->loop, c.a);
    int32_t step = step_of(h->loop, index.variable);
    TRY(step && step % test->step == 0 && guard_against_wrapping(h));
    Node *first = widened(h, index.variable->inputs[0]);
    Node *last = last_value(h, index.variable, step / test->step);
    bool rises = step * index.scale > 0;
    return guard_end(h, index, rises ? first : last, COND_GREATER_EQUAL, constant_int(graph, 0)) &&
           guard_end(h, index, rises ? last : first, COND_LESS, checks_sign ? constant_int(graph, INT32_MAX) : c.b);
}

static void optimise_block(Hoister *h, Block *block) {
    float runs = block->frequency / h->emitter.block->frequency;
    bool may_guess = h->entry_state && loop_always_runs(h->loop, block);
    FOR_EACH_NODE(node, block) {
        node_resolve_inputs(node);
        if (node->op == IR_PHI || runs <= 1)
            continue;
        bool invariant = inputs_are_invariant(h->loop, node);
        if (node->op != IR_GUARD) {
            if (invariant && can_hoist(h, node, may_guess))
                hoist(h, node);
        } else if (may_guess && (invariant ? guard_before(h, comparison_of_node(node))
                                           : runs >= MIN_TRIPS_FOR_PREDICATE && predicate_range_check(h, node))) {
            node_remove(node);
            h->changed = true;
        }
    }
    find_loop_test(h, block);
}

// A loop that passes once over an array, or has few trips, holds up a safepoint no longer than copying an array does.
static bool is_short(const Hoister *h) {
    const LoopTest *test = &h->test;
    TRY(test->body && !h->loop->has_inner_loop);
    Stamp first = stamp_at(h->emitter.block, test->counter->inputs[0]);
    Stamp limit = stamp_at(h->emitter.block, test->limit);
    int64_t span = test->step > 0 ? (int64_t)limit.high - first.low : (int64_t)first.high - limit.low;
    bool ends_at_length = test->limit->op == IR_LOAD && test->limit->access.alias == ALIAS_FIXED && test->step == 1;
    return test->cannot_wrap || ends_at_length || (span <= UINT16_MAX && limit.high == (int16_t)limit.high);
}

static void optimise_loop(Hoister *h, Loop *loop) {
    Block *preheader = loop_preheader(loop);
    Node *jump = preheader->last;
    h->loop = loop;
    h->entry_state = jump->state;
    h->test = (LoopTest){0};
    node_remove(jump);
    emitter_resume(&h->emitter, preheader);
    for (uint32_t id = loop->header->id; id <= loop->last->id; id++)
        if (h->emitter.graph->blocks.items[id]->loop == loop)
            optimise_block(h, h->emitter.graph->blocks.items[id]);
    if (is_short(h))
        FOR_EACH_NODE(node, loop->header)
    if (node->op == IR_POLL)
        node_remove(node);
    block_append(preheader, jump);
}

bool loops_optimise(Graph *graph) {
    if (!graph->loops.count)
        return false;
    Hoister hoister = {0};
    emitter_init(&hoister.emitter, graph, 0);
    cfg_estimate_frequencies(graph);
    cfg_find_loop_writes(graph);
    for (uint32_t i = graph->loops.count; i-- > 0;)
        optimise_loop(&hoister, graph->loops.items[i]);
    return hoister.changed;
}
