#include <jni.h>

JNIEXPORT void JNICALL Java_NativeMonitors_enter(JNIEnv *env, jclass cls, jobject object) {
    (*env)->MonitorEnter(env, object);
}

JNIEXPORT void JNICALL Java_NativeMonitors_exit(JNIEnv *env, jclass cls, jobject object) {
    (*env)->MonitorExit(env, object);
}
