#include "jit/induction.h"

static bool match_test(const Loop *loop, Comparison c, SimpleLoop *simple) {
    TRY(c.a->op == IR_PHI && c.a->block == loop->header && loop_is_invariant(loop, c.b));
    *simple = (SimpleLoop){loop->header, loop->last, c.a, c.b, counter_step(c.a)};
    TRY(simple->step && simple->step == (int8_t)simple->step);
    return simple->step > 0 ? c.test.condition == COND_LESS || c.test.condition == COND_LESS_EQUAL
                            : c.test.condition == COND_GREATER || c.test.condition == COND_GREATER_EQUAL;
}

bool induction_match_simple_loop(const Loop *loop, float min_trips, SimpleLoop *simple) {
    const Block *header = loop->header, *body = loop->last;
    const Node *branch = header->last;
    TRY(body->id == header->id + 1 && body->last->op == IR_GOTO &&
        body->frequency >= min_trips * loop_preheader(loop)->frequency);
    TRY(branch->op == IR_IF && branch->test.condition < COND_BELOW && branch->previous &&
        branch->previous->op == IR_PHI);
    Comparison c = comparison_of_node(branch);
    c = header->successors.items[0] == body ? c : comparison_negated(c);
    return match_test(loop, c, simple) || match_test(loop, (Comparison){test_swapped(c.test), c.b, c.a}, simple);
}
