#include <jni.h>

JNIEXPORT void JNICALL Java_BusyNatives_add(JNIEnv *env, jobject self, jint times) {
    jfieldID count = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, self), "count", "I");
    while (times-- > 0)
        (*env)->SetIntField(env, self, count, (*env)->GetIntField(env, self, count) + 1);
}
