// The hot natives of Object, System, String, Array and the number classes.
#include "gc/heap.h"
#include "jdk/builtins.h"
#include "jdk/reflection.h"
#include "jni/env.h"
#include "os/machine.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include <math.h>

static int32_t hash_or_zero(Object *object) { return object ? heap_identity_hash(object) : 0; }

BUILTIN(identity_hash) {
    *result = int_value(hash_or_zero(argument_object(arguments, 0)));
    return true;
}

JVM_EXPORT(jint, JVM_IHashCode, JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return hash_or_zero(jni_object(object));
}

BUILTIN(get_class) {
    *result = object_value(class_mirror(object_class(argument_object(arguments, 0))));
    return true;
}

BUILTIN(clone_object) { return builtin_return(t, object_clone(t, argument_handle(arguments, 0)), result); }

BUILTIN(copy_array) {
    return array_copy(t, argument_object(arguments, 0), argument_int(arguments, 1), argument_object(arguments, 2),
                      argument_int(arguments, 3), argument_int(arguments, 4));
}

JVM_EXPORT(void, JVM_ArrayCopy, JNIEnv *env, UNUSED jclass system, jobject source, jint source_index, jobject target,
           jint target_index, jint count) {
    ENTER_VM(env);
    array_copy(t, jni_object(source), source_index, jni_object(target), target_index, count);
}

BUILTIN(intern) { return builtin_return(t, string_intern(t, argument_handle(arguments, 0)), result); }

JVM_EXPORT(jstring, JVM_InternString, JNIEnv *env, jstring string) {
    ENTER_VM(env);
    return string ? jni_local(t, string_intern(t, jni_handle(string))) : NULL;
}

JVM_EXPORT(jlong, JVM_NanoTime, UNUSED JNIEnv *env, UNUSED jclass system) { return os_monotonic_nanos(); }

JVM_EXPORT(jlong, JVM_CurrentTimeMillis, UNUSED JNIEnv *env, UNUSED jclass system) {
    return os_wall_clock_nanos() / NANOS_PER_MILLI;
}

// -1 asks the library for an offset that is nearer to now.
JVM_EXPORT(jlong, JVM_GetNanoTimeAdjustment, UNUSED JNIEnv *env, UNUSED jclass vm, jlong offset_seconds) {
    int64_t now = os_wall_clock_nanos(), seconds = now / NANOS_PER_SECOND - offset_seconds;
    return seconds > UINT32_MAX || seconds < -(int64_t)UINT32_MAX ? -1
                                                                  : seconds * NANOS_PER_SECOND + now % NANOS_PER_SECOND;
}

BUILTIN(nano_time) {
    result->j = JVM_NanoTime(NULL, NULL);
    return true;
}

BUILTIN(current_time_millis) {
    result->j = JVM_CurrentTimeMillis(NULL, NULL);
    return true;
}

BUILTIN(same_32_bits) {
    *result = int_value(argument_int(arguments, 0));
    return true;
}

BUILTIN(same_64_bits) {
    result->j = argument_long(arguments, 0);
    return true;
}

// IEEE 754 fixes the result, so it is the strict one.
BUILTIN(square_root) {
    result->d = sqrt(argument_double(arguments, 0));
    return true;
}

BUILTIN(new_array) {
    return builtin_return(t, reflection_array_new(t, argument_object(arguments, 0), argument_int(arguments, 1)),
                          result);
}

BUILTIN(get_length) {
    *result = int_value(reflection_array_length(t, argument_object(arguments, 0)));
    return result->i >= 0;
}

BUILTIN(get_element) {
    return builtin_return(t, reflection_array_get(t, argument_object(arguments, 0), argument_int(arguments, 1)),
                          result);
}

BUILTIN(set_element) {
    return reflection_array_set(t, argument_object(arguments, 0), argument_int(arguments, 1),
                                argument_object(arguments, 2));
}

const BuiltinEntry object_builtins[] = {
    {"java/lang/Object", "hashCode", NULL, identity_hash},
    {"java/lang/Object", "getClass", NULL, get_class},
    {"java/lang/Object", "clone", NULL, clone_object},
    {"java/lang/System", "identityHashCode", NULL, identity_hash},
    {"java/lang/System", "arraycopy", NULL, copy_array},
    {"java/lang/System", "nanoTime", NULL, nano_time},
    {"java/lang/System", "currentTimeMillis", NULL, current_time_millis},
    {"java/lang/String", "intern", NULL, intern},
    {"java/lang/Float", "floatToRawIntBits", NULL, same_32_bits},
    {"java/lang/Float", "intBitsToFloat", NULL, same_32_bits},
    {"java/lang/Double", "doubleToRawLongBits", NULL, same_64_bits},
    {"java/lang/Double", "longBitsToDouble", NULL, same_64_bits},
    {"java/lang/StrictMath", "sqrt", NULL, square_root},
    {"java/lang/reflect/Array", "newArray", NULL, new_array},
    {"java/lang/reflect/Array", "getLength", NULL, get_length},
    {"java/lang/reflect/Array", "get", NULL, get_element},
    {"java/lang/reflect/Array", "set", NULL, set_element},
    {0},
};
