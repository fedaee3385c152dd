// arithmetic.c: code for the operations on numbers. A result may share a register with any operand that dies.
#include "jit/x64/generate.h"

static X64Opcode for_width(X64Opcode single, Width width) { return width == W64 ? single + 1 : single; }

static X64Opcode binary_opcode(const Node *node) {
    static const X64Opcode integers[] = {[IR_ADD] = X64_ADD, [IR_SUB] = X64_SUB, [IR_MUL] = X64_IMUL,
                                         [IR_AND] = X64_AND, [IR_OR] = X64_OR,   [IR_XOR] = X64_XOR};
    static const X64Opcode floats[] = {
        [IR_ADD] = X64_ADDSS, [IR_SUB] = X64_SUBSS, [IR_MUL] = X64_MULSS, [IR_DIV] = X64_DIVSS};
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): floats have no bitwise operations
    return value_is_float(node->type) ? for_width(floats[node->op], width_of(node)) : integers[node->op];
}

static void emit_multiply_by(Emitter *e, const Instruction *instruction, int32_t factor) {
    const Use *first = &instruction->uses[USE_FIRST];
    Width width = width_of(instruction->node);
    if (first->reg != AT_HOME && (factor == 3 || factor == 5 || factor == 9))
        asm_op(e->a, X64_LEA, width, result_of(instruction),
               at_index(first->reg, first->reg, (uint32_t)__builtin_ctz((uint32_t)factor - 1), 0));
    else
        asm_multiply_imm(e->a, width, result_of(instruction), x64_operand(e, first), factor);
}

static void emit_with_immediate(Emitter *e, const Instruction *instruction, int32_t immediate) {
    const Node *node = instruction->node;
    const Use *first = &instruction->uses[USE_FIRST];
    Register result = result_of(instruction);
    Width width = width_of(node);
    if (node->op == IR_MUL) {
        emit_multiply_by(e, instruction, immediate);
    } else if (node->op == IR_ADD && first->reg != AT_HOME && first->reg != result) {
        asm_op(e->a, X64_LEA, width, result, at(first->reg, immediate));
    } else if (node->op == IR_AND && (immediate == UINT8_MAX || immediate == UINT16_MAX)) {
        asm_load(e->a, immediate == UINT8_MAX ? W8 : W16, result, x64_operand(e, first));
    } else {
        x64_load_use(e, result, first);
        asm_op_imm(e->a, binary_opcode(node), width, in_register(result), immediate);
    }
}

// Clears the upper half of a long. The move is needed even between a register and itself.
static void emit_low_half(Emitter *e, Register result, Operand source) { asm_op(e->a, X64_LOAD, W32, result, source); }

static bool is_low_half_mask(const Instruction *instruction) {
    const LirValue *second = instruction->uses[USE_SECOND].value;
    return instruction->node->op == IR_AND && second && second->node->op == IR_CONSTANT &&
           second->node->bits == UINT32_MAX;
}

static void emit_two_address(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node;
    const Use *first = &instruction->uses[USE_FIRST];
    bool is_float = value_is_float(node->type);
    Width width = is_float ? W32 : width_of(node);
    Register result = result_of(instruction), target = result;
    Operand second = x64_second_operand(e, instruction);
    if (node->op == IR_ADD && !is_float && first->reg != AT_HOME && second.kind == OPERAND_REGISTER &&
        first->reg != result && second.base != result) {
        asm_op(e->a, X64_LEA, width, result, at_index(first->reg, second.base, 0, 0));
        return;
    }
    if (first->reg != result && operand_reads(second, result)) {
        if (second.kind != OPERAND_REGISTER) {
            x64_before_access(e, instruction);
            asm_load(e->a, width_of(node), result, second);
            second = in_register(result);
        }
        if (node_is(node, IS_COMMUTATIVE)) {
            asm_op(e->a, binary_opcode(node), width, result, x64_operand(e, first));
            return;
        }
        target = is_float ? FLOAT_SCRATCH : SCRATCH;
    }
    x64_load_use(e, target, first);
    if (second.kind != OPERAND_REGISTER)
        x64_before_access(e, instruction);
    asm_op(e->a, binary_opcode(node), width, target, second);
    asm_move(e->a, width, result, target);
}

