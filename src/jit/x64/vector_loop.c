// vector_loop.c: the code of an IR_VECTOR_LOOP, in AVX2 and, for steps that need no mask or packing, in AVX-512.
// Its inputs arrive as a Java call's do, and it keeps no register. Step N has vector register N, and SCRATCH counts the
// trips. Nothing polls meanwhile, so a stream's register can point into its array.
// A step with narrower lanes than the loop's widest uses the low part of its register, and the rest means nothing.
#include "jit/backend.h"
#include "jit/x64/generate.h"

// An unused third operand is encoded as register 0.
#define UNUSED_OPERAND XMM0

static const VexOpcode LOAD = {0, 1, 0x10}, STORE = {0, 1, 0x11}, FROM_INTEGER = {0x66, 1, 0x6e},
                       TO_INTEGER = {0x66, 1, 0x7e}, HIGH_HALF = {0x66, 3, 0x19}, HIGH_HALF_OF_64 = {0x66, 3, 0x1b},
                       SHUFFLE = {0x66, 1, 0x70}, BLEND = {0x66, 3, 0x4c}, MULTIPLY_LOW_HALVES = {0x66, 1, 0xf4},
                       ADD_PRODUCT = {0x66, 2, 0xb8}, PACK_INTS = {0x66, 1, 0x6b}, PACK_SHORTS = {0x66, 1, 0x63};
static const VexOpcode BROADCASTS[] = {{0x66, 2, 0x78}, {0x66, 2, 0x79}, {0x66, 2, 0x58}, {0x66, 2, 0x59}};

typedef struct {
    Assembler *a;
    const VectorLoop *loop;
    Register inputs[MAX_VECTOR_INPUT_SLOTS];
    uint32_t bytes; // of a vector
} Vectors;

static bool is_floating(BasicType type) { return type == TYPE_FLOAT || type == TYPE_DOUBLE; }
static bool is_extreme(IrOp op) { return op == IR_MIN || op == IR_MAX; }
static Register step_register(uint32_t number) { return XMM0 + number; }

// The opcode is 0 where there is no instruction. A narrow lane can't be shifted: the int that it stands for has more
// bits.
static VexOpcode opcode_of(IrOp op, BasicType type) {
    static const uint8_t for_integers[IR_OP_COUNT][W64 + 1] = {
        [IR_ADD] = {0xfc, 0xfd, 0xfe, 0xd4}, [IR_SUB] = {0xf8, 0xf9, 0xfa, 0xfb}, [IR_MUL] = {0, 0xd5, 0x40, 0},
        [IR_AND] = {0xdb, 0xdb, 0xdb, 0xdb}, [IR_OR] = {0xeb, 0xeb, 0xeb, 0xeb},  [IR_XOR] = {0xef, 0xef, 0xef, 0xef},
        [IR_SHL] = {0, 0, 0xf2, 0xf3},       [IR_SHR] = {0, 0, 0xe2, 0},          [IR_USHR] = {0, 0, 0xd2, 0xd3},
        [IR_MIN] = {0, 0, 0x39, 0},          [IR_MAX] = {0, 0, 0x3d, 0},
    };
    static const uint8_t for_floats[IR_OP_COUNT] = {
        [IR_ADD] = 0x58, [IR_SUB] = 0x5c, [IR_MUL] = 0x59, [IR_DIV] = 0x5e, [IR_SQRT] = 0x51,
        [IR_MIN] = 0x5d, [IR_MAX] = 0x5f, [IR_AND] = 0x54, [IR_OR] = 0x56,  [IR_XOR] = 0x57};
    if (is_floating(type))
        return (VexOpcode){type == TYPE_DOUBLE ? 0x66 : 0, 1, for_floats[op]};
    return (VexOpcode){0x66, (op == IR_MUL || is_extreme(op)) && type == TYPE_INT ? 2 : 1,
                       for_integers[op][type_log2_size(type)]};
}

