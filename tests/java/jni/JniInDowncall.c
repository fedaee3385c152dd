#include "report.h"

static JavaVM *the_vm;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, __attribute__((unused)) void *reserved) {
    the_vm = vm;
    return JNI_VERSION_10;
}

static JNIEnv *current_env(void) {
    JNIEnv *env;
    (*the_vm)->GetEnv(the_vm, (void **)&env, JNI_VERSION_10);
    return env;
}

JNIEXPORT void delete_the_older(void) {
    JNIEnv *env = current_env();
    jstring older = JNI(NewStringUTF, "older");
    SAY_OBJECT(JNI(NewStringUTF, "newer"));
    JNI(DeleteLocalRef, older);
}

JNIEXPORT void make_several(void) {
    JNIEnv *env = current_env();
    jstring first = JNI(NewStringUTF, "first");
    for (int i = 0; i < 2000; i++)
        JNI(NewStringUTF, "later");
    collect(env);
    SAY_OBJECT(first);
}

static jweak watched;

JNIEXPORT void make_one(void) {
    JNIEnv *env = current_env();
    watched = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "short-lived"));
}

NATIVE(void, JniInDowncall_callAboveDeleted, jclass cls) {
    jstring deleted = JNI(NewStringUTF, "deleted"), name = JNI(NewStringUTF, "make_one");
    JNI(DeleteLocalRef, deleted);
    JNI(CallStaticVoidMethod, cls, JNI(GetStaticMethodID, cls, "call", "(Ljava/lang/String;)V"), name);
    collect(env);
    SAY_NUMBER(JNI(IsSameObject, watched, NULL));
}
