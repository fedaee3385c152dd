// opcodes.h: the instruction set, stated once (JVMS 6.5), and a decoder for checked bytecode.
// In pops and pushes, I J F D are the primitive kinds, A is a reference, and ? depends on operands or on the stack.
#pragma once

#include "base/base.h"

enum {
    OPCODE_THROWS = 1 << 0,
    OPCODE_BRANCHES = 1 << 1,
    OPCODE_SWITCHES = 1 << 2,
    OPCODE_ENDS_FLOW = 1 << 3, // never falls through
    OPCODE_READS_LOCAL = 1 << 4,
    OPCODE_WRITES_LOCAL = 1 << 5,
};

#define OPCODES(X) /* name, code, length (0: varies), pops, pushes, flags */ \
    X(nop, 0x00, 1, "", "", 0)                                               \
    X(aconst_null, 0x01, 1, "", "A", 0)                                      \
    X(iconst_m1, 0x02, 1, "", "I", 0)                                        \
    X(iconst_0, 0x03, 1, "", "I", 0)                                         \
    X(iconst_1, 0x04, 1, "", "I", 0)                                         \
    X(iconst_2, 0x05, 1, "", "I", 0)                                         \
    X(iconst_3, 0x06, 1, "", "I", 0)                                         \
    X(iconst_4, 0x07, 1, "", "I", 0)                                         \
    X(iconst_5, 0x08, 1, "", "I", 0)                                         \
    X(lconst_0, 0x09, 1, "", "J", 0)                                         \
    X(lconst_1, 0x0a, 1, "", "J", 0)                                         \
    X(fconst_0, 0x0b, 1, "", "F", 0)                                         \
    X(fconst_1, 0x0c, 1, "", "F", 0)                                         \
    X(fconst_2, 0x0d, 1, "", "F", 0)                                         \
    X(dconst_0, 0x0e, 1, "", "D", 0)                                         \
    X(dconst_1, 0x0f, 1, "", "D", 0)                                         \
    X(bipush, 0x10, 2, "", "I", 0)                                           \
    X(sipush, 0x11, 3, "", "I", 0)                                           \
    X(ldc, 0x12, 2, "?", "?", OPCODE_THROWS)                                 \
    X(ldc_w, 0x13, 3, "?", "?", OPCODE_THROWS)                               \
    X(ldc2_w, 0x14, 3, "?", "?", OPCODE_THROWS)                              \
    X(iload, 0x15, 2, "", "I", OPCODE_READS_LOCAL)                           \
    X(lload, 0x16, 2, "", "J", OPCODE_READS_LOCAL)                           \
    X(fload, 0x17, 2, "", "F", OPCODE_READS_LOCAL)                           \
    X(dload, 0x18, 2, "", "D", OPCODE_READS_LOCAL)                           \
    X(aload, 0x19, 2, "", "A", OPCODE_READS_LOCAL)                           \
    X(iload_0, 0x1a, 1, "", "I", OPCODE_READS_LOCAL)                         \
    X(iload_1, 0x1b, 1, "", "I", OPCODE_READS_LOCAL)                         \
    X(iload_2, 0x1c, 1, "", "I", OPCODE_READS_LOCAL)                         \
    X(iload_3, 0x1d, 1, "", "I", OPCODE_READS_LOCAL)                         \
    X(lload_0, 0x1e, 1, "", "J", OPCODE_READS_LOCAL)                         \
    X(lload_1, 0x1f, 1, "", "J", OPCODE_READS_LOCAL)                         \
    X(lload_2, 0x20, 1, "", "J", OPCODE_READS_LOCAL)                         \
    X(lload_3, 0x21, 1, "", "J", OPCODE_READS_LOCAL)                         \
    X(fload_0, 0x22, 1, "", "F", OPCODE_READS_LOCAL)                         \
    X(fload_1, 0x23, 1, "", "F", OPCODE_READS_LOCAL)                         \
    X(fload_2, 0x24, 1, "", "F", OPCODE_READS_LOCAL)                         \
    X(fload_3, 0x25, 1, "", "F", OPCODE_READS_LOCAL)                         \
    X(dload_0, 0x26, 1, "", "D", OPCODE_READS_LOCAL)                         \
    X(dload_1, 0x27, 1, "", "D", OPCODE_READS_LOCAL)                         \
    X(dload_2, 0x28, 1, "", "D", OPCODE_READS_LOCAL)                         \
    X(dload_3, 0x29, 1, "", "D", OPCODE_READS_LOCAL)                         \
    X(aload_0, 0x2a, 1, "", "A", OPCODE_READS_LOCAL)                         \
    X(aload_1, 0x2b, 1, "", "A", OPCODE_READS_LOCAL)                         \
    X(aload_2, 0x2c, 1, "", "A", OPCODE_READS_LOCAL)                         \
    X(aload_3, 0x2d, 1, "", "A", OPCODE_READS_LOCAL)                         \
    X(iaload, 0x2e, 1, "AI", "I", OPCODE_THROWS)                             \
    X(laload, 0x2f, 1, "AI", "J", OPCODE_THROWS)                             \
    X(faload, 0x30, 1, "AI", "F", OPCODE_THROWS)                             \
    X(daload, 0x31, 1, "AI", "D", OPCODE_THROWS)                             \
    X(aaload, 0x32, 1, "AI", "A", OPCODE_THROWS)                             \
    X(baload, 0x33, 1, "AI", "I", OPCODE_THROWS)                             \
    X(caload, 0x34, 1, "AI", "I", OPCODE_THROWS)                             \
    X(saload, 0x35, 1, "AI", "I", OPCODE_THROWS)                             \
    X(istore, 0x36, 2, "I", "", OPCODE_WRITES_LOCAL)                         \
    X(lstore, 0x37, 2, "J", "", OPCODE_WRITES_LOCAL)                         \
    X(fstore, 0x38, 2, "F", "", OPCODE_WRITES_LOCAL)                         \
    X(dstore, 0x39, 2, "D", "", OPCODE_WRITES_LOCAL)                         \
    X(astore, 0x3a, 2, "A", "", OPCODE_WRITES_LOCAL)                         \
    X(istore_0, 0x3b, 1, "I", "", OPCODE_WRITES_LOCAL)                       \
    X(istore_1, 0x3c, 1, "I", "", OPCODE_WRITES_LOCAL)                       \
    X(istore_2, 0x3d, 1, "I", "", OPCODE_WRITES_LOCAL)                       \
    X(istore_3, 0x3e, 1, "I", "", OPCODE_WRITES_LOCAL)                       \
    X(lstore_0, 0x3f, 1, "J", "", OPCODE_WRITES_LOCAL)                       \
    X(lstore_1, 0x40, 1, "J", "", OPCODE_WRITES_LOCAL)                       \
    X(lstore_2, 0x41, 1, "J", "", OPCODE_WRITES_LOCAL)                       \
    X(lstore_3, 0x42, 1, "J", "", OPCODE_WRITES_LOCAL)                       \
    X(fstore_0, 0x43, 1, "F", "", OPCODE_WRITES_LOCAL)                       \
    X(fstore_1, 0x44, 1, "F", "", OPCODE_WRITES_LOCAL)                       \
    X(fstore_2, 0x45, 1, "F", "", OPCODE_WRITES_LOCAL)                       \
    X(fstore_3, 0x46, 1, "F", "", OPCODE_WRITES_LOCAL)                       \
    X(dstore_0, 0x47, 1, "D", "", OPCODE_WRITES_LOCAL)                       \
    X(dstore_1, 0x48, 1, "D", "", OPCODE_WRITES_LOCAL)                       \
    X(dstore_2, 0x49, 1, "D", "", OPCODE_WRITES_LOCAL)                       \
    X(dstore_3, 0x4a, 1, "D", "", OPCODE_WRITES_LOCAL)                       \
    X(astore_0, 0x4b, 1, "A", "", OPCODE_WRITES_LOCAL)                       \
    X(astore_1, 0x4c, 1, "A", "", OPCODE_WRITES_LOCAL)                       \
    X(astore_2, 0x4d, 1, "A", "", OPCODE_WRITES_LOCAL)                       \
    X(astore_3, 0x4e, 1, "A", "", OPCODE_WRITES_LOCAL)                       \
    X(iastore, 0x4f, 1, "AII", "", OPCODE_THROWS)                            \
    X(lastore, 0x50, 1, "AIJ", "", OPCODE_THROWS)                            \
    X(fastore, 0x51, 1, "AIF", "", OPCODE_THROWS)                            \
    X(dastore, 0x52, 1, "AID", "", OPCODE_THROWS)                            \
    X(aastore, 0x53, 1, "AIA", "", OPCODE_THROWS)                            \
    X(bastore, 0x54, 1, "AII", "", OPCODE_THROWS)                            \
    X(castore, 0x55, 1, "AII", "", OPCODE_THROWS)                            \
    X(sastore, 0x56, 1, "AII", "", OPCODE_THROWS)                            \
    X(pop, 0x57, 1, "?", "?", 0)                                             \
    X(pop2, 0x58, 1, "?", "?", 0)                                            \
    X(dup, 0x59, 1, "?", "?", 0)                                             \
    X(dup_x1, 0x5a, 1, "?", "?", 0)                                          \
    X(dup_x2, 0x5b, 1, "?", "?", 0)                                          \
    X(dup2, 0x5c, 1, "?", "?", 0)                                            \
    X(dup2_x1, 0x5d, 1, "?", "?", 0)                                         \
    X(dup2_x2, 0x5e, 1, "?", "?", 0)                                         \
    X(swap, 0x5f, 1, "?", "?", 0)                                            \
    X(iadd, 0x60, 1, "II", "I", 0)                                           \
    X(ladd, 0x61, 1, "JJ", "J", 0)                                           \
    X(fadd, 0x62, 1, "FF", "F", 0)                                           \
    X(dadd, 0x63, 1, "DD", "D", 0)                                           \
    X(isub, 0x64, 1, "II", "I", 0)                                           \
    X(lsub, 0x65, 1, "JJ", "J", 0)                                           \
    X(fsub, 0x66, 1, "FF", "F", 0)                                           \
    X(dsub, 0x67, 1, "DD", "D", 0)                                           \
    X(imul, 0x68, 1, "II", "I", 0)                                           \
    X(lmul, 0x69, 1, "JJ", "J", 0)                                           \
    X(fmul, 0x6a, 1, "FF", "F", 0)                                           \
    X(dmul, 0x6b, 1, "DD", "D", 0)                                           \
    X(idiv, 0x6c, 1, "II", "I", OPCODE_THROWS)                               \
    X(ldiv, 0x6d, 1, "JJ", "J", OPCODE_THROWS)                               \
    X(fdiv, 0x6e, 1, "FF", "F", 0)                                           \
    X(ddiv, 0x6f, 1, "DD", "D", 0)                                           \
    X(irem, 0x70, 1, "II", "I", OPCODE_THROWS)                               \
    X(lrem, 0x71, 1, "JJ", "J", OPCODE_THROWS)                               \
    X(frem, 0x72, 1, "FF", "F", 0)                                           \
    X(drem, 0x73, 1, "DD", "D", 0)                                           \
    X(ineg, 0x74, 1, "I", "I", 0)                                            \
    X(lneg, 0x75, 1, "J", "J", 0)                                            \
    X(fneg, 0x76, 1, "F", "F", 0)                                            \
    X(dneg, 0x77, 1, "D", "D", 0)                                            \
    X(ishl, 0x78, 1, "II", "I", 0)                                           \
    X(lshl, 0x79, 1, "JI", "J", 0)                                           \
    X(ishr, 0x7a, 1, "II", "I", 0)                                           \
    X(lshr, 0x7b, 1, "JI", "J", 0)                                           \
    X(iushr, 0x7c, 1, "II", "I", 0)                                          \
    X(lushr, 0x7d, 1, "JI", "J", 0)                                          \
    X(iand, 0x7e, 1, "II", "I", 0)                                           \
    X(land, 0x7f, 1, "JJ", "J", 0)                                           \
    X(ior, 0x80, 1, "II", "I", 0)                                            \
    X(lor, 0x81, 1, "JJ", "J", 0)                                            \
    X(ixor, 0x82, 1, "II", "I", 0)                                           \
    X(lxor, 0x83, 1, "JJ", "J", 0)                                           \
    X(iinc, 0x84, 3, "", "", OPCODE_READS_LOCAL | OPCODE_WRITES_LOCAL)       \
    X(i2l, 0x85, 1, "I", "J", 0)                                             \
    X(i2f, 0x86, 1, "I", "F", 0)                                             \
    X(i2d, 0x87, 1, "I", "D", 0)                                             \
    X(l2i, 0x88, 1, "J", "I", 0)                                             \
    X(l2f, 0x89, 1, "J", "F", 0)                                             \
    X(l2d, 0x8a, 1, "J", "D", 0)                                             \
    X(f2i, 0x8b, 1, "F", "I", 0)                                             \
    X(f2l, 0x8c, 1, "F", "J", 0)                                             \
    X(f2d, 0x8d, 1, "F", "D", 0)                                             \
    X(d2i, 0x8e, 1, "D", "I", 0)                                             \
    X(d2l, 0x8f, 1, "D", "J", 0)                                             \
    X(d2f, 0x90, 1, "D", "F", 0)                                             \
    X(i2b, 0x91, 1, "I", "I", 0)                                             \
    X(i2c, 0x92, 1, "I", "I", 0)                                             \
    X(i2s, 0x93, 1, "I", "I", 0)                                             \
    X(lcmp, 0x94, 1, "JJ", "I", 0)                                           \
    X(fcmpl, 0x95, 1, "FF", "I", 0)                                          \
    X(fcmpg, 0x96, 1, "FF", "I", 0)                                          \
    X(dcmpl, 0x97, 1, "DD", "I", 0)                                          \
    X(dcmpg, 0x98, 1, "DD", "I", 0)                                          \
    X(ifeq, 0x99, 3, "I", "", OPCODE_BRANCHES)                               \
    X(ifne, 0x9a, 3, "I", "", OPCODE_BRANCHES)                               \
    X(iflt, 0x9b, 3, "I", "", OPCODE_BRANCHES)                               \
    X(ifge, 0x9c, 3, "I", "", OPCODE_BRANCHES)                               \
    X(ifgt, 0x9d, 3, "I", "", OPCODE_BRANCHES)                               \
    X(ifle, 0x9e, 3, "I", "", OPCODE_BRANCHES)                               \
    X(if_icmpeq, 0x9f, 3, "II", "", OPCODE_BRANCHES)                         \
    X(if_icmpne, 0xa0, 3, "II", "", OPCODE_BRANCHES)                         \
    X(if_icmplt, 0xa1, 3, "II", "", OPCODE_BRANCHES)                         \
    X(if_icmpge, 0xa2, 3, "II", "", OPCODE_BRANCHES)                         \
    X(if_icmpgt, 0xa3, 3, "II", "", OPCODE_BRANCHES)                         \
    X(if_icmple, 0xa4, 3, "II", "", OPCODE_BRANCHES)                         \
    X(if_acmpeq, 0xa5, 3, "AA", "", OPCODE_BRANCHES)                         \
    X(if_acmpne, 0xa6, 3, "AA", "", OPCODE_BRANCHES)                         \
    X(goto, 0xa7, 3, "", "", OPCODE_BRANCHES | OPCODE_ENDS_FLOW)             \
    X(jsr, 0xa8, 3, "?", "?", OPCODE_BRANCHES | OPCODE_ENDS_FLOW)            \
    X(ret, 0xa9, 2, "", "", OPCODE_READS_LOCAL | OPCODE_ENDS_FLOW)           \
    X(tableswitch, 0xaa, 0, "I", "", OPCODE_SWITCHES | OPCODE_ENDS_FLOW)     \
    X(lookupswitch, 0xab, 0, "I", "", OPCODE_SWITCHES | OPCODE_ENDS_FLOW)    \
    X(ireturn, 0xac, 1, "I", "", OPCODE_ENDS_FLOW)                           \
    X(lreturn, 0xad, 1, "J", "", OPCODE_ENDS_FLOW)                           \
    X(freturn, 0xae, 1, "F", "", OPCODE_ENDS_FLOW)                           \
    X(dreturn, 0xaf, 1, "D", "", OPCODE_ENDS_FLOW)                           \
    X(areturn, 0xb0, 1, "A", "", OPCODE_ENDS_FLOW)                           \
    X(return, 0xb1, 1, "", "", OPCODE_ENDS_FLOW)                             \
    X(getstatic, 0xb2, 3, "?", "?", OPCODE_THROWS)                           \
    X(putstatic, 0xb3, 3, "?", "?", OPCODE_THROWS)                           \
    X(getfield, 0xb4, 3, "?", "?", OPCODE_THROWS)                            \
    X(putfield, 0xb5, 3, "?", "?", OPCODE_THROWS)                            \
    X(invokevirtual, 0xb6, 3, "?", "?", OPCODE_THROWS)                       \
    X(invokespecial, 0xb7, 3, "?", "?", OPCODE_THROWS)                       \
    X(invokestatic, 0xb8, 3, "?", "?", OPCODE_THROWS)                        \
    X(invokeinterface, 0xb9, 5, "?", "?", OPCODE_THROWS)                     \
    X(invokedynamic, 0xba, 5, "?", "?", OPCODE_THROWS)                       \
    X(new, 0xbb, 3, "", "A", OPCODE_THROWS)                                  \
    X(newarray, 0xbc, 2, "I", "A", OPCODE_THROWS)                            \
    X(anewarray, 0xbd, 3, "I", "A", OPCODE_THROWS)                           \
    X(arraylength, 0xbe, 1, "A", "I", OPCODE_THROWS)                         \
    X(athrow, 0xbf, 1, "A", "", OPCODE_THROWS | OPCODE_ENDS_FLOW)            \
    X(checkcast, 0xc0, 3, "A", "A", OPCODE_THROWS)                           \
    X(instanceof, 0xc1, 3, "A", "I", OPCODE_THROWS)                          \
    X(monitorenter, 0xc2, 1, "A", "", OPCODE_THROWS)                         \
    X(monitorexit, 0xc3, 1, "A", "", OPCODE_THROWS)                          \
    X(wide, 0xc4, 0, "?", "?", 0)                                            \
    X(multianewarray, 0xc5, 4, "?", "?", OPCODE_THROWS)                      \
    X(ifnull, 0xc6, 3, "A", "", OPCODE_BRANCHES)                             \
    X(ifnonnull, 0xc7, 3, "A", "", OPCODE_BRANCHES)                          \
    X(goto_w, 0xc8, 5, "", "", OPCODE_BRANCHES | OPCODE_ENDS_FLOW)           \
    X(jsr_w, 0xc9, 5, "?", "?", OPCODE_BRANCHES | OPCODE_ENDS_FLOW)

