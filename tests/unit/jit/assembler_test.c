// Checks the encoder against Capstone's decoder.
#include "unit.h"

#include "base/text.h"
#include "jit/x64/assembler.h"
#include <capstone/capstone.h>

typedef struct {
    const char *mnemonic;
    InstructionForm form;
} Row;
#define AS_ROW(name, mnemonic, form, ...) {mnemonic, FORM_##form},
static const Row rows[] = {X64_INSTRUCTIONS(AS_ROW)};

enum { VECTOR = W64 + 1, ROUNDS = 200, ADDRESS = 0x100000 };
static const x86_reg legacy_names[][8] = {
    {X86_REG_AL, X86_REG_CL, X86_REG_DL, X86_REG_BL, X86_REG_SPL, X86_REG_BPL, X86_REG_SIL, X86_REG_DIL},
    {X86_REG_AX, X86_REG_CX, X86_REG_DX, X86_REG_BX, X86_REG_SP, X86_REG_BP, X86_REG_SI, X86_REG_DI},
    {X86_REG_EAX, X86_REG_ECX, X86_REG_EDX, X86_REG_EBX, X86_REG_ESP, X86_REG_EBP, X86_REG_ESI, X86_REG_EDI},
    {X86_REG_RAX, X86_REG_RCX, X86_REG_RDX, X86_REG_RBX, X86_REG_RSP, X86_REG_RBP, X86_REG_RSI, X86_REG_RDI}};

static unsigned name_of(Register reg, uint32_t size) {
    static const x86_reg eighth[] = {X86_REG_R8B, X86_REG_R8W, X86_REG_R8D, X86_REG_R8};
    if (reg == NO_REGISTER)
        return X86_REG_INVALID;
    if (size == VECTOR)
        return X86_REG_XMM0 + (reg - XMM0);
    return reg < R8 ? legacy_names[size][reg] : eighth[size] + (reg - R8);
}

static csh decoder;
static uint64_t seed = 1;
static uint8_t code[64 * KB];

static size_t decode(Assembler *a, cs_insn **decoded) {
    uint32_t size = asm_layout(a);
    assert_true(size <= sizeof code);
    asm_copy(a, code, (const uint8_t *)ADDRESS, (const void *)(2 * ADDRESS));
    size_t count = cs_disasm(decoder, code, size, ADDRESS, 0, decoded);
    assert_true(count > 0);
    assert_int_equal((*decoded)[count - 1].address + (*decoded)[count - 1].size, ADDRESS + size);
    return count;
}

static Register random_register(uint32_t size) { return (size == VECTOR ? XMM0 : RAX) + unit_random(&seed, 16); }

static Operand random_address(void) {
    static const int32_t displacements[] = {0, 1, -128, 127, 128, -129, INT32_MAX, INT32_MIN};
    Register base = unit_random(&seed, 5) ? random_register(W64) : NO_REGISTER, index = random_register(W64);
    if (index == RSP || (base != NO_REGISTER && unit_random(&seed, 2)))
        index = NO_REGISTER;
    return at_index(base, index, index == NO_REGISTER ? 0 : unit_random(&seed, 4),
                    displacements[unit_random(&seed, COUNT_OF(displacements))]);
}

static void assert_operand(const cs_x86_op *decoded, Operand operand, uint32_t size) {
    if (operand.kind == OPERAND_REGISTER) {
        assert_int_equal(decoded->type, X86_OP_REG);
        assert_int_equal(decoded->reg, name_of(operand.base, size));
        return;
    }
    assert_int_equal(decoded->type, X86_OP_MEM);
    assert_int_equal(decoded->mem.base, name_of(operand.base, W64));
    assert_int_equal(decoded->mem.index, name_of(operand.index, W64));
    assert_int_equal(decoded->mem.scale, 1 << operand.log2_scale);
    assert_int_equal((int32_t)decoded->mem.disp, operand.displacement);
}

