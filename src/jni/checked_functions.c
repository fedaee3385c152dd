// The checked form of each JNI function, but for those that lend buffers.
#include "jni/checks.h"

JniFunctions jni_plain;

#define WITH_ENV(...) (env, ##__VA_ARGS__)
#define WITH_ENV_TYPE(...) (JNIEnv * env, ##__VA_ARGS__)
#define AS_FUNCTION(Result, name, parameters, arguments, manner, ...) \
    static Result JNICALL checked_##name WITH_ENV_TYPE parameters {   \
        CHECK_CALL(name, manner, __VA_ARGS__)                         \
        return jni_plain.named.name WITH_ENV arguments;               \
    }
#define AS_ENTRY(Result, name, ...) table->name = checked_##name;

#define REFERENCE(reference) jni_check_reference(t, reference)
#define OBJECT(reference) jni_check_object(t, reference)
#define CLASS(mirror) jni_check_class(t, mirror)
#define ANY_CLASS(mirror) jni_check_any_class(t, mirror)
#define STRING(string) jni_check_string(t, string)
#define CLEANS_UP JNI_ALLOWS_PENDING
#define TESTS (JNI_ALLOWS_PENDING | JNI_TESTS_EXCEPTION)

// clang-format off
#define SINGLE_FUNCTIONS(X) /* result, name, parameters, arguments, manner, checks */ \
    X(jint, GetVersion, (), (), JNI_ORDINARY) \
    X(jint, GetJavaVM, (JavaVM **vm), (vm), JNI_ORDINARY) \
    X(jclass, DefineClass, (const char *name, jobject loader, const jbyte *bytes, jsize length), \
      (name, loader, bytes, length), JNI_ORDINARY, REFERENCE(loader), jni_check_class_name(t, name)) \
    X(jclass, FindClass, (const char *name), (name), JNI_ORDINARY, jni_check_class_name(t, name)) \
    X(jclass, GetSuperclass, (jclass cls), (cls), JNI_ORDINARY, ANY_CLASS(cls)) \
    X(jboolean, IsAssignableFrom, (jclass from, jclass to), (from, to), JNI_ORDINARY, ANY_CLASS(from), ANY_CLASS(to)) \
    X(jobject, GetModule, (jclass cls), (cls), JNI_ORDINARY, REFERENCE(cls)) \
    MEMBER_LOOKUP(X, jmethodID, GetMethodID) MEMBER_LOOKUP(X, jmethodID, GetStaticMethodID) \
    MEMBER_LOOKUP(X, jfieldID, GetFieldID) MEMBER_LOOKUP(X, jfieldID, GetStaticFieldID) \
    X(jmethodID, FromReflectedMethod, (jobject method), (method), JNI_ORDINARY, OBJECT(method)) \
    X(jfieldID, FromReflectedField, (jobject field), (field), JNI_ORDINARY, OBJECT(field)) \
    X(jobject, ToReflectedMethod, (jclass cls, jmethodID id, jboolean is_static), (cls, id, is_static), JNI_ORDINARY, \
      jni_check_method(t, CLASS(cls), id)) \
    X(jobject, ToReflectedField, (jclass cls, jfieldID id, jboolean is_static), (cls, id, is_static), JNI_ORDINARY, \
      CLASS(cls)) \
    X(jint, RegisterNatives, (jclass cls, const JNINativeMethod *natives, jint count), (cls, natives, count), \
      JNI_ORDINARY, CLASS(cls)) \
    X(jint, UnregisterNatives, (jclass cls), (cls), JNI_ORDINARY, CLASS(cls)) \
    X(jint, Throw, (jthrowable object), (object), JNI_ORDINARY, jni_check_throwable(t, object_class(OBJECT(object)))) \
    X(jint, ThrowNew, (jclass cls, const char *message), (cls, message), JNI_ORDINARY, \
      jni_check_throwable(t, CLASS(cls))) \
    X(jboolean, ExceptionCheck, (), (), TESTS) \
    X(jthrowable, ExceptionOccurred, (), (), TESTS) \
    X(void, ExceptionClear, (), (), TESTS) \
    X(void, ExceptionDescribe, (), (), CLEANS_UP) \
    X(void, FatalError, (const char *message), (message), TESTS) \
    X(jint, PushLocalFrame, (jint capacity), (capacity), CLEANS_UP, check_capacity(t, capacity)) \
    X(jobject, PopLocalFrame, (jobject result), (result), CLEANS_UP, REFERENCE(result)) \
    X(jint, EnsureLocalCapacity, (jint capacity), (capacity), JNI_ORDINARY, check_capacity(t, capacity)) \
    X(jobject, NewLocalRef, (jobject object), (object), JNI_ORDINARY, REFERENCE(object)) \
    X(jobject, NewGlobalRef, (jobject object), (object), JNI_ORDINARY, REFERENCE(object)) \
    X(jweak, NewWeakGlobalRef, (jobject object), (object), JNI_ORDINARY, REFERENCE(object)) \
    X(void, DeleteLocalRef, (jobject object), (object), CLEANS_UP, jni_check_deletion(t, object, JNI_TAG_LOCAL)) \
    X(void, DeleteGlobalRef, (jobject object), (object), CLEANS_UP, jni_check_deletion(t, object, JNI_TAG_GLOBAL)) \
    X(void, DeleteWeakGlobalRef, (jweak object), (object), CLEANS_UP, jni_check_deletion(t, object, JNI_TAG_WEAK)) \
    X(jobjectRefType, GetObjectRefType, (jobject object), (object), JNI_ORDINARY, REFERENCE(object)) \
    X(jboolean, IsSameObject, (jobject first, jobject second), (first, second), CLEANS_UP, REFERENCE(first), \
      REFERENCE(second)) \
    X(jobject, AllocObject, (jclass cls), (cls), JNI_ORDINARY, CLASS(cls)) \
    X(jclass, GetObjectClass, (jobject object), (object), JNI_ORDINARY, OBJECT(object)) \
    X(jboolean, IsInstanceOf, (jobject object, jclass cls), (object, cls), JNI_ORDINARY, REFERENCE(object), \
      ANY_CLASS(cls)) \
    X(jint, MonitorEnter, (jobject object), (object), JNI_ORDINARY, REFERENCE(object)) \
    X(jint, MonitorExit, (jobject object), (object), CLEANS_UP, REFERENCE(object)) \
    X(jstring, NewString, (const jchar *chars, jsize length), (chars, length), JNI_ORDINARY) \
    X(jstring, NewStringUTF, (const char *chars), (chars), JNI_ORDINARY) \
    X(jsize, GetStringLength, (jstring string), (string), JNI_ORDINARY, STRING(string)) \
    X(jsize, GetStringUTFLength, (jstring string), (string), JNI_ORDINARY, STRING(string)) \
    REGION(X, GetStringRegion, jchar, STRING(object)) REGION(X, GetStringUTFRegion, char, STRING(object)) \
    X(jsize, GetArrayLength, (jarray array), (array), JNI_ORDINARY, jni_check_any_array(t, array)) \
    X(jobjectArray, NewObjectArray, (jsize length, jclass cls, jobject initial), (length, cls, initial), JNI_ORDINARY, \
      CLASS(cls), REFERENCE(initial)) \
    X(jobject, GetObjectArrayElement, (jobjectArray array, jsize index), (array, index), JNI_ORDINARY, \
      jni_check_array(t, array, TYPE_REFERENCE)) \
    X(void, SetObjectArrayElement, (jobjectArray array, jsize index, jobject element), (array, index, element), \
      JNI_ORDINARY, jni_check_array(t, array, TYPE_REFERENCE), REFERENCE(element)) \
    X(jobject, NewDirectByteBuffer, (void *address, jlong capacity), (address, capacity), JNI_ORDINARY) \
    X(void *, GetDirectBufferAddress, (jobject buffer), (buffer), JNI_ORDINARY, REFERENCE(buffer)) \
    X(jlong, GetDirectBufferCapacity, (jobject buffer), (buffer), JNI_ORDINARY, REFERENCE(buffer))