#define AS_OPCODE(name, code, length, pops, pushes, flags) OP_##name = (code),
typedef enum { OPCODES(AS_OPCODE) OPCODE_COUNT } Opcode;
#undef AS_OPCODE

typedef struct {
    const char *name, *pops, *pushes;
    uint8_t length, flags;
} OpcodeInfo;

extern const OpcodeInfo opcode_info[OPCODE_COUNT];

// An instruction with its short and wide forms folded: iload_2 and wide iload both give OP_iload, ldc_w and
// ldc2_w give OP_ldc, goto_w gives OP_goto and jsr_w gives OP_jsr.
typedef struct {
    Opcode opcode;
    uint32_t bci, length;
    int32_t
        operand; // a local, a pool index, an immediate, newarray's type, a branch's target or a switch's default target
    int32_t
        extra; // iinc's increment, multianewarray's dimensions, invokeinterface's count or a switch's number of cases
} Instruction;

// For unchecked bytecode: 0 if the instruction is unknown, malformed or cut short by the end of the code.
uint32_t instruction_checked_length(const uint8_t *bytecode, uint32_t bci, uint32_t code_length);
Instruction instruction_decode(const uint8_t *bytecode, uint32_t bci);
static inline uint32_t instruction_length(const uint8_t *bytecode, uint32_t bci) {
    uint32_t length = opcode_info[bytecode[bci]].length;
    return length ? length : instruction_decode(bytecode, bci).length;
}

typedef struct {
    int32_t key;
    uint32_t target;
} SwitchCase;

SwitchCase instruction_switch_case(const uint8_t *bytecode, const Instruction *instruction, uint32_t number);

// Where a branch, jsr or switch can jump to. A switch's default comes last. Other instructions have no targets.
static inline uint32_t instruction_target_count(const Instruction *instruction) {
    uint32_t flags = opcode_info[instruction->opcode].flags;
    return flags & (OPCODE_BRANCHES | OPCODE_SWITCHES) ? (uint32_t)instruction->extra + 1 : 0;
}
static inline uint32_t instruction_target(const uint8_t *bytecode, const Instruction *instruction, uint32_t number) {
    return number == (uint32_t)instruction->extra ? (uint32_t)instruction->operand
                                                  : instruction_switch_case(bytecode, instruction, number).target;
}
