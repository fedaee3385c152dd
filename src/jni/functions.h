// functions.h: what the files that make up the JNI function table share. Each of them installs its own functions.
#pragma once

#include "jni/env.h"
#include "runtime/throw.h"

typedef struct JNINativeInterface_ JniTable;

// The table has the slots of later JDKs, whichever jni.h this is built with.
enum { SLOT_IS_VIRTUAL_THREAD = 234, SLOT_GET_STRING_UTF_LENGTH_AS_LONG, JNI_SLOT_COUNT };
typedef union {
    JniTable named;
    void *slots[JNI_SLOT_COUNT];
} JniFunctions;
#define INSTALL_BY_SLOT(table, slot, function) (((JniFunctions *)(table))->slots[slot] = (void *)(function))

void jni_install_arrays(JniTable *table);
void jni_install_calls(JniTable *table);
void jni_install_classes(JniTable *table);
void jni_install_fields(JniTable *table);
void jni_install_objects(JniTable *table);
void jni_install_references(JniTable *table);
void jni_install_strings(JniTable *table);

#define JNI_PRIMITIVES(X) /* as in the functions' names, C type, member of jvalue, type */ \
    X(Boolean, jboolean, z, TYPE_BOOLEAN)                                                  \
    X(Byte, jbyte, b, TYPE_BYTE)                                                           \
    X(Char, jchar, c, TYPE_CHAR)                                                           \
    X(Short, jshort, s, TYPE_SHORT)                                                        \
    X(Int, jint, i, TYPE_INT)                                                              \
    X(Long, jlong, j, TYPE_LONG)                                                           \
    X(Float, jfloat, f, TYPE_FLOAT)                                                        \
    X(Double, jdouble, d, TYPE_DOUBLE)
#define JNI_TYPES(X) X(Object, jobject, l, TYPE_REFERENCE) JNI_PRIMITIVES(X)

void jni_delete_local(Thread *t, jobject reference);

// Careless native code calls with an exception pending, and expects to find it afterwards unless there is a newer one.
typedef struct {
    Thread *thread;
    jobject exception;
} SetAside;
static inline SetAside jni_set_exception_aside(Thread *t) {
    return (SetAside){t, UNLIKELY(exception_is_pending(t)) ? jni_local(t, exception_take(t)) : NULL};
}
static inline void jni_restore_exception(const SetAside *aside) {
    if (LIKELY(!aside->exception))
        return;
    if (!exception_is_pending(aside->thread))
        throw_object(aside->thread, jni_object(aside->exception));
    jni_delete_local(aside->thread, aside->exception);
}
// ENTER_VM for a function that may run Java code, as any does that loads or initialises a class.
#define ENTER_VM_TO_CALL(env) \
    ENTER_VM(env);            \
    ON_SCOPE_EXIT(jni_restore_exception) UNUSED SetAside aside = jni_set_exception_aside(t)

// The arguments of a call from native code. One of the two is set.
typedef struct {
    const jvalue *array;
    va_list *list;
} NativeArguments;
jvalue jni_next_argument(NativeArguments *source, BasicType type);

// Frees what PushLocalFrame saved and native code never popped.
void jni_drop_pushed_frames(Thread *t);
// Around a call of native code. Closing leaves its local references on the handle stack.
static inline LocalFrame jni_open_frame(Thread *t) {
    LocalFrame caller = t->locals;
    t->locals = (LocalFrame){.base = t->handle_top};
    return caller;
}
static inline void jni_close_frame(Thread *t, LocalFrame caller) {
    if (UNLIKELY(t->locals.outer))
        jni_drop_pushed_frames(t);
    t->locals = caller;
}

static inline void jni_note_copy(jboolean *is_copy, bool copied) {
    if (is_copy)
        *is_copy = copied;
}
static inline bool jni_region_fits(jsize start, jsize count, int32_t length) {
    return start >= 0 && count >= 0 && start <= length - count;
}
