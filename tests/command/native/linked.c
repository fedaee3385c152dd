// A program that is linked with libjvm.so, and prints the name of the VM that it gets.
#include <jni.h>
#include <stdio.h>

int main(void) {
    JavaVM *vm;
    JNIEnv *env;
    if (JNI_CreateJavaVM(&vm, (void **)&env, &(JavaVMInitArgs){.version = JNI_VERSION_10}) != JNI_OK)
        return 1;
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID get = (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring name = (*env)->CallStaticObjectMethod(env, system, get, (*env)->NewStringUTF(env, "java.vm.name"));
    puts((*env)->GetStringUTFChars(env, name, NULL));
    return (*vm)->DestroyJavaVM(vm);
}
