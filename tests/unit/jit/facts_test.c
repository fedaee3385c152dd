// What the emitter concludes about ints must hold for actual values that satisfy everything it was told.
#include "unit.h"

#include "jit/emit.h"

enum { ROUNDS = 5000, STEPS = 24, INPUTS = 3 };

// A node, with the value that it has in this round.
typedef struct {
    Node *node;
    int32_t value;
} Sample;

static int32_t edgy_int(uint64_t *seed) {
    static const int32_t edges[] = {0, 0, 4, 32, 255, 1 << 16, INT32_MAX, INT32_MIN};
    return (int32_t)((uint32_t)edges[unit_random(seed, COUNT_OF(edges))] + unit_random(seed, 5) - 2);
}

static bool holds(TestCondition condition, int32_t a, int32_t b) {
    bool by_pair[] = {a == b, (a < b), (a > b), ((uint32_t)a < (uint32_t)b), ((uint32_t)a > (uint32_t)b)};
    return by_pair[condition / 2] != (condition & 1);
}

static int32_t compute(IrOp op, int64_t a, int64_t b) {
    switch (op) {
    case IR_ADD: return (int32_t)(a + b);
    case IR_SUB: return (int32_t)(a - b);
    case IR_MUL: return (int32_t)(a * b);
    case IR_DIV: return (int32_t)(a / b);
    case IR_REM: return (int32_t)(a % b);
    case IR_AND: return (int32_t)(a & b);
    case IR_OR: return (int32_t)(a | b);
    case IR_XOR: return (int32_t)(a ^ b);
    case IR_SHL: return (int32_t)((uint32_t)a << (b & 31));
    case IR_SHR: return (int32_t)(a >> (b & 31));
    default: return (int32_t)((uint32_t)a >> (b & 31));
    }
}

static Sample pick(uint64_t *seed, Graph *graph, const Sample *samples, uint32_t count) {
    int32_t constant = edgy_int(seed);
    return unit_random(seed, 3) ? samples[unit_random(seed, count)] : (Sample){constant_int(graph, constant), constant};
}

static void run_round(uint64_t *seed) {
    static const IrOp ops[] = {IR_ADD, IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_REM,
                               IR_AND, IR_OR,  IR_XOR, IR_SHL, IR_SHR, IR_USHR};
    SCRATCH_ARENA(arena);
    Graph *graph = graph_new(&arena, NULL, NULL, NOT_OSR);
    Emitter e;
    emitter_init(&e, graph, 0);
    emitter_enter(&e, graph->blocks.items[0], 0);
    Sample samples[INPUTS + STEPS];
    uint32_t count = 0;
    for (; count < INPUTS; count++)
        samples[count] = (Sample){emit(&e, node_new(graph, IR_PARAMETER, VALUE_I32, 0)), edgy_int(seed)};
    for (uint32_t step = 0; step < STEPS; step++) {
        Sample a = pick(seed, graph, samples, count);
        Sample b = pick(seed, graph, samples, count);
        Comparison c = comparison(unit_random(seed, COND_SUBTYPE), a.node, b.node);
        emit_guard(&e, holds(c.test.condition, a.value, b.value) ? c : comparison_negated(c), DEOPT_UNREACHED, NULL);
        assert_true(e.reachable);
        IrOp op = ops[unit_random(seed, COUNT_OF(ops))];
        if (b.value != 0 || (op != IR_DIV && op != IR_REM))
            samples[count++] = (Sample){emit_binary(&e, op, a.node, b.node), compute(op, a.value, b.value)};
    }
    for (uint32_t i = 0; i < count; i++) {
        Stamp stamp = stamp_at(e.block, samples[i].node);
        assert_true(stamp.low <= samples[i].value && samples[i].value <= stamp.high);
    }
}

static void conclusions_hold_for_actual_values(UNUSED void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++)
        run_round(&seed);
}

static void a_counter_below_a_length_is_in_range(UNUSED void **state) {
    SCRATCH_ARENA(arena);
    Graph *graph = graph_new(&arena, NULL, NULL, NOT_OSR);
    Block *block = graph->blocks.items[0];
    Node *counter = node_new(graph, IR_PARAMETER, VALUE_I32, 0);
    Node *length = node_new(graph, IR_PARAMETER, VALUE_I32, 0);
    Comparison in_range = comparison(COND_BELOW, counter, length);
    facts_assume(graph, block, comparison(COND_GREATER_EQUAL, counter, constant_int(graph, 0)));
    assert_int_equal(facts_decide(block, in_range), ANSWER_UNKNOWN);
    facts_assume(graph, block, comparison(COND_GREATER, length, counter));
    assert_int_equal(facts_decide(block, in_range), ANSWER_YES);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(conclusions_hold_for_actual_values),
                                       cmocka_unit_test(a_counter_below_a_length_is_in_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
