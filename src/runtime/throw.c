#include "runtime/throw.h"

#include "base/log.h"
#include "code/frame.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "model/library.h"
#include "os/on_error.h"
#include "runtime/backtrace.h"
#include "runtime/call.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include <stdio.h>

// Making an exception may load a class, which may throw in turn. Deeper than this, the library itself is broken.
enum { MAX_THROW_DEPTH = 32 };

static Class *classes[THROWABLE_COUNT];
// For when the heap is full. The first few errors each tell where they were thrown, and the rest are one that doesn't.
static Handle spare_out_of_memory, traced_out_of_memory[4];
// For the checks that fail in compiled code: an exception as its constructor leaves it, but with no message or trace.
static Handle models[THROWABLE_COUNT];

Class *throwable_class(Thread *t, ThrowableKind kind) {
#define AS_NAME(id, name) name,
    static const char *const names[] = {THROWABLES(AS_NAME)};
#undef AS_NAME
    Class *cls = LOAD_ACQUIRE(classes[kind]);
    if (!cls && (cls = class_load(t, &boot_loader, text_of(names[kind]))))
        STORE_RELEASE(classes[kind], cls);
    return cls;
}

static Object *construct(Thread *t, Class *cls, Text message, Handle cause) {
    Handle text = handle_new(t, message.chars ? string_new(t, message) : NULL);
    TRY_OR_NULL(!exception_is_pending(t));
    bool takes_cause =
        deref(cause) && !message.chars && class_declared_method(cls, TEXT("<init>"), TEXT("(Ljava/lang/Throwable;)V"));
    if (takes_cause)
        return call_new(t, cls, "(Ljava/lang/Throwable;)V", cause);
    Object *exception = message.chars ? call_new(t, cls, "(Ljava/lang/String;)V", text) : call_new(t, cls, "()V");
    if (exception && deref(cause))
        heap_store(exception, offsets.throwable_cause, deref(cause));
    return exception;
}

bool throw_class(Thread *t, Class *cls, Text message, Handle cause) {
    if (!library.is_complete || t->throw_depth == MAX_THROW_DEPTH)
        FATAL("cannot throw %s: %.*s", cls->name->chars, TEXT_ARGS(message));
    LOG(LOG_EXCEPTIONS, "Exception <a '%s': %.*s>", cls->name->chars, TEXT_ARGS(message));
    HANDLE_SCOPE(t);
    exception_take(t);
    t->throw_depth++;
    Object *exception = construct(t, cls, message, cause);
    t->throw_depth--;
    return exception && throw_object(t, exception);
}

static bool throw_kind(Thread *t, ThrowableKind kind, Text message, Object *cause) {
    if (!library.is_complete)
        FATAL("the class library is damaged: %.*s", TEXT_ARGS(message.chars ? message : TEXT("it throws")));
    HANDLE_SCOPE(t);
    Handle held = handle_new(t, cause);
    exception_take(t);
    Class *cls = throwable_class(t, kind);
    return cls && throw_class(t, cls, message, held);
}

bool throw_new(Thread *t, ThrowableKind kind, const char *format, ...) {
    BUFFER(message);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    return throw_kind(t, kind, buffer_text(&message), NULL);
}

bool throw_plain(Thread *t, ThrowableKind kind) { return throw_kind(t, kind, NO_TEXT, NULL); }
bool throw_wrapping(Thread *t, ThrowableKind kind, Text message) {
    return throw_kind(t, kind, message, exception_take(t));
}

