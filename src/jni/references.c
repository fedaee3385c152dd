// Local, global and weak references.
#include "jni/functions.h"

enum { MAX_LOCAL_CAPACITY = 1 << 16 };

jobject jni_local(Thread *t, const Object *object) {
    if (!object)
        return NULL;
    LocalFrame *frame = &t->locals;
    if (LIKELY(!frame->holes))
        return (jobject)handle_new(t, object).slot;
    while (frame->lowest_hole->bits)
        frame->lowest_hole++;
    frame->holes--;
    *frame->lowest_hole = object_ref(object);
    return (jobject)frame->lowest_hole++;
}

static Ref *frame_base(const Thread *t) { return t->locals.base ? t->locals.base : t->handle_base; }

void jni_delete_local(Thread *t, jobject reference) {
    Ref *slot = (Ref *)reference;
    // An argument's slot lies in the Java frame, and stays as it is.
    if (slot < t->handle_base || slot >= t->handle_top || !slot->bits)
        return;
    *slot = NULL_REF;
    if (slot < frame_base(t))
        return;
    LocalFrame *frame = &t->locals;
    if (slot == t->handle_top - 1) {
        t->handle_top--;
    } else if (frame->holes++ == 0 || slot < frame->lowest_hole) {
        frame->lowest_hole = slot;
    }
}

static void JNICALL delete_local(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    jni_delete_local(t, reference);
}

static jobject JNICALL new_local(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    return jni_local(t, jni_object(reference));
}

static jint JNICALL ensure_local_capacity(JNIEnv *env, jint capacity) {
    const Thread *t = env_thread(env);
    return capacity >= 0 && capacity <= MIN(MAX_LOCAL_CAPACITY, t->handle_end - t->handle_top) ? JNI_OK : JNI_ERR;
}

static jint JNICALL push_local_frame(JNIEnv *env, jint capacity) {
    if (ensure_local_capacity(env, capacity) != JNI_OK)
        return JNI_ERR;
    Thread *t = env_thread(env);
    LocalFrame *outer = memory_allocate(sizeof *outer);
    *outer = t->locals;
    t->locals = (LocalFrame){.base = t->handle_top, .outer = outer};
    return JNI_OK;
}

static void restore_outer_frame(Thread *t) {
    LocalFrame *outer = t->locals.outer;
    t->locals = *outer;
    free(outer);
}

void jni_drop_pushed_frames(Thread *t) {
    while (t->locals.outer)
        restore_outer_frame(t);
}

static jobject JNICALL pop_local_frame(JNIEnv *env, jobject result) {
    ENTER_VM(env);
    const Object *kept = jni_object(result);
    if (t->locals.outer) {
        t->handle_top = t->locals.base;
        restore_outer_frame(t);
    }
    return jni_local(t, kept);
}

static jobject new_global_of(JNIEnv *env, jobject reference, GlobalKind kind) {
    ENTER_VM(env);
    const Object *object = jni_object(reference);
    TRY_OR_NULL(object);
    return (jobject)((char *)global_handle_new(kind, object).slot +
                     (kind == GLOBAL_WEAK ? JNI_TAG_WEAK : JNI_TAG_GLOBAL));
}

static jobject JNICALL new_global(JNIEnv *env, jobject reference) {
    return new_global_of(env, reference, GLOBAL_STRONG);
}
static jweak JNICALL new_weak(JNIEnv *env, jobject reference) { return new_global_of(env, reference, GLOBAL_WEAK); }

static jobjectRefType JNICALL reference_type(UNUSED JNIEnv *env, jobject reference) {
    static const jobjectRefType by_tag[] = {[JNI_TAG_LOCAL] = JNILocalRefType,
                                            [JNI_TAG_GLOBAL] = JNIGlobalRefType,
                                            [JNI_TAG_WEAK] = JNIWeakGlobalRefType,
                                            [JNI_TAG_MASK] = JNIInvalidRefType};
    return reference ? by_tag[(uintptr_t)reference & JNI_TAG_MASK] : JNIInvalidRefType;
}

static void JNICALL delete_global(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    if ((uintptr_t)reference & JNI_TAG_MASK)
        global_handle_free(jni_handle(reference));
}

static jboolean JNICALL is_same_object(JNIEnv *env, jobject first, jobject second) {
    ENTER_VM(env);
    return jni_object(first) == jni_object(second);
}

void jni_install_references(JniTable *table) {
    table->NewLocalRef = new_local;
    table->DeleteLocalRef = delete_local;
    table->EnsureLocalCapacity = ensure_local_capacity;
    table->PushLocalFrame = push_local_frame;
    table->PopLocalFrame = pop_local_frame;
    table->NewGlobalRef = new_global;
    table->DeleteGlobalRef = delete_global;
    table->NewWeakGlobalRef = new_weak;
    table->DeleteWeakGlobalRef = delete_global;
    table->GetObjectRefType = reference_type;
    table->IsSameObject = is_same_object;
}
