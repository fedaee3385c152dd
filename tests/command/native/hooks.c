// A program that embeds the JVM with an exit hook and an abort hook, and ends as its first argument says.
// A second argument is an option for the JVM.
#include <jni.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void JNICALL on_exit_called(jint status) { dprintf(STDOUT_FILENO, "exit hook %d\n", status); }
static void JNICALL on_abort(void) { dprintf(STDOUT_FILENO, "abort hook\n"); }

int main(int count, char **arguments) {
    JavaVMOption options[] = {
        {(char *)"exit", (void *)on_exit_called}, {(char *)"abort", (void *)on_abort}, {arguments[2], NULL}};
    JavaVM *vm;
    JNIEnv *env;
    if (JNI_CreateJavaVM(&vm, (void **)&env, &(JavaVMInitArgs){JNI_VERSION_10, count, options, JNI_FALSE}) != JNI_OK)
        return 2;
    if (strcmp(arguments[1], "fatal") == 0)
        (*env)->FatalError(env, "cannot go on");
    if (strcmp(arguments[1], "fault") == 0)
        *(volatile int *)0x1230 = 0;
    jclass system = (*env)->FindClass(env, "java/lang/System");
    (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "exit", "(I)V"), 7);
    return 3;
}
