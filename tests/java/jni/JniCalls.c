#include "report.h"
#include <stdarg.h>

// Each makes the virtual, non-virtual and static call with a va_list.
#define AS_LIST_CALLER(Name, Type, ...)                                                                        \
    static void list_##Name(JNIEnv *env, jobject object, jclass cls, jmethodID change, jmethodID fixed, ...) { \
        va_list lists[3];                                                                                      \
        va_start(lists[0], fixed);                                                                             \
        va_copy(lists[1], lists[0]);                                                                           \
        va_copy(lists[2], lists[0]);                                                                           \
        SAY_NUMBER(JNI(Call##Name##MethodV, object, change, lists[0]));                                        \
        SAY_NUMBER(JNI(CallNonvirtual##Name##MethodV, object, cls, change, lists[1]));                         \
        SAY_NUMBER(JNI(CallStatic##Name##MethodV, cls, fixed, lists[2]));                                      \
        for (int i = 0; i < 3; i++)                                                                            \
            va_end(lists[i]);                                                                                  \
    }
PRIMITIVES(AS_LIST_CALLER)

#define AS_EXERCISE(Name, Type, member, descriptor, value)                                     \
    static void exercise_##Name(JNIEnv *env, jobject object, jclass cls) {                     \
        jmethodID change = JNI(GetMethodID, cls, "change", "(" descriptor ")" descriptor);     \
        jmethodID fixed = JNI(GetStaticMethodID, cls, "fixed", "(" descriptor ")" descriptor); \
        jvalue argument = {.j = -1};                                                           \
        argument.member = value;                                                               \
        SAY_NUMBER(JNI(Call##Name##Method, object, change, argument.member));                  \
        SAY_NUMBER(JNI(Call##Name##MethodA, object, change, &argument));                       \
        SAY_NUMBER(JNI(CallNonvirtual##Name##Method, object, cls, change, argument.member));   \
        SAY_NUMBER(JNI(CallNonvirtual##Name##MethodA, object, cls, change, &argument));        \
        SAY_NUMBER(JNI(CallStatic##Name##Method, cls, fixed, argument.member));                \
        SAY_NUMBER(JNI(CallStatic##Name##MethodA, cls, fixed, &argument));                     \
        list_##Name(env, object, cls, change, fixed, argument.member);                         \
        jfieldID field = JNI(GetFieldID, cls, "instance" #Name, descriptor);                   \
        jfieldID shared = JNI(GetStaticFieldID, cls, "static" #Name, descriptor);              \
        JNI(Set##Name##Field, object, field, value);                                           \
        JNI(SetStatic##Name##Field, cls, shared, value);                                       \
        SAY_NUMBER(JNI(Get##Name##Field, object, field));                                      \
        SAY_NUMBER(JNI(GetStatic##Name##Field, cls, shared));                                  \
    }
PRIMITIVES(AS_EXERCISE)

#define OBJECT "Ljava/lang/Object;"

static void exercise_objects(JNIEnv *env, jobject object, jclass cls, ...) {
    jmethodID change = JNI(GetMethodID, cls, "change", "(" OBJECT ")" OBJECT);
    jmethodID fixed = JNI(GetStaticMethodID, cls, "fixed", "(" OBJECT ")" OBJECT);
    jvalue argument = {.l = cls};
    SAY_OBJECT(JNI(CallObjectMethod, object, change, NULL));
    SAY_OBJECT(JNI(CallObjectMethodA, object, change, &argument));
    SAY_OBJECT(JNI(CallNonvirtualObjectMethod, object, cls, change, object));
    SAY_OBJECT(JNI(CallNonvirtualObjectMethodA, object, cls, change, &argument));
    SAY_OBJECT(JNI(CallStaticObjectMethodA, cls, fixed, &argument));
    va_list list;
    va_start(list, cls);
    SAY_OBJECT(JNI(CallObjectMethodV, object, change, list));
    va_end(list);
    va_start(list, cls);
    SAY_OBJECT(JNI(CallNonvirtualObjectMethodV, object, cls, change, list));
    va_end(list);
    va_start(list, cls);
    SAY_OBJECT(JNI(CallStaticObjectMethodV, cls, fixed, list));
    va_end(list);

    jfieldID field = JNI(GetFieldID, cls, "instanceObject", OBJECT);
    jfieldID shared = JNI(GetStaticFieldID, JNI(GetObjectClass, object), "staticObject", OBJECT);
    JNI(SetObjectField, object, field, JNI(NewStringUTF, "in a field"));
    JNI(SetStaticObjectField, cls, shared, JNI(NewStringUTF, "in a static"));
    collect(env);
    SAY_OBJECT(JNI(GetObjectField, object, field));
    SAY_OBJECT(JNI(GetStaticObjectField, cls, shared));
}

static void exercise_void_and_new(JNIEnv *env, jobject object, jclass cls, ...) {
    jmethodID change = JNI(GetMethodID, cls, "change", "()V"), fixed = JNI(GetStaticMethodID, cls, "fixed", "()V");
    jmethodID constructor = JNI(GetMethodID, cls, "<init>", "(IDLjava/lang/String;)V");
    va_list list;
    va_start(list, cls);
    JNI(CallVoidMethod, object, change);
    JNI(CallVoidMethodA, object, change, NULL);
    JNI(CallVoidMethodV, object, change, list);
    JNI(CallNonvirtualVoidMethod, object, cls, change);
    JNI(CallNonvirtualVoidMethodA, object, cls, change, NULL);
    JNI(CallNonvirtualVoidMethodV, object, cls, change, list);
    JNI(CallStaticVoidMethod, cls, fixed);
    JNI(CallStaticVoidMethodA, cls, fixed, NULL);
    JNI(CallStaticVoidMethodV, cls, fixed, list);
    SAY_OBJECT(JNI(NewObjectV, cls, constructor, list));
    va_end(list);
    SAY_OBJECT(JNI(NewObject, cls, constructor, 1, 2.5, NULL));
    SAY_OBJECT(JNI(NewObjectA, cls, constructor, ((jvalue[]){{.i = 2}, {.d = 0.5}, {.l = JNI(NewStringUTF, "a")}})));
    SAY_OBJECT(JNI(AllocObject, cls));
}

NATIVE(void, JniCalls_exercise, jclass cls, jobject object) {
#define AS_CALL(Name, ...) exercise_##Name(env, object, cls);
    PRIMITIVES(AS_CALL)
    exercise_objects(env, object, cls, object);
    exercise_void_and_new(env, object, cls, 3, 4.5, JNI(NewStringUTF, "listed"));

    jclass comparable = JNI(FindClass, "java/lang/Comparable");
    SAY_NUMBER(JNI(CallIntMethod, object, JNI(GetMethodID, comparable, "compareTo", "(" OBJECT ")I"), object));
    SAY_OBJECT(JNI(CallObjectMethod, object, JNI(GetMethodID, comparable, "toString", "()Ljava/lang/String;")));
    SAY_OBJECT(JNI(CallObjectMethod, object, JNI(GetMethodID, cls, "secret", "()Ljava/lang/String;")));
    SAY_THROWN(JNI(CallStaticVoidMethod, cls, JNI(GetStaticMethodID, cls, "fail", "()V")));
    SAY_THROWN(JNI(CallVoidMethod, NULL, JNI(GetMethodID, cls, "change", "()V")));
    SAY_THROWN(JNI(AllocObject, comparable));
    SAY_THROWN(JNI(GetMethodID, cls, "fixed", "()V"));
    SAY_THROWN(JNI(GetStaticMethodID, cls, "change", "()V"));
    SAY_THROWN(JNI(GetMethodID, cls, "nobodyDeclaresThis", "()V"));
    SAY_THROWN(JNI(GetMethodID, JNI(GetObjectClass, object), "<init>", "(IDLjava/lang/String;)V"));
    SAY_THROWN(JNI(GetFieldID, cls, "staticInt", "I"));
    SAY_THROWN(JNI(GetStaticFieldID, cls, "instanceInt", "I"));
}
