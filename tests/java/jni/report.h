// report.h: how the native halves of the tests print what they see.
#pragma once

#include <jni.h>
#include <stdio.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(Result, name, ...)                                   \
    JNIEXPORT Result JNICALL Java_##name(JNIEnv *env, __VA_ARGS__); \
    Result JNICALL Java_##name(__attribute__((unused)) JNIEnv *env, __VA_ARGS__)
#define SAY(...) (printf(__VA_ARGS__), putchar('\n'), fflush(stdout))
#define SAY_NUMBER(expression) SAY("%s: %.17g", #expression, (double)(expression))
#define SAY_OBJECT(expression) say_object(env, #expression, expression)
// Runs the call, then prints and clears any exception.
#define SAY_THROWN(call) ((void)(call), say_thrown(env, #call))

#define PRIMITIVES(X) /* as in the functions' names, C type, member of jvalue, descriptor, a value */ \
    X(Boolean, jboolean, z, "Z", JNI_TRUE)                                                            \
    X(Byte, jbyte, b, "B", -100)                                                                      \
    X(Char, jchar, c, "C", 0xfedc)                                                                    \
    X(Short, jshort, s, "S", -30000)                                                                  \
    X(Int, jint, i, "I", -2000000000)                                                                 \
    X(Long, jlong, j, "J", -(1LL << 45))                                                              \
    X(Float, jfloat, f, "F", -1.25F)                                                                  \
    X(Double, jdouble, d, "D", 1e100)

static inline void say_object(JNIEnv *env, const char *label, jobject object) {
    jclass strings = JNI(FindClass, "java/lang/String");
    jmethodID value_of = JNI(GetStaticMethodID, strings, "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;");
    jstring text = JNI(CallStaticObjectMethod, strings, value_of, object);
    const char *chars = JNI(GetStringUTFChars, text, NULL);
    SAY("%s: %s", label, chars);
    JNI(ReleaseStringUTFChars, text, chars);
}

static inline void say_thrown(JNIEnv *env, const char *label) {
    jthrowable thrown = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    say_object(env, label, thrown);
}

static inline void collect(JNIEnv *env) {
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}
