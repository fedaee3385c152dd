// assembler.h: encodes x86-64 instructions into a buffer, with labels.
// Jumps to labels and padding take no room until asm_layout picks the shortest form of each, so the only way to learn
// an instruction's offset is to bind a label there.
#pragma once

#include "base/list.h"
#include "jit/x64/instructions.h"

// clang-format off
typedef enum {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM1, XMM7 = XMM0 + 7, XMM15 = XMM0 + 15,
    REGISTER_COUNT, NO_REGISTER = REGISTER_COUNT
} Register;

// Flipping the lowest bit negates a condition.
typedef enum {
    CC_OVERFLOW, CC_NO_OVERFLOW, CC_BELOW, CC_ABOVE_EQUAL, CC_EQUAL, CC_NOT_EQUAL, CC_BELOW_EQUAL, CC_ABOVE,
    CC_SIGN, CC_NO_SIGN, CC_PARITY, CC_NO_PARITY, CC_LESS, CC_GREATER_EQUAL, CC_LESS_EQUAL, CC_GREATER,
    CC_ALWAYS
} ConditionCode;
// clang-format on

static inline ConditionCode cc_negated(ConditionCode code) { return code ^ 1; }
static inline bool register_is_vector(Register reg) { return reg >= XMM0; }

// The log2 of an operand's size. Vector instructions whose opcode gives the size take W32.
typedef enum { W8, W16, W32, W64 } Width;

// Zero is "no label".
typedef struct {
    uint32_t id;
} Label;

typedef enum { OPERAND_REGISTER, OPERAND_MEMORY, OPERAND_LABEL, OPERAND_TABLE } OperandKind;
typedef struct {
    uint8_t kind;         // an OperandKind
    uint8_t base, index;  // each a Register
    uint8_t log2_scale;   // of the index
    int32_t displacement; // or the id of the label
} Operand;

static inline Operand in_register(Register reg) { return (Operand){OPERAND_REGISTER, reg, NO_REGISTER, 0, 0}; }
static inline Operand at_index(Register base, Register index, uint32_t log2_scale, int32_t displacement) {
    return (Operand){OPERAND_MEMORY, base, index, (uint8_t)log2_scale, displacement};
}
static inline Operand at(Register base, int32_t displacement) { return at_index(base, NO_REGISTER, 0, displacement); }
static inline Operand at_label(Label label) {
    return (Operand){OPERAND_LABEL, NO_REGISTER, NO_REGISTER, 0, (int32_t)label.id};
}
// In the table that asm_copy is given.
static inline Operand at_table(int32_t offset) { return (Operand){OPERAND_TABLE, NO_REGISTER, NO_REGISTER, 0, offset}; }
static inline bool operand_is(Operand operand, Register reg) {
    return operand.kind == OPERAND_REGISTER && operand.base == reg;
}
static inline bool operand_reads(Operand operand, Register reg) { return operand.base == reg || operand.index == reg; }
static inline bool fits_int8(int64_t value) { return value == (int8_t)value; }
static inline bool fits_int32(int64_t value) { return value == (int32_t)value; }

typedef struct AsmFixup AsmFixup;
typedef struct AsmPlace AsmPlace;
// Starts as {.arena = ...}.
typedef struct {
    Arena *arena;
    LIST_OF(uint8_t) bytes;
    LIST_OF(AsmFixup) fixups;
    LIST_OF(AsmPlace) labels;
} Assembler;

Label asm_label(Assembler *a);
void asm_bind(Assembler *a, Label label);
Label asm_here(Assembler *a);
// Pads with no-ops to a multiple of `alignment`, unless that takes more than `max_padding` bytes.
void asm_align(Assembler *a, uint32_t alignment, uint32_t max_padding);
void asm_data(Assembler *a, const void *data, uint32_t size);
// Four bytes: the distance from `base` to `target`.
void asm_label_distance(Assembler *a, Label target, Label base);

