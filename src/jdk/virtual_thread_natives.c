// The natives that came with virtual threads in JDK 21: the current and the carrier thread, and scoped values.
#include "code/frame.h"
#include "jdk/builtins.h"
#include "jni/env.h"

BUILTIN(current_carrier) {
    result->ref = t->object;
    return true;
}

JVM_EXPORT(jobject, JVM_CurrentCarrierThread, JNIEnv *env, UNUSED jclass cls) {
    ENTER_VM(env);
    return jni_local(t, ref_object(t->object));
}

BUILTIN(set_current_thread) {
    t->current_object = arguments.first[-1].ref;
    return true;
}

JVM_EXPORT(void, JVM_SetCurrentThread, JNIEnv *env, UNUSED jobject carrier, jobject thread) {
    ENTER_VM(env);
    t->current_object = *jni_handle(thread).slot;
}

// The library takes the ids of new threads from this word. Those below it are for the main thread.
JVM_EXPORT(jlong, JVM_GetNextThreadIdOffset, UNUSED JNIEnv *env, UNUSED jclass cls) {
    static int64_t next_id = 4;
    return (jlong)(uintptr_t)&next_id;
}

BUILTIN(scoped_value_cache) {
    result->ref = t->scoped_value_cache;
    return true;
}

JVM_EXPORT(jobject, JVM_ScopedValueCache, JNIEnv *env, UNUSED jclass cls) {
    ENTER_VM(env);
    return jni_local(t, ref_object(t->scoped_value_cache));
}

BUILTIN(set_scoped_value_cache) {
    t->scoped_value_cache = arguments.first->ref;
    return true;
}

JVM_EXPORT(void, JVM_SetScopedValueCache, JNIEnv *env, UNUSED jclass cls, jobject cache) {
    ENTER_VM(env);
    t->scoped_value_cache = *jni_handle(cache).slot;
}

// The innermost runWith(bindings, task), for a library that has lost track of its bindings.
JVM_EXPORT(jobject, JVM_FindScopedValueBindings, JNIEnv *env, UNUSED jclass cls) {
    ENTER_VM(env);
    for (MethodWalk walk = method_walk(t); method_walk_next(&walk);) {
        const Class *holder = walk.method->holder;
        if (symbol_is(walk.method->name, TEXT("runWith")) &&
            (holder == library.classes.Thread || symbol_is(holder->name, TEXT("java/lang/ScopedValue$Carrier"))))
            return jni_local(t, method_walk_local_object(&walk, 1));
    }
    return NULL;
}

// These only tell JVMTI and Flight Recorder, or keep their argument from being optimised away.
#define NOTHING_TO_DO(name) \
    JVM_EXPORT(void, name, void) {}
NOTHING_TO_DO(JVM_EnsureMaterializedForStackWalk_func)
NOTHING_TO_DO(JVM_VirtualThreadDisableSuspend)
NOTHING_TO_DO(JVM_VirtualThreadEnd)
NOTHING_TO_DO(JVM_VirtualThreadHideFrames)
NOTHING_TO_DO(JVM_VirtualThreadMount)
NOTHING_TO_DO(JVM_VirtualThreadPinnedEvent)
NOTHING_TO_DO(JVM_VirtualThreadStart)
NOTHING_TO_DO(JVM_VirtualThreadUnmount)
BUILTIN(do_nothing) { return true; }

#define THREAD "java/lang/Thread"
const BuiltinEntry virtual_thread_builtins[] = {
    {THREAD, "currentCarrierThread", NULL, current_carrier},
    {THREAD, "setCurrentThread", NULL, set_current_thread},
    {THREAD, "scopedValueCache", NULL, scoped_value_cache},
    {THREAD, "setScopedValueCache", NULL, set_scoped_value_cache},
    {"java/lang/VirtualThread", "notifyJvmtiStart", NULL, do_nothing},
    {"java/lang/VirtualThread", "notifyJvmtiEnd", NULL, do_nothing},
    {"java/lang/VirtualThread", "notifyJvmtiMount", NULL, do_nothing},
    {"java/lang/VirtualThread", "notifyJvmtiUnmount", NULL, do_nothing},
    {"java/lang/VirtualThread", "notifyJvmtiHideFrames", NULL, do_nothing},
    {"java/lang/VirtualThread", "notifyJvmtiDisableSuspend", NULL, do_nothing},
    {THREAD, "ensureMaterializedForStackWalk", NULL, do_nothing},
    {0},
};
