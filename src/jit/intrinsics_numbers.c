// intrinsics_numbers.c: Math, BigInteger and the wrappers of numbers.
#include "jit/backend.h"
#include "jit/big_integers.h"
#include "jit/intrinsics.h"
#include "runtime/math.h"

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

static bool multiply_exact(Builder *b, const Call *call, UNUSED int variant) {
    TRY(intrinsic_may_guard(b));
    Emitter *e = &b->emitter;
    Node *low = emit_binary(e, IR_MUL, call->arguments[0], call->arguments[1]);
    intrinsic_guard(b, COND_EQUAL, emit_binary(e, IR_MUL_HIGH, call->arguments[0], call->arguments[1]),
                    emit_binary(e, IR_SHR, low, constant_int(b->graph, 63)));
    return intrinsic_result(b, call, low);
}

// The library's own checks throw from a branch that every caller shares. This one has a history for each caller.
static bool check_index(Builder *b, const Call *call, UNUSED int variant) {
    TRY(intrinsic_may_guard(b));
    Node *length = call->arguments[1];
    intrinsic_guard(b, COND_GREATER_EQUAL, length, constant_of(b->graph, length->type, 0));
    intrinsic_guard(b, COND_BELOW, call->arguments[0], length);
    return intrinsic_result(b, call, call->result_type == TYPE_VOID ? NULL : call->arguments[0]);
}

// Whether it comes from the cache or is new, the box holds the value. If that is all that is wanted of it, it is
// dropped.
static bool box(Builder *b, const Call *call, UNUSED int variant) {
    Class *klass = call->method->holder;
    Outcome *outcomes = NULL;
    Call inner = *call;
    inner.outcomes = &outcomes;
    build_method_call(b, &inner);
    Node *result = build_merge(b, outcomes, VALUE_REF);
    if (b->emitter.reachable) {
        facts_assume(b->graph, b->emitter.block, comparison(COND_NOT_EQUAL, result, constant_null(b->graph)));
        emitter_note_content(&b->emitter, result,
                             build_field_access(class_declared_field(klass, TEXT("value"), NO_TEXT)),
                             call->arguments[0]);
    }
    return intrinsic_result(b, call, result);
}

#define AS_FUNCTION_NUMBER(name) MATH_##name,
#define AS_FUNCTION(name) HELPER(math_##name),
enum { MATH_UNARY_FUNCTIONS(AS_FUNCTION_NUMBER) MATH_pow, MATH_fma, MATH_fma_float };

static bool call_math(Builder *b, const Call *call, int number) {
    static const Helper functions[] = {MATH_UNARY_FUNCTIONS(AS_FUNCTION) HELPER(math_pow), HELPER(math_fma),
                                       HELPER(math_fma_float)};
    Node **in = call->arguments;
    if (number == MATH_pow && in[1] == constant_real(b->graph, VALUE_F64, 2))
        return intrinsic_result(b, call, emit_binary(&b->emitter, IR_MUL, in[0], in[0]));
    if (number >= MATH_fma && backend_supports(IR_FMA))
        return intrinsic_result(b, call, emit(&b->emitter, node_with_inputs(b->graph, IR_FMA, in[0]->type, 3, in)));
    Node *node = node_with_inputs(b->graph, IR_CALL_LEAF, in[0]->type, call->count, in);
    return intrinsic_result(b, call, build_leaf_call(b, functions[number], 0, node));
}

static bool call_strict_math(Builder *b, const Call *call, int number) {
    TRY(call->method->kind == METHOD_NATIVE);
    Node *function = emit_load(&b->emitter, intrinsic_global(b, &strict_math_natives[number]), NULL,
                               (Access){.type = TYPE_LONG}, 0, (Stamp){0});
    Fork fork = build_fork(b, comparison(COND_NOT_EQUAL, function, constant_long(b->graph, 0)), 1);
    build_enter(b, fork.yes);
    intrinsic_result(
        b, call,
        LEAF_CALL(b, math_call_strict, 0, VALUE_F64, function, call->arguments[0], call->arguments[call->count - 1]));
    build_enter(b, fork.no);
    return intrinsic_result(b, call, build_plain_call(b, call, IR_CALL_DIRECT, NULL));
}

static void guard_magnitude(Builder *b, Node *array, Node *length) {
    intrinsic_guard_non_null(b, array);
    intrinsic_guard(b, COND_BELOW, emit_add_constant(&b->emitter, length, -1), build_array_length(b, array));
}

static bool multiply_into(Builder *b, const Call *call, Node **x, Node **y, Node *product) {
    Node *length = emit_binary(&b->emitter, IR_ADD, x[1], y[1]);
    guard_magnitude(b, x[0], x[1]);
    guard_magnitude(b, y[0], y[1]);
    intrinsic_guard(b, COND_GREATER, length, constant_int(b->graph, 0));
    if (product->op == IR_CONSTANT)
        product = build_new_array(b, library.arrays[TYPE_INT], length);
    guard_magnitude(b, product, length);
    LEAF_CALL(b, big_multiply, alias_bit(alias_of_array(TYPE_INT)), VALUE_NONE, x[0], x[1], y[0], y[1], product);
    return intrinsic_result(b, call, product);
}

