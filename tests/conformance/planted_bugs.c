// Wrong folding rules of the kinds that compilers have had, wrapped around the real ones by the linker.
// PLANTED_BUG chooses one. It applies only to the generated programs, so that it is they that notice.
#include "jit/fold.h"
#include "model/class.h"

Node *__real_fold(Emitter *e, Node *node);
Comparison __real_fold_comparison(Emitter *e, Comparison c);

static bool is_planted(const Emitter *e, const char *bug) {
    return e->graph->method->holder->name->chars[0] == 'P' && strcmp(getenv("PLANTED_BUG"), bug) == 0;
}

Node *__wrap_fold(Emitter *e, Node *node) {
    const Node *divisor = node->op == IR_DIV && !value_is_float(node->type) ? node->inputs[1] : NULL;
    if (divisor && divisor->op == IR_CONSTANT && divisor->bits > 0 && __builtin_popcountll(divisor->bits) == 1 &&
        is_planted(e, "division")) // rounds a negative quotient the wrong way
        return emit_binary(e, IR_SHR, node->inputs[0], constant_int(e->graph, __builtin_ctzll(divisor->bits)));
    if (node->op == IR_USHR && node->type == VALUE_I64 && is_planted(e, "shift"))
        node->op = IR_SHR;
    return __real_fold(e, node);
}

Comparison __wrap_fold_comparison(Emitter *e, Comparison c) {
    if (value_is_float(c.a->type) && is_planted(e, "unordered"))
        c.test.if_unordered = false;
    if (c.test.condition == COND_BELOW && is_planted(e, "bounds")) // lets the index that equals the length through
        c.test.condition = COND_BELOW_EQUAL;
    return __real_fold_comparison(e, c);
}
