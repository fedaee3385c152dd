// profile.h: the interpreter's form of a method, and the profile that it collects there.
// Method.code has one unit for each byte of bytecode, so a unit's index is a bci. An instruction with a profile has the
// number of its cell in its third unit; cells lie below the code. Counts are racy and only ever guide decisions.
// The functions here need method->code, and a bci that holds an instruction of the named kind.
#pragma once

#include "model/class.h"

union CodeUnit {
    struct {
        uint8_t operation; // the interpreter's own
        uint8_t traps;     // TRAP_THREW, and bits of the JIT's choosing
    };
    uint16_t operand;
    int16_t signed_operand;
};

enum { TRAP_THREW = 1 << 0 }; // the interpreter has seen an exception at this instruction

typedef enum {
    PROFILE_OWN,
    PROFILE_BORROWED, // from the run that made the base archive
    PROFILE_ADAPTED,  // likewise, but it has made room for a class that this program brought
} ProfileOrigin;

// The first two classes seen. A class may have been unloaded since, and its index reused.
typedef struct {
    uint32_t class_indexes[2]; // 0 where unused
    uint16_t counts[2];        // with `others`, halved when one is about to overflow
    uint16_t others;
    bool saw_null;
    uint8_t origin; // a ProfileOrigin
} TypeProfile;

// Conditional branches. goto has no cell.
typedef struct {
    uint32_t taken, not_taken;
} BranchProfile;

// How an invokedynamic, or a call of MethodHandle.invoke and its like, was linked.
typedef struct {
    Method *target;    // static; takes the site's arguments (receiver too) and then the appendix. NULL after a failure
    uint32_t constant; // the appendix, or the error, among the caller's class constants; 0 for no appendix
} LinkedCall;

// Every invoke. invokevirtual and invokeinterface have a TypeProfile of the receiver after it.
typedef struct {
    MetaPointer target; // the resolved Method (for invokespecial, the selected one) or the LinkedCall; 0 before that
    uint32_t count;
} CallProfile;

typedef uint64_t ProfileCell;
static inline void *profile_cell(const CodeUnit *code, const CodeUnit *instruction) {
    return (ProfileCell *)code - instruction[2].operand;
}

static inline BranchProfile *profile_branch(const Method *method, uint32_t bci) {
    return profile_cell(method->code, method->code + bci);
}
static inline CallProfile *profile_call(const Method *method, uint32_t bci) {
    return profile_cell(method->code, method->code + bci);
}
static inline TypeProfile *profile_receivers(const Method *method, uint32_t bci) {
    return (TypeProfile *)(profile_call(method, bci) + 1);
}
// checkcast and instanceof.
static inline TypeProfile *profile_cast(const Method *method, uint32_t bci) {
    return profile_cell(method->code, method->code + bci);
}

// A switch's cell. The cases are in the bytecode's order.
typedef struct {
    int32_t key;
    int32_t distance; // from the switch to the target
    uint32_t count;
} SwitchTarget;
typedef struct {
    uint32_t case_count;
    SwitchTarget otherwise, cases[];
} SwitchProfile;
static inline SwitchProfile *profile_switch_at(const CodeUnit *instruction) {
    return meta_address((MetaPointer){(uint32_t)instruction[1].operand << 16 | instruction[2].operand});
}
static inline SwitchProfile *profile_switch(const Method *method, uint32_t bci) {
    return profile_switch_at(method->code + bci);
}

static inline uint8_t profile_traps(const Method *method, uint32_t bci) {
    return LOAD_RELAXED(method->code[bci].traps);
}
static inline void profile_add_traps(const Method *method, uint32_t bci, uint8_t traps) {
    __atomic_fetch_or(&method->code[bci].traps, traps, __ATOMIC_RELAXED);
}

// Makes method->code, with an empty profile, if it isn't there yet. The holder is linked. Never polls. Defined by
// interp/.
void method_prepare(Method *method);