// x, its length, y, its length, an array for the product or null
static bool multiply_magnitudes(Builder *b, const Call *call, UNUSED int variant) {
    Node **in = call->arguments;
    TRY(intrinsic_may_guard(b));
    Fork fork = build_fork(b, comparison(COND_EQUAL, in[4], constant_null(b->graph)), 0.5F);
    build_enter(b, fork.yes);
    multiply_into(b, call, in, in + 2, constant_null(b->graph));
    build_enter(b, fork.no);
    return multiply_into(b, call, in, in + 2, in[4]);
}

// x, its length, the product, its length
static bool square_magnitude(Builder *b, const Call *call, UNUSED int variant) {
    Node **in = call->arguments;
    TRY(intrinsic_may_guard(b));
    intrinsic_guard(b, COND_EQUAL, in[3], emit_binary(&b->emitter, IR_SHL, in[1], constant_int(b->graph, 1)));
    return multiply_into(b, call, in, in, in[2]);
}

// One or two factors, the modulus, the length, the inverse, the product. The library has checked them all.
static bool montgomery(Builder *b, const Call *call, int factor_count) {
    Node **rest = call->arguments + factor_count;
    LEAF_CALL(b, big_montgomery_multiply, alias_bit(alias_of_array(TYPE_INT)), VALUE_NONE, call->arguments[0], rest[-1],
              rest[0], rest[1], rest[2], rest[3]);
    return intrinsic_result(b, call, rest[3]);
}

#define MATH_INTRINSIC(name) {"java/lang/Math", #name, "(D", call_math, MATH_##name},
#define STRICT_MATH_INTRINSIC(name) {"java/lang/StrictMath", #name, "(D", call_strict_math, STRICT_MATH_##name},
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
    {"java/lang/Math", "min", "(", binary, IR_MIN},
    {"java/lang/Math", "max", "(", binary, IR_MAX},
    {"java/lang/Math", "multiplyExact", "(JJ)", multiply_exact, 0},
    {"java/lang/Math", "abs", "(I)", integer_abs, 0},
    {"java/lang/Math", "abs", "(J)", integer_abs, 0},
    {"java/lang/Math", "abs", "(", unary, IR_ABS},
    {"java/lang/Math", "sqrt", "(D)", unary, IR_SQRT},
    {"java/lang/StrictMath", "sqrt", "(D)", unary, IR_SQRT},
    {"java/lang/Math", "floor", "(D)", unary, IR_FLOOR},
    {"java/lang/Math", "ceil", "(D)", unary, IR_CEIL},
    {"java/lang/Math", "rint", "(D)", unary, IR_RINT},
    {"java/lang/Math", "multiplyHigh", "(JJ)", binary, IR_MUL_HIGH},
    {"java/lang/Integer", "valueOf", "(I)", box, 0},
    {"java/lang/Long", "valueOf", "(J)", box, 0},
    {"java/lang/Math", "pow", "(DD)", call_math, MATH_pow},
    {"java/lang/Math", "fma", "(DDD)", call_math, MATH_fma},
    {"java/lang/Math", "fma", "(FFF)", call_math, MATH_fma_float},
    {"java/math/BigInteger", "implMultiplyToLen", "([II[II[I)", multiply_magnitudes, 0},
    {"java/math/BigInteger", "implSquareToLen", "([II[II)", square_magnitude, 0},
    {"java/math/BigInteger", "implMontgomeryMultiply", "([I[I[IIJ[I)", montgomery, 2},
    {"java/math/BigInteger", "implMontgomerySquare", "([I[IIJ[I)", montgomery, 1},
    {"java/lang/Float", "floatToRawIntBits", "(", unary, IR_BIT_CAST},
    {"java/lang/Float", "intBitsToFloat", "(", unary, IR_BIT_CAST},
    {"java/lang/Double", "doubleToRawLongBits", "(", unary, IR_BIT_CAST},
    {"java/lang/Double", "longBitsToDouble", "(", unary, IR_BIT_CAST},
    BIT_INTRINSICS("java/lang/Integer"),
    BIT_INTRINSICS("java/lang/Long"),
    {"jdk/internal/util/Preconditions", "checkIndex", "(", check_index, 0},
    {"java/util/Objects", "checkIndex", "(", check_index, 0},
    {"java/lang/String", "checkIndex", "(II)V", check_index, 0},
    STRICT_MATH_NATIVES(STRICT_MATH_INTRINSIC) MATH_UNARY_FUNCTIONS(MATH_INTRINSIC){0},
};
