#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "report.h"
#include <pthread.h>

static JavaVM *the_vm;

static jint registered(JNIEnv *env, jclass cls) { return 11; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    SAY_NUMBER((*vm)->GetEnv(vm, (void **)&env, 0x7fff));
    SAY_NUMBER((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6));
    SAY_NUMBER(JNI(GetVersion));
    SAY_NUMBER(JNI(GetJavaVM, &the_vm) == JNI_OK && the_vm == vm);
    jclass cls = JNI(FindClass, "JniLinking");
    SAY_NUMBER(JNI(RegisterNatives, cls, &((JNINativeMethod){"registered", "()I", (void *)registered}), 1));
    SAY_THROWN(JNI(RegisterNatives, cls, &((JNINativeMethod){"registered", "()J", (void *)registered}), 1));
    SAY_THROWN(JNI(RegisterNatives, cls, &((JNINativeMethod){"again", "(I)I", (void *)registered}), 1));
    return JNI_VERSION_10;
}

NATIVE(jint, JniLinking_overloaded__I, jclass cls, jint value) { return value + 100; }
NATIVE(jint, JniLinking_overloaded___3Ljava_lang_String_2J, jclass cls, jobjectArray values, jlong extra) {
    return JNI(GetArrayLength, values) + (jint)extra;
}
NATIVE(jint, JniLinking_caf_000e9, jclass cls) { return 3; }
NATIVE(jint, JniLinking_00024Loaded_in_1side, jclass cls) { return 4; }
NATIVE(jboolean, JniLinking_sloppyBoolean, jclass cls) { return 2; }
NATIVE(jbyte, JniLinking_narrow, jclass cls, jint value) { return (jbyte)value; }
NATIVE(jfloat, JniLinking_half, jclass cls, jfloat value) { return value / 2; }
NATIVE(void, JniLinking_rebind, jclass cls) { SAY_NUMBER(JNI(UnregisterNatives, cls)); }

NATIVE(jlong, JniLinking_words, jclass cls, jbyte a, jshort b, jchar c, jboolean d, jint e, jlong f) {
    SAY("%d %d %d %d %d", a, b, c, d, e);
    return -f;
}

NATIVE(jdouble, JniLinking_mixed, jobject self, jint a, jfloat b, jlong c, jdouble d, jobject e, jfloat f, jbyte g,
       jdouble h, jdouble i, jdouble j, jdouble k, jdouble l, jfloat m, jint n, jlong o, jobject p, jshort q) {
    collect(env);
    SAY("%d %g %ld %g %d %g %d %g %g %g %g %g %g %d %ld %d", a, b, c, d, e == NULL, f, g, h, i, j, k, l, m, n, o, q);
    SAY_OBJECT(JNI(GetObjectClass, self));
    SAY_OBJECT(JNI(GetObjectClass, p));
    return d / 8;
}

NATIVE(void, JniLinking_classes, jclass cls, jbyteArray file, jobject loader, jobject method, jobject field) {
    jbyte *bytes = JNI(GetByteArrayElements, file, NULL);
    jsize length = JNI(GetArrayLength, file);
    SAY_THROWN(JNI(DefineClass, "Other", loader, bytes, length));
    SAY_THROWN(JNI(DefineClass, "JniLinking$Loaded", loader, bytes, length - 1));
    SAY_OBJECT(JNI(AllocObject, JNI(DefineClass, NULL, loader, bytes, length)));
    JNI(ReleaseByteArrayElements, file, bytes, JNI_ABORT);

    SAY_THROWN(JNI(FindClass, "no/Such"));
    jclass strings = JNI(FindClass, "[Ljava/lang/String;"), objects = JNI(FindClass, "[Ljava/lang/Object;");
    SAY_OBJECT(JNI(GetSuperclass, strings));
    SAY_OBJECT(JNI(GetSuperclass, JNI(FindClass, "java/lang/Runnable")));
    SAY("assignable: %d %d", JNI(IsAssignableFrom, strings, objects), JNI(IsAssignableFrom, objects, strings));
    SAY("instance: %d %d", JNI(IsInstanceOf, NULL, cls), JNI(IsInstanceOf, file, objects));
    SAY_OBJECT(JNI(GetModule, strings));
    SAY_THROWN(JNI(GetModule, NULL));

    jmethodID method_id = JNI(FromReflectedMethod, method);
    jfieldID field_id = JNI(FromReflectedField, field);
    SAY_NUMBER(JNI(CallStaticIntMethod, cls, method_id, 2) + JNI(GetStaticIntField, cls, field_id));
    SAY_OBJECT(JNI(ToReflectedMethod, cls, method_id, JNI_TRUE));
    SAY_OBJECT(JNI(ToReflectedMethod, cls, JNI(GetMethodID, cls, "<init>", "()V"), JNI_FALSE));
    SAY_OBJECT(JNI(ToReflectedField, cls, field_id, JNI_TRUE));
}

NATIVE(jobject, JniLinking_raise, jclass cls, jthrowable thrown) {
    jclass kind = JNI(FindClass, "java/io/IOException");
    JNI(ThrowNew, kind, NULL);
    SAY_NUMBER(JNI(ExceptionCheck));
    JNI(ExceptionDescribe);
    SAY_NUMBER(JNI(ExceptionCheck));
    SAY_NUMBER(thrown ? JNI(Throw, thrown) : JNI(ThrowNew, kind, "made here"));
    return cls;
}

NATIVE(jint, JniLinking_recurse, jclass cls, jint depth) {
    return JNI(CallStaticIntMethod, cls, JNI(GetStaticMethodID, cls, "again", "(I)I"), depth);
}

NATIVE(jint, JniLinking_lock, jclass cls, jobject object, jboolean enter) {
    return enter ? JNI(MonitorEnter, object) : JNI(MonitorExit, object);
}

static void *run_attached(void *unused) {
    JavaVM *vm = the_vm;
    for (int as_daemon = 0; as_daemon < 2; as_daemon++) {
        JNIEnv *env;
        SAY_NUMBER((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8));
        JavaVMAttachArgs arguments = {JNI_VERSION_1_8, as_daemon ? NULL : "visitor", NULL};
        SAY_NUMBER((as_daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env,
                                                                                                 &arguments));
        jclass cls = JNI(FindClass, "JniLinking");
        JNI(CallStaticVoidMethod, cls, JNI(GetStaticMethodID, cls, "onAttachedThread", "()V"));
        // Detaching releases it, or the second round would block.
        JNI(MonitorEnter, JNI(FindClass, "java/lang/Void"));
        SAY_NUMBER((*vm)->DetachCurrentThread(vm));
    }
    return NULL;
}

NATIVE(void, JniLinking_runAttached, jclass cls) {
    SAY_NUMBER((*the_vm)->DetachCurrentThread(the_vm));
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_attached, NULL) == 0)
        pthread_join(thread, NULL);
}
