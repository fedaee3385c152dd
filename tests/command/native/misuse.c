// One fault against JNI's rules for each name. "none" breaks no rule, and "keep" prepares "stale".
#include <jni.h>
#include <pthread.h>
#include <string.h>

#define CALL(function, ...) (*env)->function(env, ##__VA_ARGS__)
#define FAULT(name, ...)            \
    if (strcmp(fault, name) == 0) { \
        __VA_ARGS__;                \
    }

static void *use_elsewhere(void *borrowed) {
    JNIEnv *env = borrowed;
    return CALL(FindClass, "Misuse");
}

static void misuse_references(JNIEnv *env, const char *fault, jobject self) {
    static jobject kept;
    pthread_t thread;
    FAULT("keep", for (int i = 0; i < 10; i++) kept = CALL(NewLocalRef, self))
    FAULT("stale", CALL(GetObjectClass, kept))
    FAULT("deleted", kept = CALL(NewGlobalRef, self); CALL(DeleteGlobalRef, kept); CALL(GetObjectClass, kept))
    FAULT("not-global", CALL(DeleteGlobalRef, self))
    FAULT("not-local", kept = CALL(NewGlobalRef, self); CALL(DeleteLocalRef, kept))
    FAULT("not-class", CALL(AllocObject, self))
    FAULT("not-string", CALL(GetStringLength, self))
    FAULT("not-array", CALL(GetArrayLength, self))
    FAULT("not-throwable", CALL(Throw, self))
    FAULT("descriptor", CALL(FindClass, "LMisuse;"))
    FAULT("thread", pthread_create(&thread, NULL, use_elsewhere, env); pthread_join(thread, NULL))
}

static void misuse_members(JNIEnv *env, const char *fault, jobject self, jobject other) {
    jclass cls = CALL(GetObjectClass, self);
    jfieldID own = CALL(GetFieldID, cls, "own", "I"), shared = CALL(GetStaticFieldID, cls, "shared", "I");
    jmethodID take = CALL(GetMethodID, cls, "take", "(JLjava/lang/Object;)V");
    jmethodID fail = CALL(GetStaticMethodID, cls, "fail", "()V");
    FAULT("none", CALL(SetIntField, self, own, 1); CALL(CallVoidMethod, self, take, 1L, other); CALL(PushLocalFrame, 1);
          CALL(ExceptionCheck); CALL(PopLocalFrame, NULL); CALL(GetStaticIntField, cls, shared))
    FAULT("last-call", CALL(CallVoidMethod, self, take, 1L, NULL))
    FAULT("field-type", CALL(GetLongField, self, own))
    FAULT("static-field", CALL(GetIntField, self, shared))
    FAULT("instance-field", CALL(GetStaticIntField, cls, own))
    FAULT("null-object", CALL(GetIntField, NULL, own))
    FAULT("receiver", CALL(CallVoidMethod, other, take, 1L, NULL))
    FAULT("argument", CALL(DeleteLocalRef, cls); CALL(CallVoidMethod, self, take, 1L, cls))
    FAULT("untested", CALL(CallVoidMethod, self, take, 1L, NULL); CALL(GetVersion))
    FAULT("pending", CALL(CallStaticVoidMethod, cls, fail); CALL(ExceptionCheck); CALL(GetVersion);
          CALL(ExceptionClear))
}

static void misuse_arrays(JNIEnv *env, const char *fault, jintArray numbers) {
    jint *elements = CALL(GetIntArrayElements, numbers, NULL);
    FAULT("none", elements[0] = 7; CALL(ReleaseIntArrayElements, numbers, elements, JNI_COMMIT); elements[0] = 8)
    FAULT("overrun", elements[3] = 0)
    FAULT("twice", CALL(ReleaseIntArrayElements, numbers, elements, 0))
    FAULT("mode", CALL(ReleaseIntArrayElements, numbers, elements, 9))
    CALL(ReleaseIntArrayElements, numbers, elements, JNI_ABORT);
    FAULT("element-type", CALL(GetByteArrayElements, numbers, NULL))
    FAULT("not-objects", CALL(GetObjectArrayElement, numbers, 0))
    FAULT("critical", elements = CALL(GetPrimitiveArrayCritical, numbers, NULL); CALL(GetArrayLength, numbers);
          CALL(ReleasePrimitiveArrayCritical, numbers, elements, 0))
}

JNIEXPORT void JNICALL Java_Misuse_commit(JNIEnv *env, jobject self, jstring name, jintArray numbers);
void JNICALL Java_Misuse_commit(JNIEnv *env, jobject self, jstring name, jintArray numbers) {
    const char *fault = CALL(GetStringUTFChars, name, NULL);
    misuse_references(env, fault, self);
    misuse_arrays(env, fault, numbers);
    misuse_members(env, fault, self, name);
    CALL(ReleaseStringUTFChars, name, fault);
}