void x64_binary(Emitter *e, const Instruction *instruction) {
    const Use *first = &instruction->uses[USE_FIRST];
    int32_t immediate;
    if (instruction->variant == VARIANT_SCALED)
        asm_op(e->a, X64_LEA, width_of(instruction->node), result_of(instruction),
               at_index(first->value ? first->reg : NO_REGISTER, register_of(instruction, USE_SECOND),
                        instruction->scale, instruction->offset));
    else if (use_is_immediate(&instruction->uses[USE_SECOND], &immediate))
        emit_with_immediate(e, instruction, immediate);
    else if (is_low_half_mask(instruction))
        emit_low_half(e, result_of(instruction), x64_operand(e, first));
    else
        emit_two_address(e, instruction);
}

// idiv faults on the smallest value divided by -1.
static void emit_division_by_minus_one(Emitter *e, const Detour *detour) {
    asm_unary(e->a, X64_NEG, width_of(detour->instruction->node), in_register(RAX));
    asm_move_imm(e->a, RDX, 0);
    asm_jump(e->a, detour->back);
}

void x64_divide(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node;
    if (value_is_float(node->type)) {
        emit_two_address(e, instruction);
        return;
    }
    Width width = width_of(node);
    Operand divisor = x64_operand(e, &instruction->uses[USE_SECOND]);
    const Detour *detour = x64_detour(e, instruction, emit_division_by_minus_one);
    x64_load_use(e, RAX, &instruction->uses[USE_FIRST]);
    asm_op_imm(e->a, X64_CMP, width, divisor, -1);
    asm_jump_if(e->a, CC_EQUAL, detour->entry);
    asm_extend_sign(e->a, width);
    asm_unary(e->a, X64_IDIV, width, divisor);
    asm_bind(e->a, detour->back);
    asm_move(e->a, width, result_of(instruction), node->op == IR_DIV ? RAX : RDX);
}

void x64_multiply_high(Emitter *e, const Instruction *instruction) {
    x64_load_use(e, RAX, &instruction->uses[USE_FIRST]);
    asm_unary(e->a, X64_IMUL_WIDE, W64, x64_operand(e, &instruction->uses[USE_SECOND]));
    asm_move(e->a, W64, result_of(instruction), RDX);
}

void x64_shift(Emitter *e, const Instruction *instruction) {
    static const X64Opcode plain[] = {
        [IR_SHL] = X64_SHL, [IR_SHR] = X64_SAR, [IR_USHR] = X64_SHR, [IR_ROTATE_LEFT] = X64_ROL};
    static const X64Opcode three_operand[] = {[IR_SHL] = X64_SHLX, [IR_SHR] = X64_SARX, [IR_USHR] = X64_SHRX};
    const Node *node = instruction->node;
    const Use *first = &instruction->uses[USE_FIRST], *count = &instruction->uses[USE_SECOND];
    Register result = result_of(instruction);
    Width width = width_of(node);
    int32_t immediate;
    if (use_is_immediate(count, &immediate)) {
        x64_load_use(e, result, first);
        asm_shift_imm(e->a, plain[node->op], width, result, (uint32_t)immediate & (width == W64 ? 63 : 31));
    } else if (instruction->clobbers) {
        x64_load_use(e, RCX, count);
        x64_load_use(e, result, first);
        asm_unary(e->a, plain[node->op], width, in_register(result));
    } else {
        asm_vex(e->a, three_operand[node->op], width, result, count->reg, x64_operand(e, first));
    }
}

static void emit_sign_operation(Emitter *e, const Instruction *instruction, X64Opcode opcode) {
    Width width = width_of(instruction->node);
    uint64_t sign = 1ULL << (width == W64 ? 63 : 31);
    x64_load_use(e, result_of(instruction), &instruction->uses[USE_FIRST]);
    asm_load(e->a, width, FLOAT_SCRATCH, x64_pool_operand(e, opcode == X64_XORPS ? sign : sign - 1));
    asm_op(e->a, opcode, W32, result_of(instruction), in_register(FLOAT_SCRATCH));
}

void x64_negate(Emitter *e, const Instruction *instruction) {
    if (instruction->result->is_float) {
        emit_sign_operation(e, instruction, X64_XORPS);
        return;
    }
    x64_load_use(e, result_of(instruction), &instruction->uses[USE_FIRST]);
    asm_unary(e->a, X64_NEG, width_of(instruction->node), in_register(result_of(instruction)));
}

void x64_absolute(Emitter *e, const Instruction *instruction) { emit_sign_operation(e, instruction, X64_ANDPS); }

