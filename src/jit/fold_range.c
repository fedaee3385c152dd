// fold_range.c: interval arithmetic for i32 values.
#include "jit/fold.h"

static const Stamp ANY_INT = {.low = INT32_MIN, .high = INT32_MAX};

static bool fits(int64_t low, int64_t high) { return low >= INT32_MIN && high <= INT32_MAX; }
static Stamp unless_wrapped(int64_t low, int64_t high) {
    return fits(low, high) ? stamp_of_range((int32_t)low, (int32_t)high) : ANY_INT;
}

static Stamp range_of_product(Stamp a, int64_t b_low, int64_t b_high) {
    int64_t corners[] = {a.low * b_low, a.low * b_high, a.high * b_low, a.high * b_high};
    return unless_wrapped(MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                          MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])));
}

static Stamp range_of_shift(IrOp op, Stamp a, Stamp count) {
    if (count.low != count.high)
        return op != IR_SHL && a.low >= 0 ? stamp_of_range(0, a.high) : ANY_INT;
    int32_t by = count.low & 31;
    if (op == IR_SHL)
        return range_of_product(a, (int64_t)1 << by, (int64_t)1 << by);
    if (op == IR_SHR || a.low >= 0)
        return stamp_of_range(a.low >> by, a.high >> by);
    return by ? stamp_of_range(0, (int32_t)(UINT32_MAX >> by)) : a;
}

static Stamp range_of_binary(Node *node, Stamp a, Stamp b) {
    switch (node->op) {
    case IR_ADD:
        if (fits((int64_t)a.low + b.low, (int64_t)a.high + b.high))
            node->flags |= NODE_NO_OVERFLOW;
        return unless_wrapped((int64_t)a.low + b.low, (int64_t)a.high + b.high);
    case IR_SUB: return unless_wrapped((int64_t)a.low - b.high, (int64_t)a.high - b.low);
    case IR_MUL: return range_of_product(a, b.low, b.high);
    case IR_DIV: return a.low >= 0 && b.low > 0 ? stamp_of_range(a.low / b.high, a.high / b.low) : ANY_INT;
    case IR_REM:
        if (b.low > 0)
            return stamp_of_range(a.low >= 0 ? 0 : 1 - b.high, b.high - 1);
        return a.low >= 0 ? stamp_of_range(0, a.high) : ANY_INT;
    case IR_AND:
        if (a.low < 0 && b.low < 0)
            return ANY_INT;
        return stamp_of_range(0, MIN(a.low >= 0 ? a.high : INT32_MAX, b.low >= 0 ? b.high : INT32_MAX));
    case IR_OR:
    case IR_XOR:
        if (a.low < 0 || b.low < 0)
            return ANY_INT;
        return stamp_of_range(0, (int32_t)(UINT32_MAX >> __builtin_clz((uint32_t)(a.high | b.high | 1))));
    case IR_SHL:
    case IR_SHR:
    case IR_USHR: return range_of_shift(node->op, a, b);
    default: return ANY_INT;
    }
}

static Stamp range_of_select(const Block *block, const Node *node) {
    Stamp x = stamp_at(block, node->inputs[2]);
    Stamp y = stamp_at(block, node->inputs[3]);
    Stamp both = stamp_of_range(MIN(x.low, y.low), MAX(x.high, y.high));
    if (node->inputs[0] != node->inputs[2] || node->inputs[1] != node->inputs[3])
        return both;
    if (node->test.condition == COND_LESS)
        both.high = MIN(x.high, y.high);
    else if (node->test.condition == COND_GREATER)
        both.low = MAX(x.low, y.low);
    return both;
}

Stamp fold_range(const Block *block, Node *node) {
    node->flags &= (uint8_t)~NODE_NO_OVERFLOW;
    switch (node->op) {
    case IR_NARROW: return stamp_of_type((BasicType)node->number, NULL);
    case IR_COMPARE: return stamp_of_range(-1, 1);
    case IR_BIT_COUNT:
    case IR_LEADING_ZEROS:
    case IR_TRAILING_ZEROS: return stamp_of_range(0, node->inputs[0]->type == VALUE_I64 ? 64 : 32);
    case IR_SELECT: return range_of_select(block, node);
    case IR_NEG: {
        Stamp x = stamp_at(block, node->inputs[0]);
        return unless_wrapped(-(int64_t)x.high, -(int64_t)x.low);
    }
    default:
        if (node->input_count != 2)
            return ANY_INT;
        return range_of_binary(node, stamp_at(block, node->inputs[0]), stamp_at(block, node->inputs[1]));
    }
}