static bool make_model(Thread *t, ThrowableKind kind) {
    Class *cls = throwable_class(t, kind);
    Object *model = cls ? call_new(t, cls, "()V") : NULL;
    TRY(model);
    heap_store(model, offsets.throwable_backtrace, NULL);
    Handle made = global_handle_new(GLOBAL_STRONG, model), none = {0};
    if (!__atomic_compare_exchange(&models[kind], &none, &made, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        global_handle_free(made);
    return true;
}

// The log, and an agent that has redefined a class, may want to see each constructor run.
static bool may_copy_model(const Thread *t, const Class *cls) {
    TRY(cls && t->top && frame_kind(t->top) == FRAME_COMPILED && !log_enabled[LOG_EXCEPTIONS]);
    while (cls && !cls->redefinition)
        cls = cls->super;
    return !cls;
}

// A check in compiled code may fail very often. Copying saves running the constructors, and walking their frames.
static bool throw_failed_check(Thread *t, ThrowableKind kind, Text message) {
    Class *cls = LOAD_ACQUIRE(classes[kind]);
    if (!may_copy_model(t, cls))
        return throw_kind(t, kind, message, NULL);
    HANDLE_SCOPE(t);
    exception_take(t);
    TRY(LOAD_ACQUIRE(models[kind].slot) || make_model(t, kind));
    Handle text = handle_new(t, message.chars ? string_new(t, message) : NULL);
    Object *copy = exception_is_pending(t) ? NULL : object_new(t, cls);
    TRY(copy);
    heap_copy_contents(deref(models[kind]), copy);
    heap_store(copy, offsets.throwable_cause, copy); // stands for "not set"
    heap_store(copy, offsets.throwable_message, deref(text));
    OBJECT_FIELD(int32_t, copy, offsets.throwable_depth) = 0;
    Handle exception = handle_new(t, copy);
    if (!backtrace_fill(t, exception))
        exception_take(t);
    return throw_object(t, deref(exception));
}

bool throw_null_pointer(Thread *t) { return throw_failed_check(t, NULL_POINTER_EXCEPTION, NO_TEXT); }
bool throw_division_by_zero(Thread *t) { return throw_failed_check(t, ARITHMETIC_EXCEPTION, TEXT("/ by zero")); }
bool throw_array_store(Thread *t, const Class *stored) {
    return throw_failed_check(t, ARRAY_STORE_EXCEPTION, text_of(CLASS_NAME(stored)));
}

bool throw_array_index(Thread *t, int32_t index, int32_t length) {
    char message[64];
    (void)snprintf(message, sizeof message, "Index %d out of bounds for length %d", index, length);
    return throw_failed_check(t, ARRAY_INDEX_EXCEPTION, text_of(message));
}

bool throw_class_cast(Thread *t, const Class *from, const Class *to) {
    BUFFER(message);
    buffer_append(&message, TEXT("class "));
    class_append_name(&message, from);
    buffer_append(&message, TEXT(" cannot be cast to class "));
    class_append_name(&message, to);
    buffer_append(&message, TEXT(" ("));
    modules_describe_pair(&message, from, to);
    buffer_append_char(&message, ')');
    return throw_failed_check(t, CLASS_CAST_EXCEPTION, buffer_text(&message));
}

// Runs no constructor, since there may be no stack to run it on.
static Object *make_error(Thread *t, ThrowableKind kind, const char *message, bool has_trace) {
    HANDLE_SCOPE(t);
    exception_take(t);
    Handle error = handle_new(t, object_new(t, classes[kind]));
    TRY_OR_NULL(deref(error));
    if (message) {
        Object *text = string_new(t, text_of(message));
        TRY_OR_NULL(text);
        heap_store(deref(error), offsets.throwable_message, text);
    }
    if (has_trace && !backtrace_fill(t, error))
        exception_take(t);
    return deref(error);
}

bool throw_stack_overflow(Thread *t) {
    if (!classes[STACK_OVERFLOW_ERROR])
        FATAL("the stack is too small to start the VM");
    Object *error = make_error(t, STACK_OVERFLOW_ERROR, NULL, true);
    return error && throw_object(t, error);
}

void (*_Atomic out_of_memory_action)(Thread *t, const char *what);

static Object *take_spare_error(const Thread *t) {
    static atomic_size_t taken;
    size_t number = taken++;
    if (number >= COUNT_OF(traced_out_of_memory))
        return deref(spare_out_of_memory);
    Object *error = deref(traced_out_of_memory[number]);
    global_handle_free(traced_out_of_memory[number]);
    backtrace_fill_reserved(t, error);
    return error;
}

bool throw_out_of_memory(Thread *t, const char *what) {
    static _Thread_local bool is_making_one;
    if (!spare_out_of_memory.slot)
        FATAL("the heap is too small to start the VM");
    void (*action)(Thread *, const char *) = atomic_exchange(&out_of_memory_action, NULL);
    if (action)
        action(t, what);
    on_error_out_of_memory(what);
    Object *error = NULL;
    // Each allocation that fails costs a full collection, so a new error is tried only where there is room for it.
    if (!is_making_one && heap_max_bytes() - heap_used_bytes() > MB) {
        is_making_one = true;
        error = make_error(t, OUT_OF_MEMORY_ERROR, what, true);
        is_making_one = false;
    }
    return throw_object(t, error ? error : is_making_one ? deref(spare_out_of_memory) : take_spare_error(t));
}

bool throw_setup(Thread *t) {
    static const ThrowableKind needed[] = {OUT_OF_MEMORY_ERROR, STACK_OVERFLOW_ERROR};
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        Class *cls = throwable_class(t, needed[i]);
        TRY(cls && class_initialize(t, cls));
    }
    for (Handle *error = traced_out_of_memory; error < traced_out_of_memory + COUNT_OF(traced_out_of_memory); error++) {
        *error = global_handle_new(GLOBAL_STRONG, make_error(t, OUT_OF_MEMORY_ERROR, "Java heap space", false));
        TRY(deref(*error) && backtrace_reserve(t, *error));
    }
    Object *spare = make_error(t, OUT_OF_MEMORY_ERROR, "Java heap space", false);
    TRY(spare);
    spare_out_of_memory = global_handle_new(GLOBAL_STRONG, spare);
    return true;
}

static const char *keep(NameText *text, const Buffer *buffer) {
    (void)snprintf(text->chars, sizeof text->chars, "%s", buffer_string(buffer));
    return text->chars;
}

const char *class_name_into(NameText *text, const Class *cls) {
    BUFFER(name);
    class_append_name(&name, cls);
    return keep(text, &name);
}

const char *method_name_into(NameText *text, const Method *method) {
    BUFFER(name);
    method_append_name(&name, method);
    return keep(text, &name);
}
