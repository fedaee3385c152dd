#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "report.h"

NATIVE(jboolean, JniVirtualThreads_isVirtual, jclass cls, jobject object) { return JNI(IsVirtualThread, object); }

NATIVE(jboolean, JniVirtualThreads_runsOnVirtual, jclass cls) {
    jclass threads = JNI(FindClass, "java/lang/Thread");
    jmethodID current = JNI(GetStaticMethodID, threads, "currentThread", "()Ljava/lang/Thread;");
    return JNI(IsVirtualThread, JNI(CallStaticObjectMethod, threads, current));
}
