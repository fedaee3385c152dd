// native.h: calling native methods, both JNI functions and the VM's built-in ones.
#pragma once

#include "threads/handles.h"

// A native method's arguments, where they lie as roots. Slot 0 is the receiver, if there is one.
// A long or double takes two slots, and is named by the first.
typedef struct {
    Value *first;
} Arguments;

static inline int32_t argument_int(Arguments arguments, int slot) { return arguments.first[-slot].i; }
static inline float argument_float(Arguments arguments, int slot) { return arguments.first[-slot].f; }
static inline int64_t argument_long(Arguments arguments, int slot) { return arguments.first[-slot - 1].j; }
static inline double argument_double(Arguments arguments, int slot) { return arguments.first[-slot - 1].d; }
static inline Handle argument_handle(Arguments arguments, int slot) { return (Handle){&arguments.first[-slot].ref}; }
static inline Object *argument_object(Arguments arguments, int slot) { return value_object(arguments.first[-slot]); }

// A native that skips JNI: it runs RUNNING, inside a handle scope. False means that an exception is pending.
// The result starts as zero.
typedef bool Builtin(Thread *t, Arguments arguments, Value *result);

// Binds the method if need be, and calls it. t->top is the method's frame, and the caller has taken any lock.
// Defined by jni/.
MUST_CHECK bool native_call(Thread *t, Method *method, Arguments arguments, Value *result);
// The built-in for a native method of the boot loader, or NULL. It wins over RegisterNatives. Defined by jdk/.
Builtin *builtin_find(const Method *method);
