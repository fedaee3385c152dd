#include <jni.h>

JNIEXPORT void JNICALL Java_Races_storeNatively(JNIEnv *env, jclass races, jobject holder, jobject cell) {
    (void)races;
    jfieldID plain = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, holder), "plain", "LRaces$Cell;");
    jweak weak = (*env)->NewWeakGlobalRef(env, cell);
    jobject strong = (*env)->NewGlobalRef(env, weak);
    (*env)->SetObjectField(env, holder, plain, strong);
    (*env)->DeleteGlobalRef(env, strong);
    (*env)->DeleteWeakGlobalRef(env, weak);
}