// The sizes of the register field and of the other operand, and the width to ask for.
typedef struct {
    uint32_t reg, operand;
    Width width;
    bool operand_is_first;
} Shape;

static Shape shape_of(X64Opcode opcode) {
    Width width = W32 + unit_random(&seed, 2);
    switch (rows[opcode].form) {
    case FORM_R_M8: return (Shape){width, W8, width};
    case FORM_R_M16: return (Shape){width, W16, width};
    case FORM_R_M32: return (Shape){W64, W32, W64};
    case FORM_M_R: return (Shape){width, width, width, true};
    case FORM_M_R8: return (Shape){W8, W8, W8, true};
    case FORM_M: return opcode >= X64_CALL ? (Shape){0, W64, W32, true} : (Shape){0, width, width, true};
    case FORM_X_XM: return (Shape){VECTOR, VECTOR, W32};
    case FORM_XM_X: return (Shape){VECTOR, VECTOR, W32, true};
    case FORM_X_M: return (Shape){VECTOR, width, width};
    case FORM_M_X: return (Shape){VECTOR, width, width, true};
    case FORM_R_XM: return (Shape){width, VECTOR, width};
    default: return (Shape){width, width, width};
    }
}

static void check_row(X64Opcode opcode) {
    SCRATCH_ARENA(arena);
    Assembler a = {.arena = &arena};
    InstructionForm form = rows[opcode].form;
    Shape shape = shape_of(opcode);
    Register reg = random_register(shape.reg), extra = random_register(shape.reg);
    bool needs_memory = form == FORM_R_ADDRESS || opcode == X64_XCHG || opcode == X64_TEST;
    Operand operand =
        needs_memory || unit_random(&seed, 2) ? random_address() : in_register(random_register(shape.operand));
    if (form == FORM_M)
        asm_unary(&a, opcode, shape.width, operand);
    else if (form == FORM_VEX_R_M_R)
        asm_vex(&a, opcode, shape.width, reg, extra, operand);
    else if (opcode >= X64_ROUNDSS)
        asm_op_imm8(&a, opcode, reg, operand, 9);
    else
        asm_op(&a, opcode, shape.width, reg, operand);

    cs_insn *decoded;
    assert_int_equal(decode(&a, &decoded), 1);
    assert_memory_equal(decoded->mnemonic, rows[opcode].mnemonic, strlen(rows[opcode].mnemonic));
    if (operand.kind == OPERAND_MEMORY && form != FORM_VEX_R_M_R && opcode < X64_ROUNDSS) {
        MemoryInstruction access = asm_decode_access(code);
        assert_int_equal(access.length, decoded->size);
        if (strncmp(decoded->mnemonic, "mov", 3) == 0)
            assert_int_equal(access.loaded, shape.operand_is_first || shape.reg == VECTOR ? NO_REGISTER : reg);
    }
    const cs_x86_op *operands = decoded->detail->x86.operands;
    assert_operand(&operands[!shape.operand_is_first], operand, shape.operand);
    if (form != FORM_M)
        assert_operand(&operands[shape.operand_is_first], in_register(reg), shape.reg);
    if (form == FORM_VEX_R_M_R)
        assert_operand(&operands[2], in_register(extra), shape.reg);
    cs_free(decoded, 1);
}

static void every_row_decodes_to_its_operands(UNUSED void **state) {
    for (X64Opcode opcode = 0; opcode < X64_OPCODE_COUNT; opcode++)
        for (int round = 0; round < ROUNDS; round++)
            check_row(opcode);
}

static void assert_listing(Assembler *a, const char *expected) {
    cs_insn *decoded;
    size_t count = decode(a, &decoded);
    for (size_t i = 0; i < count; i++)
        if (strchr(decoded[i].op_str, '['))
            assert_int_equal(asm_decode_access(decoded[i].bytes).length, decoded[i].size);
    BUFFER(listing);
    for (size_t i = 0; i < count; i++)
        buffer_format(&listing, "%s%s%s; ", decoded[i].mnemonic, *decoded[i].op_str ? " " : "", decoded[i].op_str);
    assert_string_equal(buffer_string(&listing), expected);
    cs_free(decoded, count);
}