// An instruction that writes part of a vector register waits for the old contents, unless they are cleared first.
static Operand emit_fresh_operand(Emitter *e, const Instruction *instruction) {
    Register result = result_of(instruction), source = register_of(instruction, USE_FIRST);
    if (result != source)
        asm_op(e->a, X64_XORPS, W32, result, in_register(result));
    return in_register(source);
}

void x64_float_function(Emitter *e, const Instruction *instruction) {
    enum { TO_NEAREST = 8, DOWNWARD, UPWARD };
    const Node *node = instruction->node;
    Operand source = emit_fresh_operand(e, instruction);
    if (node->op == IR_SQRT)
        asm_op(e->a, for_width(X64_SQRTSS, width_of(node)), W32, result_of(instruction), source);
    else
        asm_op_imm8(e->a, for_width(X64_ROUNDSS, width_of(node)), result_of(instruction), source,
                    node->op == IR_FLOOR  ? DOWNWARD
                    : node->op == IR_CEIL ? UPWARD
                                          : TO_NEAREST);
}

// Copies one operand of an operation whose order doesn't matter into the result, and gives the other.
static Register emit_either_operand(Emitter *e, const Instruction *instruction) {
    Register first = register_of(instruction, USE_FIRST), second = register_of(instruction, USE_SECOND);
    bool swaps = second == result_of(instruction);
    asm_move(e->a, W64, result_of(instruction), swaps ? second : first);
    return swaps ? first : second;
}

// The flags say "equal", as they do for two zeros whose signs differ, or "unordered". Math gives the first NaN.
static void emit_tied_extreme(Emitter *e, const Detour *detour) {
    const Instruction *instruction = detour->instruction;
    Register first = register_of(instruction, USE_FIRST);
    Label unordered = asm_label(e->a), first_is_nan = asm_label(e->a);
    asm_jump_if(e->a, CC_PARITY, unordered);
    Register other = emit_either_operand(e, instruction);
    asm_op(e->a, instruction->node->op == IR_MIN ? X64_ORPS : X64_ANDPS, W32, result_of(instruction),
           in_register(other));
    asm_jump(e->a, detour->back);
    asm_bind(e->a, unordered);
    asm_op(e->a, for_width(X64_UCOMISS, width_of(instruction->node)), W32, first, in_register(first));
    asm_jump_if(e->a, CC_PARITY, first_is_nan);
    asm_move(e->a, W64, result_of(instruction), register_of(instruction, USE_SECOND));
    asm_jump(e->a, detour->back);
    asm_bind(e->a, first_is_nan);
    asm_move(e->a, W64, result_of(instruction), first);
    asm_jump(e->a, detour->back);
}

void x64_extreme(Emitter *e, const Instruction *instruction) {
    Width width = width_of(instruction->node);
    const Detour *detour = x64_detour(e, instruction, emit_tied_extreme);
    asm_op(e->a, for_width(X64_UCOMISS, width), W32, register_of(instruction, USE_FIRST),
           in_register(register_of(instruction, USE_SECOND)));
    asm_jump_if(e->a, CC_EQUAL, detour->entry);
    Register other = emit_either_operand(e, instruction);
    asm_op(e->a, for_width(instruction->node->op == IR_MIN ? X64_MINSS : X64_MAXSS, width), W32, result_of(instruction),
           in_register(other));
    asm_bind(e->a, detour->back);
}

void x64_fused_multiply_add(Emitter *e, const Instruction *instruction) {
    static const VexOpcode add_product = {0x66, 2, 0xb9};
    Register first = register_of(instruction, USE_FIRST), second = register_of(instruction, USE_SECOND);
    Register result = result_of(instruction), sum = result == first || result == second ? FLOAT_SCRATCH : result;
    asm_move(e->a, W64, sum, register_of(instruction, USE_THIRD));
    asm_vex_vector(e->a, add_product, width_of(instruction->node), false, sum, first, in_register(second));
    asm_move(e->a, W64, result, sum);
}

void x64_bit_function(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node;
    Width width = width_of(node->inputs[0]);
    Register result = result_of(instruction);
    if (node->op == IR_BYTE_SWAP) {
        x64_load_use(e, result, &instruction->uses[USE_FIRST]);
        asm_swap_bytes(e->a, width, result);
        return;
    }
    X64Opcode opcode = node->op == IR_BIT_COUNT ? X64_POPCNT : node->op == IR_LEADING_ZEROS ? X64_LZCNT : X64_TZCNT;
    asm_op(e->a, opcode, width, result, in_register(register_of(instruction, USE_FIRST)));
}

