#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "report.h"

NATIVE(void, JniEdges_names, jclass cls) {
    const char *names[] = {"java.lang.String", "", "I", "[V", "[", "[Lno/Such;", "Ljava/lang/String;", "L;", "a//b"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        SAY_THROWN(JNI(FindClass, names[i]));
    SAY_THROWN(JNI(FindClass, "[LJniEdges$Broken;"));
    for (int attempt = 0; attempt < 2; attempt++)
        SAY_THROWN(JNI(FindClass, "JniEdges$Broken"));
}

NATIVE(void, JniEdges_members, jclass cls, jobject object) {
    jclass face = JNI(FindClass, "JniEdges$Face"), derived = JNI(GetObjectClass, object);
    SAY_THROWN(JNI(GetStaticMethodID, face, "helper", "()V"));
    SAY_THROWN(JNI(GetStaticMethodID, derived, "helper", "()V"));
    SAY_THROWN(JNI(GetStaticMethodID, derived, "shared", "()V"));
    SAY_THROWN(JNI(GetMethodID, derived, "hidden", "()I"));
    SAY_THROWN(JNI(GetMethodID, face, "<init>", "()V"));
    SAY_NUMBER(JNI(CallIntMethod, object, JNI(GetMethodID, JNI(GetSuperclass, derived), "required", "()I")));
    SAY_NUMBER(JNI(CallIntMethod, object, JNI(GetMethodID, face, "hidden", "()I")));
    SAY_NUMBER(JNI(CallNonvirtualIntMethod, object, face, JNI(GetMethodID, derived, "given", "()I")));
    SAY_NUMBER(JNI(GetStaticIntField, derived, JNI(GetStaticFieldID, derived, "CONSTANT", "I")));
    jclass ints = JNI(FindClass, "[I");
    jmethodID clone = JNI(GetMethodID, ints, "clone", "()Ljava/lang/Object;");
    SAY_NUMBER(JNI(GetArrayLength, JNI(CallObjectMethod, JNI(NewIntArray, 3), clone)));
    SAY_THROWN(JNI(GetFieldID, ints, "length", "I"));
    SAY_THROWN(JNI(AllocObject, ints));
}

NATIVE(void, JniEdges_failures, jclass cls, jobject unlocked) {
    SAY_THROWN(JNI(ThrowNew, JNI(FindClass, "JniEdges$Shy"), "private"));
    SAY_THROWN(JNI(ThrowNew, JNI(FindClass, "JniEdges$Failing"), "lost"));
    SAY_THROWN(SAY_NUMBER(JNI(MonitorExit, unlocked)));
    SAY_THROWN(SAY_NUMBER(JNI(MonitorEnter, NULL)));
    SAY_THROWN(JNI(NewObjectArray, -1, cls, NULL));
    SAY_THROWN(JNI(NewLongArray, 0x7fffffff));
    SAY_THROWN(SAY_NUMBER(JNI(PushLocalFrame, 1 << 20)));
    SAY_NUMBER(JNI(GetDirectBufferCapacity, NULL));
}
