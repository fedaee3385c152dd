#include "jit/fold.h"
#include "jit/broker.h"

static int64_t shift_mask(ValueType type) { return type == VALUE_I64 ? 63 : 31; }
static uint64_t unsigned_bits(ValueType type, int64_t bits) {
    return type == VALUE_I64 ? (uint64_t)bits : (uint32_t)bits;
}
static bool is_power_of_two(int64_t value) { return value > 0 && !(value & (value - 1)); }

// An i32 is held sign-extended, and constant_of cuts the result back.
static Node *evaluate_integers(Graph *graph, const Node *node, int64_t a, int64_t b) {
    int64_t mask = shift_mask(node->type);
    uint64_t x = unsigned_bits(node->type, a);
    uint64_t y = (uint64_t)b;
    uint64_t result = 0;
    // clang-format off
    switch (node->op) {
    case IR_ADD: result = x + y; break;
    case IR_SUB: result = x - y; break;
    case IR_MUL: result = x * y; break;
    case IR_AND: result = x & y; break;
    case IR_OR: result = x | y; break;
    case IR_XOR: result = x ^ y; break;
    case IR_SHL: result = x << (b & mask); break;
    case IR_SHR: result = (uint64_t)(a >> (b & mask)); break;
    case IR_USHR: result = x >> (b & mask); break;
    case IR_ROTATE_LEFT: result = x << (b & mask) | x >> (-b & mask); break;
    case IR_DIV: result = b == 0 || b == -1 ? -x : (uint64_t)(a / b); break; // 0 only where nothing reaches
    case IR_REM: result = b == 0 || b == -1 ? 0 : (uint64_t)(a % b); break;
    default: return NULL;
    }
    // clang-format on
    return constant_of(graph, node->type, (int64_t)result);
}

// A float result that is computed in double and rounded again is the same, for these four operations.
static Node *evaluate_reals(Graph *graph, const Node *node, double a, double b) {
    double result = node->op == IR_ADD ? a + b : node->op == IR_SUB ? a - b : node->op == IR_MUL ? a * b : a / b;
    return constant_real(graph, node->type, result);
}

static Node *fold_reals(Emitter *e, Node *node) {
    Node *a = node->inputs[0];
    Node *b = node->inputs[1];
    if (b->op != IR_CONSTANT)
        return NULL;
    double value = constant_real_value(b);
    if (a->op == IR_CONSTANT)
        return evaluate_reals(e->graph, node, constant_real_value(a), value);
    // The inverse of a power of two is exact.
    if (node->op == IR_DIV && value >= 1 && value <= 1 << 30 && value == (int32_t)value &&
        is_power_of_two((int32_t)value))
        return emit_binary(e, IR_MUL, a, constant_real(e->graph, node->type, 1 / value));
    return NULL;
}

static bool has_constant_operand(const Node *node, IrOp op) {
    return node->op == op && node->inputs[1]->op == IR_CONSTANT;
}

static bool is_non_negative(const Emitter *e, const Node *node) {
    return node->type == VALUE_I32 && stamp_at(e->block, node).low >= 0;
}

static Node *fold_and_constant(Emitter *e, Node *x, Node *mask) {
    if (mask->bits == 0)
        return mask;
    bool keeps_low_bits = !((uint64_t)mask->bits & ((uint64_t)mask->bits + 1));
    if (mask->bits == -1 || (keeps_low_bits && is_non_negative(e, x) && stamp_at(e->block, x).high <= mask->bits))
        return x;
    if (has_constant_operand(x, IR_AND))
        return emit_binary(e, IR_AND, x->inputs[0], constant_of(e->graph, x->type, x->inputs[1]->bits & mask->bits));
    return NULL;
}