static void immediates_take_the_right_form(UNUSED void **state) {
    SCRATCH_ARENA(arena);
    Assembler a = {.arena = &arena};
    asm_op_imm(&a, X64_ADD, W64, in_register(R9), 127);
    asm_op_imm(&a, X64_CMP, W16, at(RBP, 0), 300);
    asm_op_imm(&a, X64_CMP, W8, in_register(RSI), 5);
    asm_test_imm(&a, W8, in_register(RDI), 1);
    asm_store_imm(&a, W8, at(R12, 0), 1);
    asm_multiply_imm(&a, W32, RAX, in_register(R8), 1000);
    asm_shift_imm(&a, X64_SAR, W64, R13, 63);
    asm_move_imm(&a, R10, UINT32_MAX);
    asm_move_imm(&a, RCX, -2);
    asm_move_imm(&a, RDX, (int64_t)1 << 40);
    asm_set(&a, CC_BELOW, RBP);
    asm_move_if(&a, CC_GREATER, W64, R8, in_register(RAX));
    asm_swap_bytes(&a, W64, R11);
    asm_extend_sign(&a, W64);
    asm_push(&a, R15);
    asm_pop(&a, RBX);
    asm_op_imm32(&a, X64_CMP, at_table(8), 1);
    asm_return(&a);
    assert_listing(&a, "add r9, 0x7f; cmp word ptr [rbp], 0x12c; cmp sil, 5; test dil, 1; mov byte ptr [r12], 1; "
                       "imul eax, r8d, 0x3e8; sar r13, 0x3f; mov r10d, 0xffffffff; mov rcx, -2; "
                       "movabs rdx, 0x10000000000; setb bpl; cmovg r8, rax; bswap r11; cqo; push r15; pop rbx; "
                       "cmp dword ptr [rip + 0xfffb5], 1; ret; ");
}

static void jumps_reach_their_labels(UNUSED void **state) {
    enum { LABELS = 300 };
    SCRATCH_ARENA(arena);
    Assembler a = {.arena = &arena};
    Label labels[LABELS], targets[LABELS];
    for (int i = 0; i < LABELS; i++)
        labels[i] = asm_label(&a);
    for (int i = 0; i < LABELS; i++) {
        int target = i + (int)unit_random(&seed, 40) - 20;
        targets[i] = labels[MIN(MAX(target, 0), LABELS - 1)];
        asm_align(&a, 16, unit_random(&seed, 8) ? 0 : 15);
        asm_bind(&a, labels[i]);
        asm_jump_if(&a, unit_random(&seed, CC_ALWAYS + 1), targets[i]);
        for (uint32_t filler = unit_random(&seed, 4); filler > 0; filler--)
            asm_op(&a, X64_ADD, W64, RAX, random_address());
    }
    cs_insn *decoded;
    size_t count = decode(&a, &decoded), jumps = 0, short_jumps = 0;
    for (const cs_insn *instruction = decoded; instruction < decoded + count; instruction++) {
        if (instruction->mnemonic[0] != 'j')
            continue;
        assert_int_equal(instruction->address, ADDRESS + asm_offset_of(&a, labels[jumps]));
        assert_int_equal(instruction->detail->x86.operands[0].imm, ADDRESS + asm_offset_of(&a, targets[jumps++]));
        short_jumps += instruction->size == 2;
    }
    assert_int_equal(jumps, LABELS);
    assert_in_range(short_jumps, LABELS / 4, LABELS - 1);
    cs_free(decoded, count);
}

int main(void) {
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &decoder) != CS_ERR_OK)
        return 1;
    cs_option(decoder, CS_OPT_DETAIL, CS_OPT_ON);
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_decodes_to_its_operands),
                                       cmocka_unit_test(immediates_take_the_right_form),
                                       cmocka_unit_test(jumps_reach_their_labels)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cs_close(&decoder);
    return failures;
}
