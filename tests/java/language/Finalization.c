#include <jni.h>

JNIEXPORT jobject JNICALL Java_Finalization_allocate(JNIEnv *env, jclass self, jclass cls) {
    return (*env)->AllocObject(env, cls);
}

JNIEXPORT void JNICALL Java_Finalization_construct(JNIEnv *env, jclass self, jobject object, jclass cls) {
    (*env)->CallNonvirtualVoidMethod(env, object, cls, (*env)->GetMethodID(env, cls, "<init>", "()V"));
}
