// The native half of NativeCosts.java and LaterCosts.java.
#include <jni.h>
#include <time.h>

JNIEXPORT jlong JNICALL Java_NativeCosts_cpuNanos(JNIEnv *env, jclass cls, jboolean of_all_threads) {
    struct timespec now;
    clock_gettime(of_all_threads ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

JNIEXPORT jint JNICALL Java_NativeCosts_add(JNIEnv *env, jclass cls, jint a, jint b) { return a + b; }
JNIEXPORT jdouble JNICALL Java_NativeCosts_scale(JNIEnv *env, jclass cls, jdouble a, jfloat b) { return a * b; }
JNIEXPORT jobject JNICALL Java_NativeCosts_same(JNIEnv *env, jobject self, jobject object) { return object; }

JNIEXPORT void JNICALL Java_NativeCosts_repeatInC(JNIEnv *env, jobject self, jint function, jint count, jstring text,
                                                  jbyteArray bytes) {
    const struct JNINativeInterface_ *jni = *env;
    jclass cls = jni->GetObjectClass(env, self);
    jmethodID next = jni->GetMethodID(env, cls, "next", "(I)I");
    jfieldID field = jni->GetFieldID(env, cls, "field", "I");
    jbyte region[64];
    while (count-- > 0) {
        switch (function) {
        case 0: jni->CallIntMethod(env, self, next, count); break;
        case 1: jni->GetIntField(env, self, field); break;
        case 2: jni->DeleteLocalRef(env, jni->NewStringUTF(env, "a string of some forty characters in all")); break;
        case 3: jni->ReleaseStringUTFChars(env, text, jni->GetStringUTFChars(env, text, NULL)); break;
        case 4: jni->GetByteArrayRegion(env, bytes, 0, sizeof region, region); break;
        case 5:
            jni->ReleasePrimitiveArrayCritical(env, bytes, jni->GetPrimitiveArrayCritical(env, bytes, NULL), 0);
            break;
        case 6: jni->DeleteGlobalRef(env, jni->NewGlobalRef(env, self)); break;
        default:
            cls = jni->FindClass(env, "java/lang/String");
            jni->GetMethodID(env, cls, "trim", "()Ljava/lang/String;");
            jni->DeleteLocalRef(env, cls);
        }
    }
}

int sum(int a, int b) { return a + b; }

void repeat(int (*function)(int, int), int count) {
    while (count-- > 0)
        function(count, 1);
}
