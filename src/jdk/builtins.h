// builtins.h: the natives that the VM binds itself. Each file of them has one table, which ends with an empty row.
#pragma once

#include "runtime/native.h"
#include "runtime/throw.h"

typedef struct {
    const char *class_name, *name;
    const char *descriptor; // NULL matches any
    Builtin *function;
} BuiltinEntry;

#define BUILTIN(name) static bool name(UNUSED Thread *t, UNUSED Arguments arguments, UNUSED Value *result)

// Ends a built-in with what a call returned, where NULL is null unless an exception is pending.
static inline bool builtin_return(const Thread *t, const Object *object, Value *result) {
    *result = object_value(object);
    return !exception_is_pending(t);
}

#define BUILTIN_TABLES(X)      \
    X(object_builtins)         \
    X(math_builtins)           \
    X(class_builtins)          \
    X(reference_builtins)      \
    X(thread_builtins)         \
    X(continuation_builtins)   \
    X(foreign_builtins)        \
    X(virtual_thread_builtins) \
    X(stack_walker_builtins)   \
    X(unsafe_builtins)         \
    X(perf_builtins)           \
    X(invoke_builtins)         \
    X(stack_builtins)

#define AS_DECLARATION(table) extern const BuiltinEntry table[];
BUILTIN_TABLES(AS_DECLARATION)
#undef AS_DECLARATION
