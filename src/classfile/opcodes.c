#include "classfile/opcodes.h"

#include "classfile/class_file.h"

#define AS_INFO(name, code, length, pops, pushes, flags) [code] = {#name, pops, pushes, length, flags},
const OpcodeInfo opcode_info[OPCODE_COUNT] = {OPCODES(AS_INFO)};
#undef AS_INFO

// A switch's operands start at the next multiple of four.
static uint32_t switch_operands(uint32_t bci) { return (bci + 4) & ~3u; }

// The operands that hold the number of cases must be present. Negative if they make no sense.
static int64_t switch_case_count(const uint8_t *bytecode, uint32_t bci) {
    const uint8_t *operands = bytecode + switch_operands(bci);
    int64_t second = (int32_t)read_u32(operands + 4);
    return bytecode[bci] == OP_tableswitch ? (int32_t)read_u32(operands + 8) - second + 1 : second;
}

static int64_t switch_end(Opcode opcode, uint32_t bci, int64_t cases) {
    return switch_operands(bci) + (opcode == OP_tableswitch ? 12 + 4 * cases : 8 + 8 * cases);
}

static uint32_t wide_length(uint8_t opcode) {
    if (opcode == OP_iinc)
        return 6;
    bool takes_local = opcode < OPCODE_COUNT && opcode_info[opcode].flags & (OPCODE_READS_LOCAL | OPCODE_WRITES_LOCAL);
    return takes_local && opcode_info[opcode].length == 2 ? 4 : 0;
}

uint32_t instruction_checked_length(const uint8_t *bytecode, uint32_t bci, uint32_t code_length) {
    uint8_t opcode = bytecode[bci];
    TRY_OR(opcode < OPCODE_COUNT, 0);
    int64_t length = opcode_info[opcode].length;
    if (opcode == OP_wide) {
        length = bci + 1 < code_length ? wide_length(bytecode[bci + 1]) : 0;
    } else if (length == 0) {
        TRY_OR(switch_end(opcode, bci, 0) <= code_length, 0);
        int64_t cases = switch_case_count(bytecode, bci);
        TRY_OR(cases >= 0, 0);
        length = switch_end(opcode, bci, cases) - bci;
    }
    return bci + length <= code_length ? (uint32_t)length : 0;
}

Instruction instruction_decode(const uint8_t *bytecode, uint32_t bci) {
    const uint8_t *at = bytecode + bci;
    Opcode opcode = at[0];
    uint32_t length = opcode_info[opcode].length;
    int32_t operand = 0, extra = 0;
    switch (opcode) {
    case OP_iload_0 ... OP_aload_3:
        operand = (int32_t)(opcode - OP_iload_0) % 4;
        opcode = OP_iload + (opcode - OP_iload_0) / 4;
        break;
    case OP_istore_0 ... OP_astore_3:
        operand = (int32_t)(opcode - OP_istore_0) % 4;
        opcode = OP_istore + (opcode - OP_istore_0) / 4;
        break;
    case OP_iload ... OP_aload:
    case OP_istore ... OP_astore:
    case OP_ldc:
    case OP_ret:
    case OP_newarray: operand = at[1]; break;
    case OP_iconst_m1 ... OP_iconst_5: operand = (int32_t)opcode - OP_iconst_0; break;
    case OP_bipush: operand = (int32_t)(int8_t)at[1]; break;
    case OP_sipush: operand = (int16_t)read_u16(at + 1); break;
    case OP_iinc:
        operand = at[1];
        extra = (int32_t)(int8_t)at[2];
        break;
    case OP_ldc_w:
    case OP_ldc2_w:
        opcode = OP_ldc;
        operand = read_u16(at + 1);
        break;
    case OP_invokeinterface:
    case OP_multianewarray: extra = at[3]; // fall through
    case OP_getstatic ... OP_invokestatic:
    case OP_invokedynamic:
    case OP_new:
    case OP_anewarray:
    case OP_checkcast:
    case OP_instanceof: operand = read_u16(at + 1); break;
    case OP_ifeq ... OP_jsr:
    case OP_ifnull:
    case OP_ifnonnull: operand = (int32_t)bci + (int16_t)read_u16(at + 1); break;
    case OP_goto_w:
    case OP_jsr_w:
        opcode = opcode == OP_goto_w ? OP_goto : OP_jsr;
        operand = (int32_t)(bci + read_u32(at + 1));
        break;
    case OP_tableswitch:
    case OP_lookupswitch:
        operand = (int32_t)(bci + read_u32(bytecode + switch_operands(bci)));
        extra = (int32_t)switch_case_count(bytecode, bci);
        length = (uint32_t)switch_end(opcode, bci, extra) - bci;
        break;
    case OP_wide:
        opcode = at[1];
        length = wide_length(at[1]);
        operand = read_u16(at + 2);
        extra = opcode == OP_iinc ? (int16_t)read_u16(at + 4) : 0;
        break;
    default: break;
    }
    return (Instruction){opcode, bci, length, operand, extra};
}

SwitchCase instruction_switch_case(const uint8_t *bytecode, const Instruction *instruction, uint32_t number) {
    const uint8_t *entry = bytecode + switch_end(instruction->opcode, instruction->bci, number);
    if (instruction->opcode == OP_lookupswitch)
        return (SwitchCase){(int32_t)read_u32(entry), instruction->bci + read_u32(entry + 4)};
    uint32_t low = read_u32(bytecode + switch_operands(instruction->bci) + 4);
    return (SwitchCase){(int32_t)(low + number), instruction->bci + read_u32(entry)};
}
