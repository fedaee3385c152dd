// A program that embeds the libjvm.so named by its argument, and prints what the invocation interface answers.
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>

#define SAY(expression) (printf("%s: %d\n", #expression, (int)(expression)), fflush(stdout))

static JavaVM *vm;

static jint parse(JNIEnv *env, const char *property) {
    jclass integers = (*env)->FindClass(env, "java/lang/Integer");
    jmethodID get = (*env)->GetStaticMethodID(env, integers, "getInteger", "(Ljava/lang/String;)Ljava/lang/Integer;");
    jobject box = (*env)->CallStaticObjectMethod(env, integers, get, (*env)->NewStringUTF(env, property));
    return (*env)->CallIntMethod(env, box, (*env)->GetMethodID(env, integers, "intValue", "()I"));
}

static void *visit_and_destroy(__attribute__((unused)) void *argument) {
    JNIEnv *env, *again;
    SAY((*vm)->AttachCurrentThread(vm, (void **)&env, NULL));
    SAY((*vm)->AttachCurrentThread(vm, (void **)&again, NULL) == JNI_OK && again == env);
    SAY(parse(env, "answer"));
    SAY((*vm)->DetachCurrentThread(vm));
    SAY((*vm)->DestroyJavaVM(vm));
    return NULL;
}

int main(int count, char **arguments) {
    void *library = count == 2 ? dlopen(arguments[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
    if (!library)
        return 2;
    __typeof__(JNI_GetDefaultJavaVMInitArgs) *defaults = dlsym(library, "JNI_GetDefaultJavaVMInitArgs");
    __typeof__(JNI_GetCreatedJavaVMs) *created = dlsym(library, "JNI_GetCreatedJavaVMs");
    __typeof__(JNI_CreateJavaVM) *create = dlsym(library, "JNI_CreateJavaVM");

    JavaVMOption options[] = {{(char *)"-Danswer=42", NULL}, {(char *)"-Xunheard-of", NULL}};
    JavaVMInitArgs settings = {JNI_VERSION_10, 2, options, JNI_TRUE};
    SAY(defaults(&(JavaVMInitArgs){.version = JNI_VERSION_1_8}));
    SAY(defaults(&(JavaVMInitArgs){.version = 0x7fff0000}));
    JavaVM *found = NULL;
    jsize found_count = -1;
    SAY(created(&found, 1, &found_count) + found_count);

    JNIEnv *env, *other;
    SAY(create(&vm, (void **)&env, &(JavaVMInitArgs){.version = 0x7fff0000}));
    SAY(create(&vm, (void **)&env, &(JavaVMInitArgs){.version = JNI_VERSION_1_1}));
    SAY(create(&vm, (void **)&env, &settings));
    SAY(created(&found, 1, &found_count) == JNI_OK && found_count == 1 && found == vm);
    SAY(parse(env, "answer"));
    SAY(create(&found, (void **)&other, &settings));
    SAY((*vm)->DetachCurrentThread(vm));
    SAY((*vm)->GetEnv(vm, (void **)&other, JNI_VERSION_10));

    pthread_t thread;
    if (pthread_create(&thread, NULL, visit_and_destroy, NULL) || pthread_join(thread, NULL))
        return 3;
    SAY(created(&found, 1, &found_count) + found_count);
    return 0;
}
