// vector_loop.c: the code of an IR_VECTOR_LOOP, in AVX2. Its inputs arrive as a Java call's do, and it keeps no
// register. Step N has vector register N. Nothing polls meanwhile, so a stream's register can point into its array.
#include "jit/vector_loop.h"
#include "jit/backend.h"
#include "jit/x64/generate.h"

#define SUM_REGISTER (XMM0 + MAX_VECTOR_STEPS)

static const VexOpcode LOAD = {0, 1, 0x10}, STORE = {0, 1, 0x11}, FROM_INTEGER = {0x66, 1, 0x6e},
                       TO_INTEGER = {0x66, 1, 0x7e}, HIGH_HALF = {0x66, 3, 0x19}, SHUFFLE = {0x66, 1, 0x70};
static const VexOpcode BROADCASTS[] = {{0x66, 2, 0x78}, {0x66, 2, 0x79}, {0x66, 2, 0x58}, {0x66, 2, 0x59}};

// The opcode is 0 where there is no instruction. A narrow lane can't be shifted: the int that it stands for has more
// bits.
static VexOpcode opcode_of(IrOp op, BasicType element) {
    static const uint8_t for_integers[IR_OP_COUNT][W64 + 1] = {
        [IR_ADD] = {0xfc, 0xfd, 0xfe, 0xd4}, [IR_SUB] = {0xf8, 0xf9, 0xfa, 0xfb}, [IR_MUL] = {0, 0xd5, 0x40, 0},
        [IR_AND] = {0xdb, 0xdb, 0xdb, 0xdb}, [IR_OR] = {0xeb, 0xeb, 0xeb, 0xeb},  [IR_XOR] = {0xef, 0xef, 0xef, 0xef},
        [IR_SHL] = {0, 0, 0xf2, 0xf3},       [IR_SHR] = {0, 0, 0xe2, 0},          [IR_USHR] = {0, 0, 0xd2, 0xd3},
    };
    static const uint8_t for_floats[IR_OP_COUNT] = {
        [IR_ADD] = 0x58, [IR_SUB] = 0x5c, [IR_MUL] = 0x59, [IR_DIV] = 0x5e, [IR_SQRT] = 0x51};
    if (element == TYPE_FLOAT || element == TYPE_DOUBLE)
        return (VexOpcode){element == TYPE_DOUBLE ? 0x66 : 0, 1, for_floats[op]};
    return (VexOpcode){0x66, op == IR_MUL && element == TYPE_INT ? 2 : 1, for_integers[op][type_log2_size(element)]};
}

bool backend_has_vector_op(IrOp op, BasicType element) { return opcode_of(op, element).opcode != 0; }

static void emit_wide(Assembler *a, VexOpcode opcode, Register reg, Register extra, Operand operand) {
    asm_vex_vector(a, opcode, W32, true, reg, extra, operand);
}

static void emit_scalar(Assembler *a, const VectorLoop *loop, Register to, const VectorStep *step,
                        const Register *inputs) {
    if (step->op == IR_CONSTANT)
        asm_move_imm(a, SCRATCH, step->bits);
    asm_vex_vector(a, FROM_INTEGER, W64, false, to, XMM0,
                   in_register(step->op == IR_CONSTANT ? SCRATCH : inputs[step->a]));
    if (!step->is_shift_count)
        emit_wide(a, BROADCASTS[type_log2_size(loop->element)], to, XMM0, in_register(to));
}

// An unused third operand is encoded as register 0. SCRATCH counts the trips.
static void emit_step(Assembler *a, const VectorLoop *loop, Register to, const VectorStep *step,
                      const Register *inputs) {
    if (step->op == IR_LOAD || step->op == IR_STORE) {
        Operand elements = at_index(inputs[1 + 2 * step->b], SCRATCH, type_log2_size(loop->element), step->offset);
        emit_wide(a, step->op == IR_LOAD ? LOAD : STORE, step->op == IR_LOAD ? to : (Register)(XMM0 + step->a), XMM0,
                  elements);
    } else {
        emit_wide(a, opcode_of(step->op, loop->element), to, XMM0 + (step->op == IR_SQRT ? 0 : step->a),
                  in_register(XMM0 + step->b));
    }
}

