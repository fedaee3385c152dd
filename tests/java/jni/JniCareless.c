#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "report.h"
#include <pthread.h>
#include <signal.h>

#ifdef __x86_64__
#include <xmmintrin.h>
// As linking with -ffast-math does.
__attribute__((constructor)) static void flush_subnormals(void) { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
#endif

NATIVE(void, JniCareless_callWithExceptionPending, jclass cls) {
    JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), "the first");
    jclass late = JNI(FindClass, "JniCareless$Late");
    SAY_NUMBER(late != NULL);
    jfieldID count = JNI(GetStaticFieldID, late, "count", "I");
    SAY_NUMBER(JNI(GetStaticIntField, late, count));
    SAY_NUMBER(JNI(NewObject, late, JNI(GetMethodID, late, "<init>", "()V")) != NULL);
    SAY_NUMBER(JNI(ToReflectedField, late, count, JNI_TRUE) != NULL);
    SAY_NUMBER(JNI(ToReflectedMethod, late, JNI(GetStaticMethodID, late, "method", "()V"), JNI_TRUE) != NULL);
}

NATIVE(void, JniCareless_forgetClearedException, jclass cls) {
    JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), "to be forgotten");
    jthrowable thrown = JNI(ExceptionOccurred);
    jweak watched = JNI(NewWeakGlobalRef, thrown);
    JNI(DeleteLocalRef, thrown);
    SAY_NUMBER(JNI(GetStaticFieldID, cls, "tiny", "D") != NULL);
    JNI(ExceptionClear);
    collect(env);
    SAY_NUMBER(JNI(IsSameObject, watched, NULL));
}

static JavaVM *vm;

// As the destructor of a C++ wrapper around a global reference does.
__attribute__((destructor)) static void clean_up(void) {
    JNIEnv *env;
    if (vm && (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) == JNI_OK)
        SAY_NUMBER(JNI(FindClass, "java/lang/String") != NULL);
}

static void *run_blocking(void *unused) {
    JNIEnv *env;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    jclass cls = JNI(FindClass, "JniCareless");
    JNI(CallStaticVoidMethod, cls, JNI(GetStaticMethodID, cls, "onBlockingThread", "()V"));
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(void, JniCareless_runWithSignalsBlocked, jclass cls) {
    pthread_t thread;
    if (JNI(GetJavaVM, &vm) == JNI_OK && pthread_create(&thread, NULL, run_blocking, NULL) == 0)
        pthread_join(thread, NULL);
}