static Node *fold_constant_operand(Emitter *e, Node *node, Node *x, Node *constant) {
    int64_t value = constant->bits;
    Node *exponent = is_power_of_two(value) ? constant_int(e->graph, __builtin_ctzll((uint64_t)value)) : NULL;
    switch (node->op) {
    case IR_ADD:
        if (has_constant_operand(x, IR_ADD))
            return emit_add_constant(e, x->inputs[0], (int64_t)((uint64_t)x->inputs[1]->bits + (uint64_t)value));
        return value == 0 ? x : NULL;
    case IR_SUB: return emit_add_constant(e, x, (int64_t) - (uint64_t)value);
    case IR_MUL: return value == 0 ? constant : exponent ? emit_binary(e, IR_SHL, x, exponent) : NULL;
    case IR_DIV:
        if (value == -1) // exact for the least value too, since both wrap (JVMS 6.5, idiv)
            return emit_unary(e, IR_NEG, x->type, x);
        return exponent && (value == 1 || is_non_negative(e, x)) ? emit_binary(e, IR_SHR, x, exponent) : NULL;
    case IR_REM:
        if (value == 1 || value == -1)
            return constant_of(e->graph, x->type, 0);
        return exponent && is_non_negative(e, x) ? emit_binary(e, IR_AND, x, constant_int(e->graph, (int32_t)value - 1))
                                                 : NULL;
    case IR_AND: return fold_and_constant(e, x, constant);
    case IR_OR:
    case IR_XOR: return value == 0 ? x : NULL;
    case IR_MUL_HIGH: return NULL;
    default:
        node->inputs[1] = constant_int(e->graph, (int32_t)(value & shift_mask(x->type)));
        return node->inputs[1]->bits == 0 ? x : NULL;
    }
}

// x << n | x >>> (width - n)
static Node *fold_rotation(Emitter *e, const Node *left, const Node *right) {
    if (!has_constant_operand(left, IR_SHL) || !has_constant_operand(right, IR_USHR) ||
        left->inputs[0] != right->inputs[0] ||
        left->inputs[1]->bits + right->inputs[1]->bits != shift_mask(left->type) + 1)
        return NULL;
    return emit_binary(e, IR_ROTATE_LEFT, left->inputs[0], left->inputs[1]);
}

static Node *fold_binary(Emitter *e, Node *node) {
    if (node_is(node, IS_COMMUTATIVE) && node->inputs[0]->op == IR_CONSTANT) {
        Node *constant = node->inputs[0];
        node->inputs[0] = node->inputs[1];
        node->inputs[1] = constant;
    }
    if (value_is_float(node->type))
        return fold_reals(e, node);
    Node *a = node->inputs[0];
    Node *b = node->inputs[1];
    if (b->op == IR_CONSTANT)
        return a->op == IR_CONSTANT ? evaluate_integers(e->graph, node, a->bits, b->bits)
                                    : fold_constant_operand(e, node, a, b);
    if (a == b && (node->op == IR_SUB || node->op == IR_XOR))
        return constant_of(e->graph, node->type, 0);
    if (a == b && (node->op == IR_AND || node->op == IR_OR))
        return a;
    if (node->op == IR_SUB && a->op == IR_ADD && (a->inputs[0] == b || a->inputs[1] == b))
        return a->inputs[a->inputs[0] == b];
    if (node->op == IR_OR)
        return a->op == IR_SHL ? fold_rotation(e, a, b) : fold_rotation(e, b, a);
    return NULL;
}

static Node *fold_convert(Emitter *e, const Node *node, Node *x) {
    if (x->op == IR_CONVERT && node->type == VALUE_I32 && x->type == VALUE_I64 && x->inputs[0]->type == VALUE_I32)
        return x->inputs[0];
    if (x->op != IR_CONSTANT)
        return NULL;
    if (value_is_float(x->type))
        return value_is_float(node->type) ? constant_real(e->graph, node->type, constant_real_value(x)) : NULL;
    if (!value_is_float(node->type))
        return constant_of(e->graph, node->type, x->bits);
    return constant_real(e->graph, node->type, node->type == VALUE_F32 ? (double)(float)x->bits : (double)x->bits);
}

