// binding.h: what a native method is bound to. A binding lies in its class's metaspace, and only `function` changes.
#pragma once

#include "jni/direct_call.h"
#include "runtime/native.h"
#include <ffi.h>

static inline bool type_is_floating(BasicType type) { return type == TYPE_FLOAT || type == TYPE_DOUBLE; }

// Where an argument lies among the slots, and which of a call's words it becomes.
typedef struct {
    uint8_t slot;  // the second of a long's or double's
    uint8_t type;  // a BasicType
    uint16_t word; // in a direct call, the floats follow DIRECT_INTEGERS others
} NativeArgument;

typedef struct NativeBinding {
    Builtin *builtin;
    void *function;     // NULL until it is found or registered
    ffi_cif *call_plan; // NULL if the call is direct
    uint32_t count;     // of the Java arguments, with any receiver
    NativeArgument arguments[];
} NativeBinding;

// On failure, appends one clear message.
bool binding_open_java_library(Buffer *error);
// Finds the built-in, or the function by its name. NULL if it throws.
NativeBinding *binding_resolve(Thread *t, Method *method);
// With NULL, the next call searches by name again.
void binding_register(Method *method, void *function);

// Has the library searched for native methods that no class loader's library has. It is never closed.
void binding_add_agent_library(void *library);
// In the order in which they were added; NULL after the last.
void *binding_agent_library(uint32_t number);

// If set: the name that a native method had before agents gave it a prefix and a wrapper, or NO_TEXT.
extern Text (*binding_unwrapped_name)(const Method *method);
