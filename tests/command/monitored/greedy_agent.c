// An agent that wants what only a debugger's VM has.
#include <jvmti.h>

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *settings, void *reserved) {
    jvmtiEnv *tool;
    (*vm)->GetEnv(vm, (void **)&tool, JVMTI_VERSION_1_2);
    (*tool)->SetTag(tool, NULL, 0);
    return (*tool)->AddCapabilities(tool, &(jvmtiCapabilities){.can_pop_frame = 1, .can_redefine_classes = 1});
}