void asm_op(Assembler *a, X64Opcode opcode, Width width, Register reg, Operand operand);
void asm_op_imm8(Assembler *a, X64Opcode opcode, Register reg, Operand operand, uint8_t immediate);
void asm_unary(Assembler *a, X64Opcode opcode, Width width, Operand operand);
void asm_vex(Assembler *a, X64Opcode opcode, Width width, Register reg, Register extra, Operand operand);
// Any instruction with a VEX prefix, on 32 bytes if `is_wide`. An immediate follows by asm_data.
typedef struct {
    uint8_t prefix, map, opcode;
} VexOpcode;
void asm_vex_vector(Assembler *a, VexOpcode encoding, Width width, bool is_wide, Register reg, Register extra,
                    Operand operand);
// The same on 64 bytes, with an EVEX prefix and no mask. A memory operand has a base register.
void asm_evex_vector(Assembler *a, VexOpcode encoding, Width width, Register reg, Register extra, Operand operand);
// Ends code that used 32-byte registers.
void asm_clear_upper_lanes(Assembler *a);
// For ADD to CMP in the table.
void asm_op_imm(Assembler *a, X64Opcode opcode, Width width, Operand operand, int32_t immediate);
// The same, with the immediate always in the last four bytes.
void asm_op_imm32(Assembler *a, X64Opcode opcode, Operand operand, int32_t immediate);
// For ROL to SAR in the table.
void asm_shift_imm(Assembler *a, X64Opcode opcode, Width width, Register reg, uint32_t count);
void asm_test_imm(Assembler *a, Width width, Operand operand, int32_t immediate);
void asm_store_imm(Assembler *a, Width width, Operand operand, int32_t immediate);
void asm_multiply_imm(Assembler *a, Width width, Register reg, Operand operand, int32_t immediate);
// Takes the shortest form that leaves the flags alone.
void asm_move_imm(Assembler *a, Register reg, int64_t immediate);
// Between any two registers. Emits nothing if they are the same.
void asm_move(Assembler *a, Width width, Register to, Register from);
// These two take either kind of register. A narrow load extends with zeros.
void asm_load(Assembler *a, Width width, Register to, Operand from);
void asm_store(Assembler *a, Width width, Operand to, Register from);
void asm_set(Assembler *a, ConditionCode code, Register reg);
void asm_move_if(Assembler *a, ConditionCode code, Width width, Register reg, Operand operand);
void asm_swap_bytes(Assembler *a, Width width, Register reg);
// Extends the sign of rax into rdx.
void asm_extend_sign(Assembler *a, Width width);
void asm_push(Assembler *a, Register reg);
void asm_pop(Assembler *a, Register reg);
void asm_lock(Assembler *a);
void asm_pause(Assembler *a);
void asm_return(Assembler *a);
void asm_trap(Assembler *a);

void asm_jump_if(Assembler *a, ConditionCode code, Label target);
static inline void asm_jump(Assembler *a, Label target) { asm_jump_if(a, CC_ALWAYS, target); }
// The target lies within 2 GB of the finished code.
void asm_jump_outside_if(Assembler *a, ConditionCode code, const void *target);
void asm_call_outside(Assembler *a, const void *target);

typedef struct {
    uint32_t length;
    Register loaded; // the integer register that it does nothing but fill, or NO_REGISTER
} MemoryInstruction;
// Reads back an instruction that this assembler made with a memory operand, other than one of a vector loop's.
MemoryInstruction asm_decode_access(const uint8_t *instruction);

// Ends the code, and returns its size.
uint32_t asm_layout(Assembler *a);
// The rest are for after asm_layout.
uint32_t asm_offset_of(const Assembler *a, Label label);
// The words that hold the distance to an outside target or to the table.
void asm_visit_outside_words(const Assembler *a, void (*visit)(uint32_t offset, bool is_in_table, void *context),
                             void *context);
// Writes to `destination` the code that is to run at `address`, a multiple of every alignment asked for.
void asm_copy(const Assembler *a, uint8_t *destination, const uint8_t *address, const void *table);