#define MEMBER_LOOKUP(X, Id, name) \
    X(Id, name, (jclass cls, const char *member, const char *descriptor), (cls, member, descriptor), JNI_ORDINARY, \
      CLASS(cls))
#define REGION(X, name, Type, check) \
    X(void, name, (jobject object, jsize start, jsize count, Type *elements), (object, start, count, elements), \
      JNI_ORDINARY, check)

#define ARRAY_FUNCTIONS(X, Name, Type, type) \
    X(jarray, New##Name##Array, (jsize length), (length), JNI_ORDINARY) \
    REGION(X, Get##Name##ArrayRegion, Type, jni_check_array(t, object, type)) \
    REGION(X, Set##Name##ArrayRegion, const Type, jni_check_array(t, object, type))

#define ACCESSORS(X, Name, Type, member, type, check) \
    X(Type, Get##Name##Field, (jobject holder, jfieldID id), (holder, id), JNI_ORDINARY, check(t, holder, id, type)) \
    X(void, Set##Name##Field, (jobject holder, jfieldID id, Type value), (holder, id, value), JNI_ORDINARY, \
      check(t, holder, id, type), REFERENCE(type == TYPE_REFERENCE ? (jvalue){.member = value}.l : NULL))
#define FIELD_FUNCTIONS(X, Name, Type, member, type) \
    ACCESSORS(X, Name, Type, member, type, jni_check_field) \
    ACCESSORS(X, Static##Name, Type, member, type, jni_check_static_field)
// clang-format on

static void check_capacity(const Thread *t, jint capacity) {
    if (capacity < 0)
        jni_fail(t, "negative capacity");
}

#define DEFINE_ARRAY_FUNCTIONS(Name, Type, member, type) ARRAY_FUNCTIONS(AS_FUNCTION, Name, Type, type)
#define DEFINE_FIELD_FUNCTIONS(...) FIELD_FUNCTIONS(AS_FUNCTION, __VA_ARGS__)
SINGLE_FUNCTIONS(AS_FUNCTION)
JNI_PRIMITIVES(DEFINE_ARRAY_FUNCTIONS)
JNI_TYPES(DEFINE_FIELD_FUNCTIONS)

static jboolean JNICALL checked_is_virtual_thread(JNIEnv *env, jobject object) {
    CHECK_CALL(IsVirtualThread, JNI_ORDINARY, REFERENCE(object))
    return ((__typeof__(checked_is_virtual_thread) *)jni_plain.slots[SLOT_IS_VIRTUAL_THREAD])(env, object);
}

static jlong JNICALL checked_long_length(JNIEnv *env, jstring string) {
    CHECK_CALL(GetStringUTFLengthAsLong, JNI_ORDINARY, STRING(string))
    return ((__typeof__(checked_long_length) *)jni_plain.slots[SLOT_GET_STRING_UTF_LENGTH_AS_LONG])(env, string);
}

static void end_list(va_list **list) { va_end(**list); }

#define SPREAD(...) __VA_ARGS__
// The three forms of one call. `cls` is the expression that checks the leading parameters and gives the class.
#define DEFINE_FORMS(Result, name, parameters, arguments, manner, is_static, cls)                               \
    AS_FUNCTION(Result, name##A, (SPREAD parameters, jmethodID id, const jvalue *array),                        \
                (SPREAD arguments, id, array), manner, jni_check_invocation(t, cls, id, is_static, array))      \
    AS_FUNCTION(Result, name##V, (SPREAD parameters, jmethodID id, va_list list), (SPREAD arguments, id, list), \
                manner, jni_check_variadic_invocation(t, cls, id, is_static, list))                             \
    static Result JNICALL checked_##name(JNIEnv *env, SPREAD parameters, jmethodID id, ...) {                   \
        va_list list;                                                                                           \
        va_start(list, id);                                                                                     \
        ON_SCOPE_EXIT(end_list) va_list *started = &list;                                                       \
        CHECK_CALL(name, manner, jni_check_variadic_invocation(t, cls, id, is_static, *started))                \
        return jni_plain.named.name##V(env, SPREAD arguments, id, list);                                        \
    }
#define DEFINE_CALLS(Name, Result, ...)                                                                        \
    DEFINE_FORMS(Result, Call##Name##Method, (jobject object), (object), JNI_RUNS_JAVA, false,                 \
                 object_class(OBJECT(object)))                                                                 \
    DEFINE_FORMS(Result, CallNonvirtual##Name##Method, (jobject object, jclass mirror), (object, mirror),      \
                 JNI_RUNS_JAVA, false, (jni_check_method(t, CLASS(mirror), id), object_class(OBJECT(object)))) \
    DEFINE_FORMS(Result, CallStatic##Name##Method, (jclass mirror), (mirror), JNI_RUNS_JAVA, true, CLASS(mirror))

JNI_TYPES(DEFINE_CALLS)
DEFINE_CALLS(Void, void)
DEFINE_FORMS(jobject, NewObject, (jclass mirror), (mirror), JNI_ORDINARY, false, CLASS(mirror))

#define INSTALL_FORMS(name) AS_ENTRY(, name) AS_ENTRY(, name##V) AS_ENTRY(, name##A)
#define INSTALL_CALLS(Name, ...)                \
    INSTALL_FORMS(Call##Name##Method)           \
    INSTALL_FORMS(CallNonvirtual##Name##Method) \
    INSTALL_FORMS(CallStatic##Name##Method)
#define INSTALL_ARRAY_FUNCTIONS(Name, Type, member, type) ARRAY_FUNCTIONS(AS_ENTRY, Name, Type, type)
#define INSTALL_FIELD_FUNCTIONS(...) FIELD_FUNCTIONS(AS_ENTRY, __VA_ARGS__)

void jni_install_checks(JniFunctions *functions) {
    JniTable *table = &functions->named;
    jni_plain = *functions;
    SINGLE_FUNCTIONS(AS_ENTRY)
    JNI_PRIMITIVES(INSTALL_ARRAY_FUNCTIONS)
    JNI_TYPES(INSTALL_FIELD_FUNCTIONS)
    JNI_TYPES(INSTALL_CALLS)
    INSTALL_CALLS(Void)
    INSTALL_FORMS(NewObject)
    INSTALL_BY_SLOT(table, SLOT_IS_VIRTUAL_THREAD, checked_is_virtual_thread);
    INSTALL_BY_SLOT(table, SLOT_GET_STRING_UTF_LENGTH_AS_LONG, checked_long_length);
    jni_install_buffer_checks(table);
}
