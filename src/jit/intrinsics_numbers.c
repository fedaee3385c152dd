// intrinsics_numbers.c: Math and the wrappers of numbers.
#include "jit/backend.h"
#include "jit/intrinsics.h"

static bool unary(Builder *b, const Call *call, int op) {
    TRY(backend_supports((IrOp)op));
    return intrinsic_result(b, call,
                            emit_unary(&b->emitter, (IrOp)op, value_type_of(call->result_type), call->arguments[0]));
}

static bool binary(Builder *b, const Call *call, int op) {
    return intrinsic_result(b, call, emit_binary(&b->emitter, (IrOp)op, call->arguments[0], call->arguments[1]));
}

static bool choose(Builder *b, const Call *call, int condition) {
    Node *x = call->arguments[0];
    Node *y = call->arguments[1];
    if (x->op == IR_CONSTANT) {
        x = y;
        y = call->arguments[0];
    }
    return intrinsic_result(b, call, emit_select(&b->emitter, comparison((TestCondition)condition, x, y), x, y));
}

static bool integer_abs(Builder *b, const Call *call, UNUSED int variant) {
    Node *x = call->arguments[0];
    Node *negated = emit_unary(&b->emitter, IR_NEG, x->type, x);
    return intrinsic_result(
        b, call, emit_select(&b->emitter, comparison(COND_LESS, x, constant_of(b->graph, x->type, 0)), negated, x));
}

// The library's own checks throw from a branch that every caller shares. This one has a history for each caller.
static bool check_index(Builder *b, const Call *call, UNUSED int variant) {
    TRY(intrinsic_may_guard(b));
    Node *length = call->arguments[1];
    intrinsic_guard(b, COND_GREATER_EQUAL, length, constant_of(b->graph, length->type, 0));
    intrinsic_guard(b, COND_BELOW, call->arguments[0], length);
    return intrinsic_result(b, call, call->result_type == TYPE_VOID ? NULL : call->arguments[0]);
}

#define BIT_INTRINSICS(holder)                                                                                      \
    {holder, "bitCount", "(", unary, IR_BIT_COUNT}, {holder, "numberOfLeadingZeros", "(", unary, IR_LEADING_ZEROS}, \
        {holder, "numberOfTrailingZeros", "(", unary, IR_TRAILING_ZEROS},                                           \
        {holder, "reverseBytes", "(", unary, IR_BYTE_SWAP}, {                                                       \
        holder, "rotateLeft", "(", binary, IR_ROTATE_LEFT                                                           \
    }

const Intrinsic number_intrinsics[] = {
    {"java/lang/Math", "min", "(II)", choose, COND_LESS},
    {"java/lang/Math", "min", "(JJ)", choose, COND_LESS},
    {"java/lang/Math", "max", "(II)", choose, COND_GREATER},
    {"java/lang/Math", "max", "(JJ)", choose, COND_GREATER},
    {"java/lang/Math", "abs", "(I)", integer_abs, 0},
    {"java/lang/Math", "abs", "(J)", integer_abs, 0},
    {"java/lang/Math", "abs", "(", unary, IR_ABS},
    {"java/lang/Math", "sqrt", "(D)", unary, IR_SQRT},
    {"java/lang/StrictMath", "sqrt", "(D)", unary, IR_SQRT},
    {"java/lang/Math", "floor", "(D)", unary, IR_FLOOR},
    {"java/lang/Math", "ceil", "(D)", unary, IR_CEIL},
    {"java/lang/Math", "rint", "(D)", unary, IR_RINT},
    {"java/lang/Math", "multiplyHigh", "(JJ)", binary, IR_MUL_HIGH},
    {"java/lang/Float", "floatToRawIntBits", "(", unary, IR_BIT_CAST},
    {"java/lang/Float", "intBitsToFloat", "(", unary, IR_BIT_CAST},
    {"java/lang/Double", "doubleToRawLongBits", "(", unary, IR_BIT_CAST},
    {"java/lang/Double", "longBitsToDouble", "(", unary, IR_BIT_CAST},
    BIT_INTRINSICS("java/lang/Integer"),
    BIT_INTRINSICS("java/lang/Long"),
    {"jdk/internal/util/Preconditions", "checkIndex", "(", check_index, 0},
    {"java/util/Objects", "checkIndex", "(", check_index, 0},
    {"java/lang/String", "checkIndex", "(II)V", check_index, 0},
    {0},
};