static VexOpcode conversion(BasicType from, BasicType to) {
    if (from == TYPE_INT)
        return to == TYPE_LONG     ? (VexOpcode){0x66, 2, 0x25}
               : to == TYPE_DOUBLE ? (VexOpcode){0xf3, 1, 0xe6}
                                   : (VexOpcode){0, 1, 0x5b};
    return (VexOpcode){from == TYPE_DOUBLE ? 0x66 : 0, 1, is_floating(from) && is_floating(to) ? 0x5a : 0};
}

bool backend_has_vector_step(const VectorStep *step) {
    switch (step->op) {
    case IR_CONVERT: return conversion(step->other, step->type).opcode;
    case IR_NARROW: return step->type == TYPE_INT;
    case IR_SELECT:
    case IR_FMA: return true;
    default:
        return opcode_of(step->op, step->type).opcode ||
               (step->type == TYPE_LONG && (step->op == IR_MUL || is_extreme(step->op)));
    }
}

static void emit_sized(const Vectors *v, VexOpcode opcode, Width width, uint32_t bytes, Register reg, Register extra,
                       Operand operand) {
    if (bytes > VECTOR_BYTES)
        asm_evex_vector(v->a, opcode, width, reg, extra, operand);
    else
        asm_vex_vector(v->a, opcode, opcode.opcode == ADD_PRODUCT.opcode ? width : W32, bytes == VECTOR_BYTES, reg,
                       extra, operand);
}

static void emit_whole(const Vectors *v, VexOpcode opcode, BasicType type, Register to, Register first,
                       Register second) {
    emit_sized(v, opcode, type_log2_size(type), v->bytes, to, first, in_register(second));
}

static void emit_op(const Vectors *v, IrOp op, BasicType type, Register to, Register first, Register second) {
    emit_whole(v, opcode_of(op, type), type, to, first, second);
}

static void emit_immediate(const Vectors *v, uint32_t immediate) { asm_data(v->a, &(uint8_t){(uint8_t)immediate}, 1); }

static void emit_copy(const Vectors *v, Register to, Register from) {
    emit_whole(v, LOAD, TYPE_INT, to, UNUSED_OPERAND, from);
}

static void emit_shift_by(const Vectors *v, IrOp op, BasicType type, Register to, Register from, uint32_t count) {
    uint32_t extension = op == IR_SHL ? 6 : op == IR_SHR ? 4 : 2;
    emit_whole(v, (VexOpcode){0x66, 1, type == TYPE_LONG ? 0x73 : 0x72}, type, XMM0 + extension, to, from);
    emit_immediate(v, count);
}

static void emit_narrow(const Vectors *v, BasicType type, Register to, Register from) {
    uint32_t count = type == TYPE_BYTE ? 24 : 16;
    emit_shift_by(v, IR_SHL, TYPE_INT, to, from, count);
    emit_shift_by(v, type == TYPE_CHAR ? IR_USHR : IR_SHR, TYPE_INT, to, to, count);
}

// By the mask in FLOAT_SCRATCH.
static void emit_blend(const Vectors *v, Register to, Register if_set, Register otherwise) {
    emit_whole(v, BLEND, TYPE_BYTE, to, otherwise, if_set);
    emit_immediate(v, (FLOAT_SCRATCH - XMM0) << 4);
}

static void emit_select(const Vectors *v, Register to, VectorStep step) {
    bool is_long = step.type == TYPE_LONG, swaps = step.condition == COND_LESS || step.condition == COND_GREATER_EQUAL;
    uint8_t opcode = step.condition <= COND_NOT_EQUAL ? (is_long ? 0x29 : 0x76) : is_long ? 0x37 : 0x66;
    emit_whole(v, (VexOpcode){0x66, is_long ? 2 : 1, opcode}, step.type, FLOAT_SCRATCH,
               step_register(swaps ? step.b : step.a), step_register(swaps ? step.a : step.b));
    bool is_negated = step.condition & 1;
    emit_blend(v, to, step_register(is_negated ? step.d : step.c), step_register(is_negated ? step.c : step.d));
}