static Node *fold_narrow(Emitter *e, const Node *node, Node *x) {
    BasicType type = (BasicType)node->number;
    if (x->op == IR_CONSTANT)
        return constant_int(e->graph, type == TYPE_BYTE   ? (int8_t)x->bits
                                      : type == TYPE_CHAR ? (uint16_t)x->bits
                                                          : (int16_t)x->bits);
    Stamp limits = stamp_of_type(type, NULL);
    Stamp stamp = stamp_at(e->block, x);
    return stamp.low >= limits.low && stamp.high <= limits.high ? x : NULL;
}

static Node *fold_bit_count(Emitter *e, const Node *node, const Node *x) {
    if (x->op != IR_CONSTANT || x->bits == 0)
        return NULL;
    uint64_t bits = unsigned_bits(x->type, x->bits);
    int32_t leading = __builtin_clzll(bits) - (x->type == VALUE_I32 ? 32 : 0);
    return constant_int(e->graph, node->op == IR_BIT_COUNT       ? __builtin_popcountll(bits)
                                  : node->op == IR_LEADING_ZEROS ? leading
                                                                 : __builtin_ctzll(bits));
}

static Node *fold_select(Emitter *e, Node *node) {
    Comparison c = comparison_of_node(node);
    Answer answer = emit_decide(e, &c);
    if (answer != ANSWER_UNKNOWN || node->inputs[2] == node->inputs[3])
        return node->inputs[answer == ANSWER_YES ? 2 : 3];
    node->test = c.test;
    node->inputs[0] = c.a;
    node->inputs[1] = c.b;
    return NULL;
}

static Node *fold_access(const Emitter *e, Node *node) {
    Node *base = node->inputs[0];
    Node *index = node->inputs[1];
    Access *access = &node->access;
    if (index && index->op == IR_CONSTANT && index->bits >= 0 && index->bits < 1 << 24) {
        access->offset += (int32_t)index->bits << access->scale;
        access->scale = 0;
        node->inputs[1] = NULL;
    } else if (index && has_constant_operand(index, IR_ADD) &&
               index->inputs[1]->bits == (int16_t)index->inputs[1]->bits &&
               (index->type == VALUE_I64 || is_non_negative(e, index->inputs[0]))) {
        access->offset += (int32_t)index->inputs[1]->bits * (1 << access->scale);
        node->inputs[1] = index->inputs[0];
    }
    if (node->op == IR_STORE) {
        // The store drops the high bits itself.
        Node *value = node->inputs[2];
        if (value->op == IR_NARROW && type_log2_size(access->type) <= type_log2_size((BasicType)value->number))
            node->inputs[2] = value->inputs[0];
    }
    bool is_length = node->op == IR_LOAD && access->alias == ALIAS_FIXED && access->offset == ARRAY_LENGTH_OFFSET;
    return is_length && base->op == IR_NEW_ARRAY ? base->inputs[0] : NULL;
}

static Node *apply_rules(Emitter *e, Node *node) {
    Graph *graph = e->graph;
    Node *x = node->input_count ? node->inputs[0] : NULL;
    if (!x)
        return NULL;
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_DIV:
    case IR_REM:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
    case IR_ROTATE_LEFT: return fold_binary(e, node);
    case IR_NEG:
        return x->op == IR_CONSTANT && !value_is_float(x->type)
                   ? constant_of(graph, x->type, (int64_t) - (uint64_t)x->bits)
                   : NULL;
    case IR_CONVERT: return fold_convert(e, node, x);
    case IR_NARROW: return fold_narrow(e, node, x);
    case IR_BIT_CAST:
        return x->op == IR_CONSTANT   ? constant_of(graph, node->type, x->bits)
               : x->op == IR_BIT_CAST ? x->inputs[0]
                                      : NULL;
    case IR_BIT_COUNT:
    case IR_LEADING_ZEROS:
    case IR_TRAILING_ZEROS: return fold_bit_count(e, node, x);
    case IR_SELECT: return fold_select(e, node);
    case IR_INDEX_OF_CLASS: {
        Stamp stamp = stamp_at(e->block, x);
        return stamp.exact ? constant_class_index(graph, stamp.klass) : NULL;
    }
    case IR_CLASS_AT: return x->op == IR_CLASS_INDEX ? constant_class(graph, x->klass) : NULL;
    case IR_LOAD:
    case IR_STORE: return fold_access(e, node);
    default: return NULL;
    }
}

