// A native agent that reports its life cycle, and native methods, some for a Java agent to wrap.
#include <jvmti.h>
#include <stdio.h>
#include <string.h>

static jrawMonitorID lock;
static int subjects_seen;

JNIEXPORT jint JNICALL Java_Transforming_00024Wrapped_answer(JNIEnv *env, jclass cls) { return 42; }

JNIEXPORT jint JNICALL Java_Transforming_00024Child_fromAgent(JNIEnv *env, jclass cls) { return 7; }

static jint JNICALL registered(JNIEnv *env, jclass cls) { return 43; }

JNIEXPORT jint JNICALL Java_Transforming_00024Child_registerAnswer(JNIEnv *env, jclass cls, jclass wrapped) {
    return (*env)->RegisterNatives(env, wrapped, &(JNINativeMethod){"answer", "()I", (void *)registered}, 1);
}

static void report(jvmtiEnv *tool, const char *event) {
    jvmtiPhase phase;
    (*tool)->GetPhase(tool, &phase);
    printf("%s in phase %d, having seen %d\n", event, phase, subjects_seen);
    fflush(stdout);
}

static void JNICALL on_init(jvmtiEnv *tool, JNIEnv *env, jthread thread) {
    char *signature, *error;
    (*tool)->GetClassSignature(tool, (*env)->GetObjectClass(env, thread), &signature, NULL);
    (*tool)->GetErrorName(tool, (*tool)->RawMonitorNotify(tool, lock), &error);
    report(tool, signature);
    report(tool, error);
    (*tool)->Deallocate(tool, (unsigned char *)signature);
    (*tool)->Deallocate(tool, (unsigned char *)error);
}

static void JNICALL on_death(jvmtiEnv *tool, JNIEnv *env) { report(tool, "death"); }

static void JNICALL on_class_file(jvmtiEnv *tool, JNIEnv *env, jclass redefined, jobject loader, const char *name,
                                  jobject domain, jint length, const unsigned char *bytes, jint *new_length,
                                  unsigned char **new_bytes) {
    (*tool)->RawMonitorEnter(tool, lock);
    subjects_seen += name && strcmp(name, "Transforming$Subject") == 0;
    (*tool)->RawMonitorExit(tool, lock);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *settings, void *reserved) {
    jvmtiEnv *tool;
    if ((*vm)->GetEnv(vm, (void **)&tool, JVMTI_VERSION_1_2) != JNI_OK)
        return JNI_ERR;
    (*tool)->CreateRawMonitor(tool, "lock", &lock);
    jvmtiEventCallbacks callbacks = {.VMInit = on_init, .VMDeath = on_death, .ClassFileLoadHook = on_class_file};
    (*tool)->SetEventCallbacks(tool, &callbacks, sizeof callbacks);
    (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
    (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL);
    report(tool, settings);
    return JNI_OK;
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm) {
    puts("unloaded");
    fflush(stdout);
}
