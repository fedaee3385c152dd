#include "report.h"
#include <string.h>

#define AS_EXERCISE(Name, Type, member, descriptor, value)                                              \
    static void exercise_##Name(JNIEnv *env) {                                                          \
        Type##Array array = JNI(New##Name##Array, 4);                                                   \
        Type region[4] = {value, value};                                                                \
        JNI(Set##Name##ArrayRegion, array, 1, 2, region);                                               \
        Type *elements = JNI(Get##Name##ArrayElements, array, NULL);                                    \
        elements[0] = elements[1];                                                                      \
        JNI(Release##Name##ArrayElements, array, elements, JNI_COMMIT);                                 \
        elements[3] = 1;                                                                                \
        JNI(Release##Name##ArrayElements, array, elements, JNI_ABORT);                                  \
        elements = JNI(Get##Name##ArrayElements, array, NULL);                                          \
        elements[2] = 0;                                                                                \
        JNI(Release##Name##ArrayElements, array, elements, 0);                                          \
        JNI(Get##Name##ArrayRegion, array, 0, 4, region);                                               \
        SAY(#Name " %d: %g %g %g %g", JNI(GetArrayLength, array), (double)region[0], (double)region[1], \
            (double)region[2], (double)region[3]);                                                      \
    }
PRIMITIVES(AS_EXERCISE)

NATIVE(void, JniData_arrays, jclass cls) {
#define AS_CALL(Name, ...) exercise_##Name(env);
    PRIMITIVES(AS_CALL)
    jintArray ints = JNI(NewIntArray, 3);
    jint region[3];
    SAY_THROWN(JNI(GetIntArrayRegion, ints, 3, 0, region));
    SAY_THROWN(JNI(GetIntArrayRegion, ints, 2, 2, region));
    SAY_THROWN(JNI(SetIntArrayRegion, ints, -1, 1, region));
    SAY_THROWN(JNI(SetIntArrayRegion, ints, 1, -1, region));
    SAY_THROWN(JNI(GetIntArrayRegion, ints, 1, 0x7fffffff, region));
    SAY_THROWN(JNI(NewByteArray, -1));
    jboolean is_copy = JNI_TRUE;
    jint *pinned = JNI(GetPrimitiveArrayCritical, ints, &is_copy);
    pinned[2] = 99;
    JNI(ReleasePrimitiveArrayCritical, ints, pinned, 0);
    JNI(GetIntArrayRegion, ints, 2, 1, region);
    SAY("critical: copy %d, wrote %d", is_copy, region[0]);

    jobjectArray strings = JNI(NewObjectArray, 2, JNI(FindClass, "java/lang/String"), JNI(NewStringUTF, "initial"));
    JNI(SetObjectArrayElement, strings, 0, NULL);
    SAY_OBJECT(JNI(GetObjectArrayElement, strings, 0));
    SAY_OBJECT(JNI(GetObjectArrayElement, strings, 1));
    SAY_THROWN(JNI(GetObjectArrayElement, strings, 2));
    SAY_THROWN(JNI(SetObjectArrayElement, strings, -1, NULL));
    SAY_THROWN(JNI(SetObjectArrayElement, strings, 1, cls));
    SAY_THROWN(JNI(SetObjectArrayElement, JNI(NewObjectArray, 1, JNI(FindClass, "[I"), ints), 0, cls));
}

static void say_units(JNIEnv *env, const char *label, jstring string) {
    const jchar *chars = JNI(GetStringChars, string, NULL);
    for (jsize i = 0; i < JNI(GetStringLength, string); i++)
        printf("%04x ", chars[i]);
    SAY("%s, %d bytes", label, JNI(GetStringUTFLength, string));
    JNI(ReleaseStringChars, string, chars);
}

NATIVE(void, JniData_strings, __attribute__((unused)) jclass cls, jstring wide) {
    say_units(env, "argument", wide);
    const char *utf8 = JNI(GetStringUTFChars, wide, NULL);
    for (const char *at = utf8; *at; at++)
        printf("%02x ", (unsigned char)*at);
    say_units(env, "and back", JNI(NewStringUTF, utf8));
    JNI(ReleaseStringUTFChars, wide, utf8);
    say_units(env, "Latin-1", JNI(NewString, ((jchar[]){'a', 0xff}), 2));
    say_units(env, "empty", JNI(NewString, NULL, 0));
    SAY_OBJECT(JNI(NewStringUTF, NULL));
    SAY("empty: '%s'", utf8 = JNI(GetStringUTFChars, JNI(NewStringUTF, ""), NULL));
    JNI(ReleaseStringUTFChars, wide, utf8);

    const jchar *critical = JNI(GetStringCritical, wide, NULL);
    jchar units[2] = {critical[3]};
    JNI(ReleaseStringCritical, wide, critical);
    SAY_NUMBER(units[0]);
    JNI(GetStringRegion, wide, 4, 2, units);
    SAY_NUMBER(units[1]);
    char bytes[16];
    memset(bytes, 'x', sizeof bytes);
    JNI(GetStringUTFRegion, wide, 2, 2, bytes);
    SAY_NUMBER(strcmp(bytes, "\u00e9\u20ac"));
    SAY_THROWN(JNI(GetStringRegion, wide, 6, 2, units));
    SAY_THROWN(JNI(GetStringUTFRegion, wide, -1, 1, bytes));
}

NATIVE(jobject, JniData_buffers, jclass cls, jobject direct, jobject on_heap) {
    static char memory[] = "native";
    char *address = JNI(GetDirectBufferAddress, direct);
    address[4] = (char)(address[3] + 1);
    SAY_NUMBER(JNI(GetDirectBufferCapacity, direct));
    SAY_NUMBER(JNI(GetDirectBufferCapacity, on_heap));
    SAY_NUMBER(JNI(GetDirectBufferAddress, cls) == NULL);
    return JNI(NewDirectByteBuffer, memory, sizeof memory);
}

// Each round deletes a reference that is not the newest, so the table stays small only if slots are used again.
static void walk_hand_over_hand(JNIEnv *env, jobject start) {
    jobject current = JNI(NewLocalRef, start);
    for (int round = 0; round < 3000000; round++) {
        jobject next = JNI(NewLocalRef, current);
        JNI(DeleteLocalRef, current);
        current = next;
    }
    SAY_OBJECT(current);
}

NATIVE(void, JniData_references, jclass cls, jobject argument) {
    jobject kept = JNI(NewStringUTF, "kept"), dropped = JNI(NewStringUTF, "dropped");
    jobject global = JNI(NewGlobalRef, kept);
    jweak weak_kept = JNI(NewWeakGlobalRef, global), weak_dropped = JNI(NewWeakGlobalRef, dropped);
    SAY("types: %d %d %d %d %d", JNI(GetObjectRefType, kept), JNI(GetObjectRefType, argument),
        JNI(GetObjectRefType, global), JNI(GetObjectRefType, weak_kept), JNI(GetObjectRefType, NULL));
    JNI(DeleteLocalRef, kept);
    JNI(DeleteLocalRef, dropped);
    JNI(DeleteLocalRef, NULL);
    collect(env);
    SAY_OBJECT(weak_kept);
    SAY_NUMBER(JNI(IsSameObject, weak_kept, global));
    SAY_NUMBER(JNI(IsSameObject, weak_dropped, NULL));
    SAY_NUMBER(JNI(NewLocalRef, weak_dropped) == NULL && JNI(NewGlobalRef, weak_dropped) == NULL);
    JNI(DeleteGlobalRef, global);
    collect(env);
    SAY_OBJECT(weak_kept);
    JNI(DeleteWeakGlobalRef, weak_kept);
    JNI(DeleteWeakGlobalRef, weak_dropped);

    SAY_NUMBER(JNI(EnsureLocalCapacity, 1000));
    SAY_NUMBER(JNI(EnsureLocalCapacity, -1));
    SAY_NUMBER(JNI(PushLocalFrame, 4));
    jweak inner = JNI(NewWeakGlobalRef, JNI(AllocObject, cls));
    jobject result = JNI(PopLocalFrame, JNI(NewStringUTF, "from the frame"));
    collect(env);
    SAY_OBJECT(result);
    SAY_NUMBER(JNI(IsSameObject, inner, NULL));
    walk_hand_over_hand(env, argument);
    SAY_NUMBER(JNI(PushLocalFrame, 4)); // never popped
}