Node *fold(Emitter *e, Node *node) {
    Node *folded = apply_rules(e, node);
    if (!folded && e->expands_divisions && division_can_expand(node))
        return division_expand(e, node);
    bool is_arithmetic = node_is(node, IS_PURE) || node->op == IR_DIV || node->op == IR_REM;
    if (folded || node->type != VALUE_I32 || !is_arithmetic)
        return folded;
    node->stamp = fold_range(e->block, node);
    return node->stamp.low == node->stamp.high ? constant_int(e->graph, node->stamp.low) : NULL;
}

static bool holds_for(Emitter *e, Test test, Node *constant, Node *other) {
    return facts_decide(e->block, (Comparison){test, constant, other}) == ANSWER_YES;
}

// The i32 that a long was widened from, or NULL.
static Node *narrow_source(Graph *graph, Node *node) {
    if (node->op == IR_CONSTANT)
        return node->bits == (int32_t)node->bits ? constant_int(graph, (int32_t)node->bits) : NULL;
    return node->op == IR_CONVERT && node->inputs[0]->type == VALUE_I32 ? node->inputs[0] : NULL;
}

// Mirrors are equal when their classes are.
static Node *class_index_of_mirror(Graph *graph, Node *node) {
    if (node->op == IR_OBJECT && node->object->mirrored)
        return constant_class_index(graph, node->object->mirrored);
    return node->op == IR_MIRROR_AT ? node->inputs[0] : NULL;
}

Comparison fold_comparison(Emitter *e, Comparison c) {
    Graph *graph = e->graph;
    if (c.test.condition >= COND_SUBTYPE)
        return c;
    if (node_is(c.a, IS_CONSTANT) && (!node_is(c.b, IS_CONSTANT) || c.a->op == IR_CONSTANT))
        c = (Comparison){test_swapped(c.test), c.b, c.a};
    Node *a = c.a;
    if (a->op == IR_COMPARE && node_is_constant(c.b, 0) && c.test.condition < COND_BELOW) {
        c.test.if_unordered = holds_for(e, c.test, constant_int(graph, a->number), c.b);
        return fold_comparison(e, (Comparison){c.test, a->inputs[0], a->inputs[1]});
    }
    if (a->op == IR_SELECT && c.b->op == IR_CONSTANT && a->inputs[2]->op == IR_CONSTANT &&
        a->inputs[3]->op == IR_CONSTANT) {
        bool if_true = holds_for(e, c.test, a->inputs[2], c.b);
        if (if_true != holds_for(e, c.test, a->inputs[3], c.b))
            return if_true ? comparison_of_node(a) : comparison_negated(comparison_of_node(a));
    }
    if (has_constant_operand(a, IR_REM) && is_power_of_two(a->inputs[1]->bits) && node_is_constant(c.b, 0) &&
        c.test.condition <= COND_NOT_EQUAL)
        return (Comparison){
            c.test, emit_binary(e, IR_AND, a->inputs[0], constant_of(graph, a->type, a->inputs[1]->bits - 1)), c.b};
    // Widening keeps both the signed and the unsigned order.
    if (a->type == VALUE_I64 && narrow_source(graph, a) && narrow_source(graph, c.b))
        return (Comparison){c.test, narrow_source(graph, a), narrow_source(graph, c.b)};
    if (a->type == VALUE_I64 && c.test.condition == COND_LESS && a->op == IR_ADD &&
        node_is_constant(a->inputs[1], -1) && narrow_source(graph, a->inputs[0]))
        return fold_comparison(e, comparison(COND_LESS_EQUAL, a->inputs[0], c.b));
    if (a->op == IR_MIRROR_AT && class_index_of_mirror(graph, c.b))
        return (Comparison){c.test, a->inputs[0], class_index_of_mirror(graph, c.b)};
    return c;
}
