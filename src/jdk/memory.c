// memory.c: the natives of Runtime's memory methods and of java.lang.ref.
#include "base/options.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "gc/references.h"
#include "gc/statistics.h"
#include "jdk/builtins.h"
#include "jni/env.h"
#include "os/machine.h"

static bool refers_to(const Object *reference, const Object *object) {
    return heap_load(reference, offsets.reference_referent) == object;
}

// The load hides a referent that a concurrent collector has found dead. A store would log it, and so revive it.
static void clear(Object *reference) {
    if (!refers_to(reference, NULL))
        heap_store(reference, offsets.reference_referent, NULL);
}

BUILTIN(reference_refers_to) {
    *result = int_value(refers_to(argument_object(arguments, 0), argument_object(arguments, 1)));
    return true;
}

BUILTIN(reference_clear) {
    clear(argument_object(arguments, 0));
    return true;
}

const BuiltinEntry reference_builtins[] = {
    {"java/lang/ref/Reference", "refersTo0", NULL, reference_refers_to},
    {"java/lang/ref/PhantomReference", "refersTo0", NULL, reference_refers_to},
    {"java/lang/ref/Reference", "clear0", NULL, reference_clear},
    {"java/lang/ref/PhantomReference", "clear0", NULL, reference_clear},
    {0},
};

JVM_EXPORT(jboolean, JVM_ReferenceRefersTo, JNIEnv *env, jobject reference, jobject object) {
    ENTER_VM(env);
    return refers_to(jni_object(reference), jni_object(object));
}

JVM_EXPORT(jboolean, JVM_PhantomReferenceRefersTo, JNIEnv *env, jobject reference, jobject object) {
    return JVM_ReferenceRefersTo(env, reference, object);
}

JVM_EXPORT(void, JVM_ReferenceClear, JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    clear(jni_object(reference));
}

JVM_EXPORT(jobject, JVM_GetAndClearReferencePendingList, JNIEnv *env) {
    ENTER_VM(env);
    return jni_local(t, references_take_pending());
}

JVM_EXPORT(jboolean, JVM_HasReferencePendingList, JNIEnv *env) {
    ENTER_VM(env);
    return references_are_pending();
}

JVM_EXPORT(void, JVM_WaitForReferencePendingList, JNIEnv *env) {
    ENTER_VM(env);
    references_await_pending(t);
}

JVM_EXPORT(void, JVM_GC, void) {
    ENTER_VM(thread_env(current_thread));
    if (!options.disable_explicit_gc)
        heap_collect(t);
}

JVM_EXPORT(jlong, JVM_TotalMemory, void) {
    ENTER_VM(thread_env(current_thread));
    return (jlong)heap_committed_bytes();
}

JVM_EXPORT(jlong, JVM_FreeMemory, void) {
    ENTER_VM(thread_env(current_thread));
    HeapUsage usage = heap_usage();
    return (jlong)(usage.committed - usage.used);
}

JVM_EXPORT(jlong, JVM_MaxMemory, void) { return (jlong)heap_max_bytes(); }

// Milliseconds since the whole heap was last looked at.
JVM_EXPORT(jlong, JVM_MaxObjectInspectionAge, void) {
    ENTER_VM(thread_env(current_thread));
    return (jlong)nanos_as_millis(os_uptime_nanos() - collection_records[COLLECTION_FULL].end_nanos);
}

JVM_EXPORT(jboolean, JVM_IsFinalizationEnabled, void) { return !options.skip_finalizers; }
// It only tells Flight Recorder.
JVM_EXPORT(void, JVM_ReportFinalizationComplete, void) {}
