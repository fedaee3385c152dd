// foreign.h: the calls of the foreign function API on x86-64, in both directions. The library has already split every
// argument into words, and given each its register or stack slot.
#pragma once

#include "runtime/native.h"
#include <ffi.h>

// Where a word can be, as an index into one array.
enum {
    PLACE_TARGET,         // the address to call
    PLACE_RESULTS,        // the address of the buffer for a result of two registers
    PLACE_CAPTURED_STATE, // the address that errno is stored at
    PLACE_IGNORED,
    PLACE_FLOATS,
    PLACE_INTEGERS = PLACE_FLOATS + 8,
    PLACE_STACK = PLACE_INTEGERS + 6,
    PLACE_LIMIT = PLACE_STACK + MAX_ARGUMENT_SLOTS,
    PLACE_OFFSET, // not a place: the word is added to the one before, which is the address of a heap object or 0
};

typedef struct {
    uint16_t place;
    uint8_t type; // a BasicType
} Move;

// A plan is one block on the C heap. The caller fills in the first part, and has a downcall's prepared.
typedef struct {
    uint8_t result_type; // a BasicType; void if the result is in a buffer
    uint8_t result_count;
    bool result_is_float[2];
    bool captures_errno, stays_running;
    uint32_t move_count;
    Move *moves;

    bool is_direct;
    bool is_plain;        // the target, then integers for the registers in their order, and an integer result or none
    uint32_t float_count; // the floats that `signature` starts with. The integers and the stack follow
    ffi_cif signature;
    ffi_type result, *result_members[3], **parameters;
} ForeignPlan;

ForeignPlan *foreign_plan_new(uint32_t move_count);
void foreign_plan_prepare(ForeignPlan *plan);

// t->arguments has a word for each move.
Value foreign_call(Thread *t, const ForeignPlan *plan);

// A C function that calls the method handle, on any thread. It takes over the plan. NULL if there is no memory.
const void *foreign_upcall_new(ForeignPlan *plan, const Object *method_handle);
// False if the address is not that of an upcall.
bool foreign_upcall_free(const void *function);
