// target.h: how compiled code uses the x86-64 CPU. docs/compiled-code.md has the whole convention.
// Invariant: a register that holds an int or a reference has a zero upper half.
#pragma once

#include "code/stubs.h"
#include "jit/lir/lir.h"
#include "jit/x64/assembler.h"

// Never allocated. rax carries the Method at a call and any result at a return.
#define SCRATCH RAX
#define FLOAT_SCRATCH XMM15
#define THREAD_REGISTER R15
#define THREAD_MEMBER(member) at(THREAD_REGISTER, (int32_t)offsetof(Thread, member))
#define MEMBER(base, Type, member) at(base, (int32_t)offsetof(Type, member))

#define INTEGER_REGISTERS ((RegisterSet)0xffff & ~(1U << SCRATCH | 1U << RSP | 1U << THREAD_REGISTER))
#define FLOAT_REGISTERS ((RegisterSet)0xffff0000 & ~(1U << FLOAT_SCRATCH))
#define REGISTERS_KEPT_BY_C ((RegisterSet)(1U << RBX | 1U << RBP | 1U << R12 | 1U << R13 | 1U << R14))
_Static_assert((int)NO_REGISTER == (int)AT_HOME && (int)REGISTER_COUNT == (int)SAVED_REGISTER_WORDS,
               "one numbering of registers");

// The first page is never mapped.
enum { NULL_PAGE_SIZE = 4096 };

// By argument slot. The first six are those of C. r10, r11 and r14 are left for stubs. A float in slot N is in xmmN as
// well, and a float result in xmm0 as well as rax: compiled code reads the one, and stubs need to know only the other.
extern const Register argument_registers[REGISTER_ARGUMENT_SLOTS];

typedef struct {
    bool has_sse41, has_popcnt, has_lzcnt, has_bmi1, has_bmi2, has_avx2;
    bool has_fma, has_adx;
    bool has_avx512;                      // with byte and float operations, on a CPU that it doesn't slow down
    bool has_wide_carryless;              // on 64 bytes
    bool has_aes, has_carryless, has_sha; // each with SSE 4.2
} CpuFeatures;

const CpuFeatures *cpu_features(void);

// What compiled code calls or jumps to, besides those in `stubs`.
typedef struct {
    const void *stack_check_failed; // jumped to by a prologue
    const void *unwind;             // jumped to in place of a return, with the exception in the Thread
    const void *call_interface;     // called as a method's entry is, with an interface's Method
    const void *call_runtime;       // rax is the C function, whose arguments but the first are in place
    // These keep every register but rax, which holds the argument and the result of their SlowPath.
    const void *poll, *new_instance, *new_array, *monitor_enter, *monitor_exit;
    const void *heal, *log_store; // the concurrent collector's barriers, for a slot's address
    const void *subtype;          // after the display has said no, for two different classes
} TargetStubs;
extern TargetStubs target_stubs;

static inline Operand in_object(Register ref, int32_t offset) { return at_index(NO_REGISTER, ref, REF_SHIFT, offset); }
// The table lies in the low 2 GB.
static inline Operand in_low_table(const void *table, Register index, uint32_t log2_size) {
    return at_index(NO_REGISTER, index, log2_size, (int32_t)(uintptr_t)table);
}
static inline void load_class_index(Assembler *a, Register to, Register object) {
    asm_load(a, W32, to, in_object(object, 0));
    asm_shift_imm(a, X64_SHR, W32, to, HEADER_CLASS_SHIFT);
}
// Turns the hash of an interface's name, in `entry`, into the address of the entry that a search starts at.
static inline void load_itable_entry(Assembler *a, Register entry, Register cls) {
    _Static_assert(sizeof(ItableEntry) == 1 << 4, "the shift below");
    asm_op(a, X64_AND, W32, entry, MEMBER(cls, Class, itable_mask));
    asm_shift_imm(a, X64_SHL, W32, entry, 4);
    asm_op(a, X64_ADD, W64, entry, MEMBER(cls, Class, itable));
}

// Instruction.variant.
enum {
    VARIANT_PLAIN,
    VARIANT_IMMEDIATE_FIRST, // a test: compares the second operand with the first, an immediate
    VARIANT_BIT_TEST,        // a test of whether the two operands have a bit in common
    VARIANT_SCALED,          // an addition: first + second * 2^scale + offset
    VARIANT_UPDATE,          // a store: adds the first operand to what is in memory
    VARIANT_UNSIGNED_LOAD,   // any operation that the load of its operand can do by itself
    VARIANT_SIGNED_LOAD,
};

// Handles the signals that compiled code may raise.
void x64_faults_setup(void);

// Selects the instructions.
void x64_lower(Lir *lir);
// Where the next argument of a call goes. NO_REGISTER means Thread.arguments[cursor->slots - 1].
typedef struct {
    uint32_t slots, floats;
} ArgumentCursor;
Register x64_next_argument(const Node *call, uint32_t index, ArgumentCursor *cursor);