// The instruction gives its second operand for two zeros and for NaN, so it is done both ways round.
static void emit_float_extreme(const Vectors *v, Register to, const VectorStep *step) {
    enum { UNORDERED = 3 };
    Register operands[] = {step_register(step->b), step_register(step->a)};
    emit_op(v, step->op, step->type, to, operands[0], operands[1]);
    emit_op(v, step->op, step->type, FLOAT_SCRATCH, operands[1], operands[0]);
    emit_op(v, step->op == IR_MIN ? IR_OR : IR_AND, step->type, to, to, FLOAT_SCRATCH);
    for (uint32_t i = 0; i < COUNT_OF(operands); i++) {
        emit_whole(v, (VexOpcode){step->type == TYPE_DOUBLE ? 0x66 : 0, 1, 0xc2}, step->type, FLOAT_SCRATCH,
                   operands[i], operands[i]);
        emit_immediate(v, UNORDERED);
        emit_blend(v, to, operands[i], to);
    }
}

static void emit_long_product(const Vectors *v, Register to, Register x, Register y) {
    emit_shift_by(v, IR_USHR, TYPE_LONG, to, x, 32);
    emit_whole(v, MULTIPLY_LOW_HALVES, TYPE_LONG, to, to, y);
    emit_shift_by(v, IR_USHR, TYPE_LONG, FLOAT_SCRATCH, y, 32);
    emit_whole(v, MULTIPLY_LOW_HALVES, TYPE_LONG, FLOAT_SCRATCH, FLOAT_SCRATCH, x);
    emit_op(v, IR_ADD, TYPE_LONG, to, to, FLOAT_SCRATCH);
    emit_shift_by(v, IR_SHL, TYPE_LONG, to, to, 32);
    emit_whole(v, MULTIPLY_LOW_HALVES, TYPE_LONG, FLOAT_SCRATCH, x, y);
    emit_op(v, IR_ADD, TYPE_LONG, to, to, FLOAT_SCRATCH);
}

// `to` is not an operand's register.
static void emit_arithmetic(const Vectors *v, Register to, const VectorStep *step) {
    Register a = step_register(step->a), b = step_register(step->b);
    if (step->op == IR_SELECT) {
        emit_select(v, to, *step);
    } else if (step->op == IR_CONVERT) {
        emit_whole(v, conversion(step->other, step->type), step->other, to, UNUSED_OPERAND, a);
    } else if (step->op == IR_NARROW) {
        emit_narrow(v, step->other, to, a);
    } else if (step->op == IR_FMA) {
        emit_copy(v, to, step_register(step->c));
        emit_whole(v, ADD_PRODUCT, step->type, to, a, b);
    } else if (step->is_single) {
        emit_shift_by(v, step->op, step->type, to, a, (uint32_t)step->bits);
    } else if (is_extreme(step->op) && is_floating(step->type)) {
        emit_float_extreme(v, to, step);
    } else if (is_extreme(step->op) && step->type == TYPE_LONG) {
        emit_select(v, to,
                    (VectorStep){.type = TYPE_LONG,
                                 .a = step->a,
                                 .b = step->b,
                                 .c = step->a,
                                 .d = step->b,
                                 .condition = step->op == IR_MIN ? COND_LESS : COND_GREATER});
    } else if (step->op == IR_MUL && step->type == TYPE_LONG) {
        emit_long_product(v, to, a, b);
    } else {
        emit_op(v, step->op, step->type, to, step->op == IR_SQRT ? UNUSED_OPERAND : a, b);
    }
}

static uint32_t bytes_of_lanes(const Vectors *v, BasicType type) {
    return v->loop->lanes * v->bytes / VECTOR_BYTES << type_log2_size(type);
}

static Operand elements_of(const Vectors *v, const VectorStep *step) {
    return at_index(v->inputs[1 + 2 * step->b], step->is_single ? NO_REGISTER : SCRATCH,
                    step->is_single ? 0 : type_log2_size(step->other), step->offset);
}

static bool changes_size(const VectorStep *step) { return type_log2_size(step->type) != type_log2_size(step->other); }

static void emit_load(const Vectors *v, Register to, const VectorStep *step) {
    VexOpcode opcode = step->is_single ? BROADCASTS[type_log2_size(step->type)] : LOAD;
    if (changes_size(step))
        opcode = (VexOpcode){0x66, 2,
                             step->other == TYPE_CHAR    ? 0x33
                             : step->other == TYPE_SHORT ? 0x23
                             : step->type == TYPE_INT    ? 0x21
                                                         : 0x20};
    emit_sized(v, opcode, step->is_single ? type_log2_size(step->type) : W32, bytes_of_lanes(v, step->type), to,
               UNUSED_OPERAND, elements_of(v, step));
}

