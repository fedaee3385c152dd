// instructions.h: the x86-64 instructions that have a ModRM byte, as one table.
#pragma once

// What the two operand fields of an instruction hold, and in which order the manual writes them.
typedef enum {
    FORM_R_M,       // register, register or memory
    FORM_R_ADDRESS, // register, memory only
    FORM_R_M8,      // register, byte register or memory
    FORM_R_M16,
    FORM_R_M32,
    FORM_M_R,  // register or memory, register
    FORM_M_R8, // both of byte size
    FORM_M,    // one operand; the register field extends the opcode
    FORM_M8,
    FORM_X_XM, // vector register, vector register or memory
    FORM_XM_X,
    FORM_X_M,
    FORM_M_X,
    FORM_R_XM,
    FORM_VEX_R_M_R, // three operands, the last in the VEX prefix
} InstructionForm;

// An instruction on doubles comes right after its twin on floats.
#define X64_INSTRUCTIONS(X) /* name, mnemonic, form, prefix, opcode map, opcode, extension */ \
    X(ADD, "add", R_M, 0, 0, 0x03, 0)                                                         \
    X(OR, "or", R_M, 0, 0, 0x0b, 1)                                                           \
    X(AND, "and", R_M, 0, 0, 0x23, 4)                                                         \
    X(SUB, "sub", R_M, 0, 0, 0x2b, 5)                                                         \
    X(XOR, "xor", R_M, 0, 0, 0x33, 6)                                                         \
    X(CMP, "cmp", R_M, 0, 0, 0x3b, 7)                                                         \
    X(ADD_TO, "add", M_R, 0, 0, 0x01, 0)                                                      \
    X(TEST, "test", M_R, 0, 0, 0x85, 0)                                                       \
    X(LOAD, "mov", R_M, 0, 0, 0x8b, 0)                                                        \
    X(STORE, "mov", M_R, 0, 0, 0x89, 0)                                                       \
    X(STORE8, "mov", M_R8, 0, 0, 0x88, 0)                                                     \
    X(LEA, "lea", R_ADDRESS, 0, 0, 0x8d, 0)                                                   \
    X(MOVZX8, "movzx", R_M8, 0, 1, 0xb6, 0)                                                   \
    X(MOVZX16, "movzx", R_M16, 0, 1, 0xb7, 0)                                                 \
    X(MOVSX8, "movsx", R_M8, 0, 1, 0xbe, 0)                                                   \
    X(MOVSX16, "movsx", R_M16, 0, 1, 0xbf, 0)                                                 \
    X(MOVSXD, "movsxd", R_M32, 0, 0, 0x63, 0)                                                 \
    X(IMUL, "imul", R_M, 0, 1, 0xaf, 0)                                                       \
    X(XCHG, "xchg", M_R, 0, 0, 0x87, 0)                                                       \
    X(XADD, "xadd", M_R, 0, 1, 0xc1, 0)                                                       \
    X(CMPXCHG, "cmpxchg", M_R, 0, 1, 0xb1, 0)                                                 \
    X(POPCNT, "popcnt", R_M, 0xf3, 1, 0xb8, 0)                                                \
    X(TZCNT, "tzcnt", R_M, 0xf3, 1, 0xbc, 0)                                                  \
    X(LZCNT, "lzcnt", R_M, 0xf3, 1, 0xbd, 0)                                                  \
    X(NOT, "not", M, 0, 0, 0xf7, 2)                                                           \
    X(NEG, "neg", M, 0, 0, 0xf7, 3)                                                           \
    X(IMUL_WIDE, "imul", M, 0, 0, 0xf7, 5)                                                    \
    X(IDIV, "idiv", M, 0, 0, 0xf7, 7)                                                         \
    X(ROL, "rol", M, 0, 0, 0xd3, 0)                                                           \
    X(SHL, "shl", M, 0, 0, 0xd3, 4)                                                           \
    X(SHR, "shr", M, 0, 0, 0xd3, 5)                                                           \
    X(SAR, "sar", M, 0, 0, 0xd3, 7)                                                           \
    X(CALL, "call", M, 0, 0, 0xff, 2)                                                         \
    X(JMP, "jmp", M, 0, 0, 0xff, 4)                                                           \
    X(PUSH, "push", M, 0, 0, 0xff, 6)                                                         \
    X(SHLX, "shlx", VEX_R_M_R, 0x66, 2, 0xf7, 0)                                              \
    X(SHRX, "shrx", VEX_R_M_R, 0xf2, 2, 0xf7, 0)                                              \
    X(SARX, "sarx", VEX_R_M_R, 0xf3, 2, 0xf7, 0)                                              \
    X(MOVSS, "movss", X_XM, 0xf3, 1, 0x10, 0)                                                 \
    X(MOVSD, "movsd", X_XM, 0xf2, 1, 0x10, 0)                                                 \
    X(MOVSS_TO, "movss", XM_X, 0xf3, 1, 0x11, 0)                                              \
    X(MOVSD_TO, "movsd", XM_X, 0xf2, 1, 0x11, 0)                                              \
    X(MOVAPS, "movaps", X_XM, 0, 1, 0x28, 0)                                                  \
    X(MOVUPS, "movups", X_XM, 0, 1, 0x10, 0)                                                  \
    X(MOVUPS_TO, "movups", XM_X, 0, 1, 0x11, 0)                                               \
    X(MOVD, "mov", X_M, 0x66, 1, 0x6e, 0)                                                     \
    X(MOVD_TO, "mov", M_X, 0x66, 1, 0x7e, 0)                                                  \
    X(ANDPS, "andps", X_XM, 0, 1, 0x54, 0)                                                    \
    X(ORPS, "orps", X_XM, 0, 1, 0x56, 0)                                                      \
    X(MINSS, "minss", X_XM, 0xf3, 1, 0x5d, 0)                                                 \
    X(MINSD, "minsd", X_XM, 0xf2, 1, 0x5d, 0)                                                 \
    X(MAXSS, "maxss", X_XM, 0xf3, 1, 0x5f, 0)                                                 \
    X(MAXSD, "maxsd", X_XM, 0xf2, 1, 0x5f, 0)                                                 \
    X(XORPS, "xorps", X_XM, 0, 1, 0x57, 0)                                                    \
    X(SQRTSS, "sqrtss", X_XM, 0xf3, 1, 0x51, 0)                                               \
    X(SQRTSD, "sqrtsd", X_XM, 0xf2, 1, 0x51, 0)                                               \
    X(ADDSS, "addss", X_XM, 0xf3, 1, 0x58, 0)                                                 \
    X(ADDSD, "addsd", X_XM, 0xf2, 1, 0x58, 0)                                                 \
    X(MULSS, "mulss", X_XM, 0xf3, 1, 0x59, 0)                                                 \
    X(MULSD, "mulsd", X_XM, 0xf2, 1, 0x59, 0)                                                 \
    X(SUBSS, "subss", X_XM, 0xf3, 1, 0x5c, 0)                                                 \
    X(SUBSD, "subsd", X_XM, 0xf2, 1, 0x5c, 0)                                                 \
    X(DIVSS, "divss", X_XM, 0xf3, 1, 0x5e, 0)                                                 \
    X(DIVSD, "divsd", X_XM, 0xf2, 1, 0x5e, 0)                                                 \
    X(UCOMISS, "ucomiss", X_XM, 0, 1, 0x2e, 0)                                                \
    X(UCOMISD, "ucomisd", X_XM, 0x66, 1, 0x2e, 0)                                             \
    X(CVTSS2SD, "cvtss2sd", X_XM, 0xf3, 1, 0x5a, 0)                                           \
    X(CVTSD2SS, "cvtsd2ss", X_XM, 0xf2, 1, 0x5a, 0)                                           \
    X(CVTSI2SS, "cvtsi2ss", X_M, 0xf3, 1, 0x2a, 0)                                            \
    X(CVTSI2SD, "cvtsi2sd", X_M, 0xf2, 1, 0x2a, 0)                                            \
    X(CVTTSS2SI, "cvttss2si", R_XM, 0xf3, 1, 0x2c, 0)                                         \
    X(CVTTSD2SI, "cvttsd2si", R_XM, 0xf2, 1, 0x2c, 0)                                         \
    X(ROUNDSS, "roundss", X_XM, 0x66, 3, 0x0a, 0)                                             \
    X(ROUNDSD, "roundsd", X_XM, 0x66, 3, 0x0b, 0)

#define AS_X64_OPCODE(name, ...) X64_##name,
typedef enum { X64_INSTRUCTIONS(AS_X64_OPCODE) X64_OPCODE_COUNT } X64Opcode;
#undef AS_X64_OPCODE
