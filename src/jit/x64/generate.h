// generate.h: what the files that turn allocated instructions into machine code share.
// Each instruction may use SCRATCH, FLOAT_SCRATCH and the flags as it likes; none of them lives from one to the next.
#pragma once

#include "jit/lir/describe.h"
#include "jit/x64/target.h"

typedef struct Emitter Emitter;

// Code that goes after all the blocks. It is entered at `entry`.
typedef struct Detour Detour;
typedef void DetourEmitter(Emitter *e, const Detour *detour);
struct Detour {
    DetourEmitter *emit;
    const Instruction *instruction;
    Label entry, back;
    union {
        Label other;
        Site site;
        struct {
            uint32_t first, count;
        } cases;
    };
};

typedef struct {
    Label label;
    uint32_t bias;
    Label landing_pad;
    Site site;
    const Instruction *instruction;
} PendingSite;

typedef struct {
    Label label;
    int32_t distance; // from the label to the word
    RelocationKind kind;
} PendingRelocation;

typedef struct {
    uint64_t bits;
    bool is_function;
    Label label;
} PoolEntry;

struct Emitter {
    Assembler *a;
    Lir *lir;
    Describer describer;
    bool has_atomics; // a sign that several threads run the code
    Label next_block; // where falling through leads
    LIST_OF(Detour) detours;
    LIST_OF(PendingSite) sites;
    LIST_OF(PendingRelocation) relocations;
    LIST_OF(PoolEntry) pool;
};

typedef void InstructionEmitter(Emitter *e, const Instruction *instruction);

static inline Width width_of(const Node *node) {
    return node->type == VALUE_I64 || node->type == VALUE_F64 ? W64 : W32;
}
static inline Register result_of(const Instruction *instruction) { return instruction->result->defined_in; }
static inline Register register_of(const Instruction *instruction, uint32_t role) {
    return instruction->uses[role].reg;
}
static inline Operand slot_operand(uint32_t slot) { return at(RSP, (int32_t)(slot * sizeof(Value))); }
static inline Operand thread_argument(uint32_t slot) {
    return at(THREAD_REGISTER, (int32_t)(offsetof(Thread, arguments) + slot * sizeof(Value)));
}
static inline Label block_label(const Emitter *e, const Block *block) {
    return (Label){lir_destination(e->lir, block)->label};
}

// operands.c
bool use_is_immediate(const Use *use, int32_t *immediate);
// A register, a slot, or a constant in memory.
Operand x64_operand(Emitter *e, const Use *use);
Operand x64_pool_operand(Emitter *e, uint64_t bits);
Operand x64_function_operand(Emitter *e, void (*function)(void));
// The instruction's memory access, which may take an instruction that writes `scratch`.
Operand x64_address(Emitter *e, const Instruction *instruction, Register scratch);
// USE_SECOND, or else the memory access.
Operand x64_second_operand(Emitter *e, const Instruction *instruction);
// Call it just before the machine instruction that makes the memory access, if there is one.
void x64_before_access(Emitter *e, const Instruction *instruction);
// `from` is a register or AT_HOME. Leaves the flags alone.
void x64_load_value(Emitter *e, Register to, const LirValue *value, uint32_t from);
static inline void x64_load_use(Emitter *e, Register to, const Use *use) {
    x64_load_value(e, to, use->value, use->reg);
}
// The same, but it may change the flags.
void x64_load_value_briefly(Emitter *e, Register to, const LirValue *value, uint32_t from);
// Notes the word that starts `distance` bytes from here.
void x64_relocation_at(Emitter *e, RelocationKind kind, int32_t distance);
static inline void x64_relocation(Emitter *e, RelocationKind kind) {
    x64_relocation_at(e, kind, -(int32_t)sizeof(uint32_t));
}
// From one of the tables that a class index leads to. Their entries fit 32 bits.
void x64_load_class_row(Emitter *e, Register to, const void *table, Register index, uint32_t log2_size);
void x64_load_metadata(Emitter *e, Register to, const void *metadata, RelocationKind kind);
// Compares with an IR_CLASS or IR_CLASS_INDEX.
void x64_compare_metadata(Emitter *e, Operand operand, const Node *constant);

// moves.c
typedef struct {
    const LirValue *value;
    uint32_t from, to; // a Register, or PLACE_SLOT plus a slot. `from` is AT_HOME for a constant
} Copy;
enum { PLACE_SLOT = AT_HOME + 1 };
static inline uint32_t place_of(const LirValue *value, uint32_t reg) {
    return reg != AT_HOME || value->is_constant ? reg : PLACE_SLOT + value->slot;
}
// Makes all the copies as if at once.
void x64_parallel_copy(Emitter *e, Copy *copies, uint32_t count);

// generate.c
// The caller binds `back`, if it needs it. The pointer is good until the next detour.
Detour *x64_detour(Emitter *e, const Instruction *instruction, DetourEmitter *emit);
// Describes the return address that the code has just reached.
PendingSite *x64_site(Emitter *e, const Instruction *instruction, Site site);
void x64_goto(Emitter *e, Label target);
void x64_leave_frame(Emitter *e);
// Returns the size of the code; the description is then complete.
uint32_t x64_generate(Emitter *e);

// arithmetic.c
InstructionEmitter x64_binary, x64_divide, x64_multiply_high, x64_shift, x64_negate, x64_absolute, x64_float_function,
    x64_extreme, x64_fused_multiply_add, x64_bit_function, x64_convert, x64_narrow, x64_bit_cast, x64_three_way_compare;
// control.c
InstructionEmitter x64_if, x64_guard, x64_select, x64_switch, x64_deoptimize;
// memory.c
InstructionEmitter x64_global, x64_address_of, x64_load, x64_store, x64_atomic, x64_fence, x64_class_lookup, x64_new,
    x64_monitor_enter, x64_monitor_exit, x64_poll;
// vector_loop.c. The inputs are in place, and any result is left where a call leaves its own.
void x64_vector_loop(Assembler *a, const Node *node);
// calls.c
InstructionEmitter x64_call, x64_parameter, x64_loop_local, x64_catch, x64_return, x64_unwind;