// Packing saturates, so the ints are first brought into range.
static void emit_packed(const Vectors *v, Register to, const VectorStep *step) {
    emit_narrow(v, step->other == TYPE_BYTE ? TYPE_BYTE : TYPE_SHORT, to, step_register(step->a));
    emit_whole(v, HIGH_HALF, TYPE_INT, to, UNUSED_OPERAND, FLOAT_SCRATCH);
    emit_immediate(v, 1);
    emit_whole(v, PACK_INTS, TYPE_INT, to, to, FLOAT_SCRATCH);
    if (step->other == TYPE_BYTE)
        emit_whole(v, PACK_SHORTS, TYPE_INT, to, to, to);
}

static void emit_store(const Vectors *v, Register own, const VectorStep *step) {
    uint32_t bytes = bytes_of_lanes(v, step->other);
    Register from = changes_size(step) ? own : step_register(step->a);
    if (changes_size(step))
        emit_packed(v, own, step);
    if (bytes > sizeof(int64_t))
        emit_sized(v, STORE, W32, bytes, from, UNUSED_OPERAND, elements_of(v, step));
    else
        asm_vex_vector(v->a, TO_INTEGER, bytes == sizeof(int64_t) ? W64 : W32, false, from, UNUSED_OPERAND,
                       elements_of(v, step));
}

static bool is_scalar(const VectorStep *step) {
    return step->op == IR_CONSTANT || step->op == IR_PARAMETER || step->op == IR_PHI;
}

static void emit_scalar(const Vectors *v, Register to, const VectorStep *step) {
    if (step->op == IR_CONSTANT)
        asm_move_imm(v->a, SCRATCH, step->bits);
    asm_vex_vector(v->a, FROM_INTEGER, W64, false, to, UNUSED_OPERAND,
                   in_register(step->op == IR_CONSTANT ? SCRATCH : v->inputs[step->a]));
    if (!step->is_single)
        emit_whole(v, BROADCASTS[type_log2_size(step->type)], step->type, to, UNUSED_OPERAND, to);
}

// Runs while the count, which is a multiple of this vector's lanes, is below the limit.
static void emit_trips(const Vectors *v, Register limit) {
    Assembler *a = v->a;
    const VectorLoop *loop = v->loop;
    Label done = asm_label(a);
    asm_op(a, X64_CMP, W32, SCRATCH, in_register(limit));
    asm_jump_if(a, CC_ABOVE_EQUAL, done);
    asm_align(a, 32, 31);
    Label trip = asm_here(a);
    for (uint32_t i = 0; i < loop->step_count; i++) {
        const VectorStep *step = &loop->steps[i];
        if (!is_scalar(step))
            (step->op == IR_LOAD    ? emit_load
             : step->op == IR_STORE ? emit_store
                                    : emit_arithmetic)(v, step_register(i), step);
    }
    if (loop->steps[0].op == IR_PHI)
        emit_copy(v, step_register(0), step_register(loop->steps[0].b));
    asm_op_imm(a, X64_ADD, W32, in_register(SCRATCH), (int32_t)bytes_of_lanes(v, TYPE_BYTE));
    asm_op(a, X64_CMP, W32, SCRATCH, in_register(limit));
    asm_jump_if(a, CC_BELOW, trip);
    asm_bind(a, done);
}

static bool can_be_wider(const VectorLoop *loop) {
    for (const VectorStep *step = loop->steps; step < loop->steps + loop->step_count; step++)
        TRY(step->op != IR_SELECT && !(is_extreme(step->op) && step->type != TYPE_INT) &&
            !(step->op == IR_STORE && changes_size(step)));
    // The lanes of a total that is narrower than the vector would have to be joined in another way.
    return cpu_features()->has_avx512 &&
           (loop->steps[0].op != IR_PHI || loop->lanes << type_log2_size(loop->steps[0].type) == VECTOR_BYTES);
}

