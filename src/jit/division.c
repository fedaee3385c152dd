// division.c: division by a constant as a multiplication (Granlund and Montgomery, "Division by Invariant Integers
// using Multiplication", 1994). With m * d a little above 2^k, floor(x * m / 2^k) is x / d, less one if x is negative.
#include "jit/fold.h"

static Node *shifted(Emitter *e, IrOp op, Node *x, int32_t count) {
    return emit_binary(e, op, x, constant_int(e->graph, count));
}

// `log2` is that of the divisor, rounded up.
static Node *floor_of_int_product(Emitter *e, Node *x, uint64_t divisor, int32_t log2) {
    Node *factor = constant_long(e->graph, (int64_t)((UINT64_C(1) << (31 + log2)) / divisor + 1));
    Node *product = emit_binary(e, IR_MUL, emit_unary(e, IR_CONVERT, VALUE_I64, x), factor);
    return emit_unary(e, IR_CONVERT, VALUE_I32, shifted(e, IR_SHR, product, 31 + log2));
}

static Node *floor_of_long_product(Emitter *e, Node *x, uint64_t divisor, int32_t log2) {
    __uint128_t power = (__uint128_t)1 << (62 + log2), factor = power / divisor + 1;
    if (factor * divisor - power <= UINT64_C(1) << (log2 - 1))
        return shifted(e, IR_SHR, emit_binary(e, IR_MUL_HIGH, x, constant_long(e->graph, (int64_t)factor)), log2 - 2);
    // One more bit makes the factor 2^64 less than is meant, which adding x makes up for.
    Node *high = emit_binary(e, IR_MUL_HIGH, x, constant_long(e->graph, (int64_t)(2 * power / divisor + 1)));
    return shifted(e, IR_SHR, emit_binary(e, IR_ADD, high, x), log2 - 1);
}

static Node *quotient_by_positive(Emitter *e, Node *x, uint64_t divisor) {
    int32_t width = x->type == VALUE_I64 ? 64 : 32, log2 = 64 - __builtin_clzll(divisor - 1);
    Node *sign = shifted(e, IR_SHR, x, width - 1);
    if (x->type == VALUE_I32 && stamp_at(e->block, x).low >= 0)
        sign = constant_int(e->graph, 0);
    if (divisor == UINT64_C(1) << log2)
        return shifted(e, IR_SHR, emit_binary(e, IR_ADD, x, shifted(e, IR_USHR, sign, width - log2)), log2);
    return emit_binary(e, IR_SUB, (width == 64 ? floor_of_long_product : floor_of_int_product)(e, x, divisor, log2),
                       sign);
}

bool division_can_expand(const Node *node) {
    TRY((node->op == IR_DIV || node->op == IR_REM) && !value_is_float(node->type) &&
        node->inputs[1]->op == IR_CONSTANT);
    int64_t divisor = node->inputs[1]->bits;
    return divisor > 1 || (divisor < -1 && divisor != (node->type == VALUE_I64 ? INT64_MIN : INT32_MIN));
}

Node *division_expand(Emitter *e, const Node *node) {
    Node *x = node->inputs[0];
    int64_t divisor = node->inputs[1]->bits, magnitude = divisor < 0 ? -divisor : divisor;
    Node *quotient = quotient_by_positive(e, x, (uint64_t)magnitude);
    if (node->op == IR_REM)
        return emit_binary(e, IR_SUB, x, emit_binary(e, IR_MUL, quotient, constant_of(e->graph, x->type, magnitude)));
    return divisor < 0 ? emit_unary(e, IR_NEG, x->type, quotient) : quotient;
}