// The CPU gave the smallest integer. Java wants 0 for NaN, and the largest for anything positive (JVMS 6.5, d2i).
static void emit_saturation(Emitter *e, const Detour *detour) {
    const Instruction *instruction = detour->instruction;
    Register result = result_of(instruction);
    Label not_a_number = asm_label(e->a);
    asm_op(e->a, X64_XORPS, W32, FLOAT_SCRATCH, in_register(FLOAT_SCRATCH));
    asm_op(e->a, for_width(X64_UCOMISS, width_of(instruction->node->inputs[0])), W32,
           register_of(instruction, USE_FIRST), in_register(FLOAT_SCRATCH));
    asm_jump_if(e->a, CC_PARITY, not_a_number);
    asm_jump_if(e->a, CC_BELOW, detour->back);
    asm_unary(e->a, X64_NOT, width_of(instruction->node), in_register(result));
    asm_jump(e->a, detour->back);
    asm_bind(e->a, not_a_number);
    asm_move_imm(e->a, result, 0);
    asm_jump(e->a, detour->back);
}

static void emit_truncation(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node;
    const Detour *detour = x64_detour(e, instruction, emit_saturation);
    asm_op(e->a, for_width(X64_CVTTSS2SI, width_of(node->inputs[0])), width_of(node), result_of(instruction),
           in_register(register_of(instruction, USE_FIRST)));
    asm_op_imm(e->a, X64_CMP, width_of(node), in_register(result_of(instruction)), 1);
    asm_jump_if(e->a, CC_OVERFLOW, detour->entry);
    asm_bind(e->a, detour->back);
}

void x64_convert(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node, *input = node->inputs[0];
    Register result = result_of(instruction);
    Operand source = in_register(register_of(instruction, USE_FIRST));
    if (value_is_float(node->type) && value_is_float(input->type))
        asm_op(e->a, for_width(X64_CVTSS2SD, width_of(input)), W32, result, emit_fresh_operand(e, instruction));
    else if (value_is_float(node->type))
        asm_op(e->a, for_width(X64_CVTSI2SS, width_of(node)), width_of(input), result,
               emit_fresh_operand(e, instruction));
    else if (value_is_float(input->type))
        emit_truncation(e, instruction);
    else if (node->type == VALUE_I64)
        asm_op(e->a, X64_MOVSXD, W64, result, source);
    else
        emit_low_half(e, result, source);
}

void x64_narrow(Emitter *e, const Instruction *instruction) {
    int32_t type = instruction->node->number;
    X64Opcode opcode = type == TYPE_BYTE    ? X64_MOVSX8
                       : type == TYPE_SHORT ? X64_MOVSX16
                       : type == TYPE_CHAR  ? X64_MOVZX16
                                            : X64_MOVZX8;
    asm_op(e->a, opcode, W32, result_of(instruction), in_register(register_of(instruction, USE_FIRST)));
}

void x64_bit_cast(Emitter *e, const Instruction *instruction) {
    asm_move(e->a, width_of(instruction->node), result_of(instruction), register_of(instruction, USE_FIRST));
}

void x64_three_way_compare(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node;
    Register first = register_of(instruction, USE_FIRST), second = register_of(instruction, USE_SECOND);
    Width width = width_of(node->inputs[0]);
    ConditionCode greater = CC_GREATER, less = CC_LESS;
    if (register_is_vector(first)) {
        // NaN counts as "below", so that must be the side that it is to fall on.
        bool swaps = node->number > 0;
        asm_op(e->a, for_width(X64_UCOMISS, width), W32, swaps ? second : first, in_register(swaps ? first : second));
        greater = swaps ? CC_BELOW : CC_ABOVE;
        less = swaps ? CC_ABOVE : CC_BELOW;
    } else {
        asm_op(e->a, X64_CMP, width, first, in_register(second));
    }
    Register result = result_of(instruction);
    asm_move_imm(e->a, SCRATCH, 0);
    asm_move_imm(e->a, result, 0);
    asm_set(e->a, greater, result);
    asm_set(e->a, less, SCRATCH);
    asm_op(e->a, X64_SUB, W32, result, in_register(SCRATCH));
}