// Leaves the state that trips of the usual width would have left.
static void emit_wider_trips(Vectors *v) {
    asm_move(v->a, W32, R10, v->inputs[0]);
    asm_op_imm(v->a, X64_AND, W32, in_register(R10), -(int32_t)bytes_of_lanes(v, TYPE_BYTE));
    emit_trips(v, R10);
    const VectorStep *total = &v->loop->steps[0];
    if (total->op == IR_PHI) {
        emit_whole(v, HIGH_HALF_OF_64, TYPE_LONG, XMM0, UNUSED_OPERAND, FLOAT_SCRATCH);
        emit_immediate(v, 1);
    }
    v->bytes = VECTOR_BYTES;
    if (total->op == IR_PHI)
        emit_op(v, v->loop->reduction, total->type, XMM0, XMM0, FLOAT_SCRATCH);
}

// Joins the two halves of the total until one lane is left.
static void emit_total(const Vectors *v, Register result) {
    enum { SWAP_LONGS = 0x4e, SWAP_INTS = 0xb1 };
    BasicType type = v->loop->steps[0].type;
    for (uint32_t bytes = bytes_of_lanes(v, type); bytes > 1U << type_log2_size(type); bytes /= 2) {
        if (bytes == VECTOR_BYTES)
            emit_whole(v, HIGH_HALF, type, step_register(0), UNUSED_OPERAND, step_register(1));
        else
            emit_whole(v, SHUFFLE, type, step_register(1), UNUSED_OPERAND, step_register(0));
        emit_immediate(v, bytes == VECTOR_BYTES ? 1 : bytes == VECTOR_BYTES / 2 ? SWAP_LONGS : SWAP_INTS);
        emit_arithmetic(v, step_register(2), &(VectorStep){v->loop->reduction, type, .a = 0, .b = 1});
        emit_copy(v, step_register(0), step_register(2));
    }
    asm_vex_vector(v->a, TO_INTEGER, type_log2_size(type), false, step_register(0), UNUSED_OPERAND,
                   in_register(result));
}

static void emit_stream_addresses(const Vectors *v) {
    uint32_t done = 0;
    for (const VectorStep *step = v->loop->steps; done < v->loop->stream_count; step++) {
        if ((step->op != IR_LOAD && step->op != IR_STORE) || step->b != done)
            continue;
        Register array = v->inputs[1 + 2 * done], index = v->inputs[2 + 2 * done];
        done++;
        asm_op(v->a, X64_MOVSXD, W64, index, in_register(index));
        asm_shift_imm(v->a, X64_SHL, W64, array, REF_SHIFT);
        asm_op(v->a, X64_LEA, W64, array, at_index(array, index, type_log2_size(step->other), 0));
    }
}

void x64_vector_loop(Assembler *a, const Node *node) {
    const VectorLoop *loop = node->call.vector_loop;
    Vectors v = {a, loop, .bytes = can_be_wider(loop) ? 2 * VECTOR_BYTES : VECTOR_BYTES};
    ArgumentCursor cursor = {0};
    for (uint32_t i = 0; i < node->input_count; i++)
        v.inputs[i] = x64_next_argument(node, i, &cursor);
    Label done = asm_label(a);
    if (node->type != VALUE_NONE)
        asm_move(a, W64, SCRATCH, v.inputs[loop->steps[0].a]);
    asm_op(a, X64_TEST, W32, v.inputs[0], in_register(v.inputs[0]));
    asm_jump_if(a, CC_EQUAL, done);
    emit_stream_addresses(&v);
    for (uint32_t i = 0; i < loop->step_count; i++)
        if (is_scalar(&loop->steps[i]))
            emit_scalar(&v, step_register(i), &loop->steps[i]);
    asm_move_imm(a, SCRATCH, 0);
    if (v.bytes > VECTOR_BYTES)
        emit_wider_trips(&v);
    emit_trips(&v, v.inputs[0]);
    if (node->type != VALUE_NONE)
        emit_total(&v, SCRATCH);
    asm_clear_upper_lanes(a);
    asm_bind(a, done);
    if (value_is_float(node->type))
        asm_move(a, W64, XMM0, SCRATCH);
}