static void emit_total(Assembler *a, BasicType element, Register result) {
    static const uint8_t swap_longs = 0x4e, swap_ints = 0xb1, second_half = 1;
    VexOpcode add = opcode_of(IR_ADD, element);
    emit_wide(a, HIGH_HALF, SUM_REGISTER, XMM0, in_register(FLOAT_SCRATCH));
    asm_data(a, &second_half, 1);
    emit_wide(a, add, SUM_REGISTER, SUM_REGISTER, in_register(FLOAT_SCRATCH));
    for (int round = 0; round < (element == TYPE_INT ? 2 : 1); round++) {
        emit_wide(a, SHUFFLE, FLOAT_SCRATCH, XMM0, in_register(SUM_REGISTER));
        asm_data(a, round ? &swap_ints : &swap_longs, 1);
        emit_wide(a, add, SUM_REGISTER, SUM_REGISTER, in_register(FLOAT_SCRATCH));
    }
    asm_vex_vector(a, TO_INTEGER, type_log2_size(element), false, SUM_REGISTER, XMM0, in_register(result));
}

static bool is_scalar(const VectorStep *step) { return step->op == IR_CONSTANT || step->op == IR_PARAMETER; }

void x64_vector_loop(Assembler *a, const Node *node) {
    const VectorLoop *loop = node->call.vector_loop;
    uint32_t log2_size = type_log2_size(loop->element);
    Register inputs[MAX_VECTOR_INPUT_SLOTS] = {0};
    ArgumentCursor cursor = {0};
    for (uint32_t i = 0; i < node->input_count; i++)
        inputs[i] = x64_next_argument(node, i, &cursor);
    Label done = asm_label(a);
    asm_move_imm(a, SCRATCH, 0);
    asm_op(a, X64_TEST, W32, inputs[0], in_register(inputs[0]));
    asm_jump_if(a, CC_EQUAL, done);
    for (uint32_t i = 1; i < 2 * loop->stream_count; i += 2) {
        asm_op(a, X64_MOVSXD, W64, inputs[i + 1], in_register(inputs[i + 1]));
        asm_shift_imm(a, X64_SHL, W64, inputs[i], REF_SHIFT);
        asm_op(a, X64_LEA, W64, inputs[i], at_index(inputs[i], inputs[i + 1], log2_size, 0));
    }
    for (uint32_t i = 0; i < loop->step_count; i++)
        if (is_scalar(&loop->steps[i]))
            emit_scalar(a, loop, XMM0 + i, &loop->steps[i], inputs);
    emit_wide(a, opcode_of(IR_XOR, TYPE_INT), SUM_REGISTER, SUM_REGISTER, in_register(SUM_REGISTER));
    asm_move_imm(a, SCRATCH, 0);

    asm_align(a, 32, 31);
    Label trip = asm_here(a);
    for (uint32_t i = 0; i < loop->step_count; i++)
        if (!is_scalar(&loop->steps[i]))
            emit_step(a, loop, XMM0 + i, &loop->steps[i], inputs);
    if (node->type != VALUE_NONE)
        emit_wide(a, opcode_of(IR_ADD, loop->element), SUM_REGISTER, SUM_REGISTER,
                  in_register(XMM0 + loop->step_count - 1));
    asm_op_imm(a, X64_ADD, W32, in_register(SCRATCH), VECTOR_BYTES >> log2_size);
    asm_op(a, X64_CMP, W32, SCRATCH, in_register(inputs[0]));
    asm_jump_if(a, CC_BELOW, trip);

    if (node->type != VALUE_NONE)
        emit_total(a, loop->element, SCRATCH);
    asm_clear_upper_lanes(a);
    asm_bind(a, done);
}
