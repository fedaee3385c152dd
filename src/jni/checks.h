// checks.h: -Xcheck:jni. A second function table tests each call's arguments and then calls the plain one, so the
// checks cost nothing when they are off. Misuse is reported on standard output, in HotSpot's words.
// What would damage the VM is fatal; the rest is a warning.
#pragma once

#include "jni/functions.h"

// The table that the checked functions call.
extern JniFunctions jni_plain;
// Moves the functions to jni_plain, and puts checking ones in their place.
void jni_install_checks(JniFunctions *functions);
void jni_install_buffer_checks(JniTable *table);

// What a function has to do with exceptions and critical regions.
typedef enum {
    JNI_ORDINARY = 0,
    JNI_ALLOWS_PENDING = 1,  // the specification lets it be called with an exception pending
    JNI_ALLOWS_CRITICAL = 2, // and this one, inside a critical region
    JNI_TESTS_EXCEPTION = 4,
    JNI_RUNS_JAVA = 8, // its result doesn't show whether it threw, so the caller must ask
} JniManner;

typedef struct {
    Thread *t;
    const char *function;
    bool owes_exception_test; // once the function has returned
} JniCall;

JniCall jni_call_begin(JNIEnv *env, const char *function, JniManner manner);
void jni_call_end(const JniCall *call);
// Opens a checked function. The checks that follow `manner` run with `t` RUNNING.
#define CHECK_CALL(name, manner, ...)                                              \
    ON_SCOPE_EXIT(jni_call_end) JniCall call = jni_call_begin(env, #name, manner); \
    {                                                                              \
        ENTER_VM(env);                                                             \
        __VA_ARGS__;                                                               \
    }
// With 1 on entering a critical region, and -1 on leaving it.
void jni_count_critical(int change);

// These need `t` RUNNING, and never poll.
_Noreturn void jni_fail(const Thread *t, const char *format, ...) PRINTF_LIKE(2, 3);
// The reference may be NULL, and so may the result.
Object *jni_check_reference(const Thread *t, jobject reference);
Object *jni_check_object(const Thread *t, jobject reference);
void jni_check_deletion(const Thread *t, jobject reference, uintptr_t tag);
// The first takes the classes of primitive types too.
Class *jni_check_any_class(const Thread *t, jclass mirror);
Class *jni_check_class(const Thread *t, jclass mirror);
void jni_check_throwable(const Thread *t, const Class *cls);
void jni_check_class_name(const Thread *t, const char *name);
void jni_check_string(const Thread *t, jstring string);
Object *jni_check_any_array(const Thread *t, jarray array);
Object *jni_check_primitive_array(const Thread *t, jarray array);
Object *jni_check_array(const Thread *t, jarray array, BasicType element);
void jni_check_field(const Thread *t, jobject object, jfieldID id, BasicType type);
void jni_check_static_field(const Thread *t, jclass mirror, jfieldID id, BasicType type);
// That the class has or inherits the method.
const Method *jni_check_method(const Thread *t, const Class *cls, jmethodID id);
// These two make the checks of a call with these arguments.
void jni_check_invocation(const Thread *t, const Class *cls, jmethodID id, bool is_static, const jvalue *array);
void jni_check_variadic_invocation(const Thread *t, const Class *cls, jmethodID id, bool is_static, va_list list);
