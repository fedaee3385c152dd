// throw.h: exceptions that the VM raises. A function that fails returns false or NULL with t->exception set.
// The throwing functions all return false, so that `return throw_new(...)` reads well.
#pragma once

#include "threads/handles.h"

#define THROWABLES(X)                                                             \
    X(ABSTRACT_METHOD_ERROR, "java/lang/AbstractMethodError")                     \
    X(ARITHMETIC_EXCEPTION, "java/lang/ArithmeticException")                      \
    X(ARRAY_INDEX_EXCEPTION, "java/lang/ArrayIndexOutOfBoundsException")          \
    X(ARRAY_STORE_EXCEPTION, "java/lang/ArrayStoreException")                     \
    X(BOOTSTRAP_METHOD_ERROR, "java/lang/BootstrapMethodError")                   \
    X(CLASS_CAST_EXCEPTION, "java/lang/ClassCastException")                       \
    X(CLASS_CIRCULARITY_ERROR, "java/lang/ClassCircularityError")                 \
    X(CLASS_FORMAT_ERROR, "java/lang/ClassFormatError")                           \
    X(CLASS_NOT_FOUND_EXCEPTION, "java/lang/ClassNotFoundException")              \
    X(CLONE_NOT_SUPPORTED_EXCEPTION, "java/lang/CloneNotSupportedException")      \
    X(ILLEGAL_ACCESS_ERROR, "java/lang/IllegalAccessError")                       \
    X(ILLEGAL_ACCESS_EXCEPTION, "java/lang/IllegalAccessException")               \
    X(ILLEGAL_ARGUMENT_EXCEPTION, "java/lang/IllegalArgumentException")           \
    X(ILLEGAL_MONITOR_STATE_EXCEPTION, "java/lang/IllegalMonitorStateException")  \
    X(ILLEGAL_STATE_EXCEPTION, "java/lang/IllegalStateException")                 \
    X(ILLEGAL_THREAD_STATE_EXCEPTION, "java/lang/IllegalThreadStateException")    \
    X(INCOMPATIBLE_CLASS_CHANGE_ERROR, "java/lang/IncompatibleClassChangeError")  \
    X(INDEX_EXCEPTION, "java/lang/IndexOutOfBoundsException")                     \
    X(INITIALIZER_ERROR, "java/lang/ExceptionInInitializerError")                 \
    X(INSTANTIATION_ERROR, "java/lang/InstantiationError")                        \
    X(INSTANTIATION_EXCEPTION, "java/lang/InstantiationException")                \
    X(INTERNAL_ERROR, "java/lang/InternalError")                                  \
    X(INTERRUPTED_EXCEPTION, "java/lang/InterruptedException")                    \
    X(INVOCATION_TARGET_EXCEPTION, "java/lang/reflect/InvocationTargetException") \
    X(LINKAGE_ERROR, "java/lang/LinkageError")                                    \
    X(NEGATIVE_ARRAY_SIZE_EXCEPTION, "java/lang/NegativeArraySizeException")      \
    X(NO_CLASS_DEF_FOUND_ERROR, "java/lang/NoClassDefFoundError")                 \
    X(NO_SUCH_FIELD_ERROR, "java/lang/NoSuchFieldError")                          \
    X(NO_SUCH_METHOD_ERROR, "java/lang/NoSuchMethodError")                        \
    X(NULL_POINTER_EXCEPTION, "java/lang/NullPointerException")                   \
    X(OUT_OF_MEMORY_ERROR, "java/lang/OutOfMemoryError")                          \
    X(SECURITY_EXCEPTION, "java/lang/SecurityException")                          \
    X(STACK_OVERFLOW_ERROR, "java/lang/StackOverflowError")                       \
    X(STRING_INDEX_EXCEPTION, "java/lang/StringIndexOutOfBoundsException")        \
    X(UNSATISFIED_LINK_ERROR, "java/lang/UnsatisfiedLinkError")                   \
    X(UNSUPPORTED_CLASS_VERSION_ERROR, "java/lang/UnsupportedClassVersionError")  \
    X(UNSUPPORTED_OPERATION_EXCEPTION, "java/lang/UnsupportedOperationException") \
    X(VERIFY_ERROR, "java/lang/VerifyError")

#define AS_THROWABLE(id, name) id,
typedef enum { THROWABLES(AS_THROWABLE) THROWABLE_COUNT } ThrowableKind;
#undef AS_THROWABLE

static inline bool exception_is_pending(const Thread *t) { return t->exception.bits != 0; }
// Returns the pending exception, or NULL, and clears it.
static inline Object *exception_take(Thread *t) {
    Object *exception = ref_object(t->exception);
    t->exception = NULL_REF;
    return exception;
}
static inline bool throw_object(Thread *t, const Object *exception) {
    t->exception = object_ref(exception);
    return false;
}

// The message is in modified UTF-8. Each replaces any pending exception.
bool throw_new(Thread *t, ThrowableKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
// With no message.
bool throw_plain(Thread *t, ThrowableKind kind);
// For any class with the usual constructors. The message may be NO_TEXT, and the cause may hold null.
bool throw_class(Thread *t, Class *cls, Text message, Handle cause);
// Wraps the pending exception. With NO_TEXT it goes to the constructor that takes a Throwable.
bool throw_wrapping(Thread *t, ThrowableKind kind, Text message);
// Loads the class from the boot loader.
Class *throwable_class(Thread *t, ThrowableKind kind);

// With HotSpot's messages.
bool throw_null_pointer(Thread *t);
bool throw_array_index(Thread *t, int32_t index, int32_t length);
bool throw_class_cast(Thread *t, const Class *from, const Class *to);
bool throw_array_store(Thread *t, const Class *stored);
bool throw_division_by_zero(Thread *t);
// These two run no Java code.
bool throw_stack_overflow(Thread *t);
bool throw_out_of_memory(Thread *t, const char *what);

// If set, the first throw_out_of_memory runs it.
extern void (*_Atomic out_of_memory_action)(Thread *t, const char *what);

// Makes what must exist before the heap or the stack is full.
bool throw_setup(Thread *t);

// For a class's name in a message. The text lasts until the enclosing block ends, and is cut at 511 bytes.
typedef struct {
    char chars[512];
} NameText;
const char *class_name_into(NameText *text, const Class *cls);
const char *method_name_into(NameText *text, const Method *method);
#define CLASS_NAME(cls) class_name_into(&(NameText){{0}}, cls)
#define METHOD_NAME(method) method_name_into(&(NameText){{0}}, method)
