// thread_natives.c: the natives of Thread, Object's monitor methods, and the plain locks that libzip asks for.
#include "base/options.h"
#include "gc/barrier.h"
#include "jdk/builtins.h"
#include "jdk/library_fields.h"
#include "jdk/stack_trace.h"
#include "jni/env.h"
#include "runtime/continuation.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/monitor.h"
#include "runtime/objects.h"
#include "runtime/park.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

BUILTIN(object_wait) { return monitor_wait(t, argument_handle(arguments, 0), argument_long(arguments, 1)); }
BUILTIN(object_notify) { return monitor_notify(t, argument_object(arguments, 0), false); }
BUILTIN(object_notify_all) { return monitor_notify(t, argument_object(arguments, 0), true); }

BUILTIN(current_thread_object) {
    result->ref = t->current_object;
    return true;
}

static bool holds_lock(Thread *t, const Object *object) {
    return object ? monitor_is_held(t, object) : throw_plain(t, NULL_POINTER_EXCEPTION);
}

BUILTIN(thread_holds_lock) {
    *result = int_value(holds_lock(t, argument_object(arguments, 0)));
    return !exception_is_pending(t);
}

const BuiltinEntry thread_builtins[] = {
    {"java/lang/Object", "wait", "(J)V", object_wait},
    {"java/lang/Object", "wait0", NULL, object_wait},
    {"java/lang/Object", "notify", NULL, object_notify},
    {"java/lang/Object", "notifyAll", NULL, object_notify_all},
    {"java/lang/Thread", "currentThread", NULL, current_thread_object},
    {"java/lang/Thread", "holdsLock", NULL, thread_holds_lock},
    {0},
};

// For an entry point whose caller finds any exception pending.
static void leave_pending(UNUSED bool succeeded) {}

JVM_EXPORT(jobject, JVM_CurrentThread, JNIEnv *env, UNUSED jclass cls) {
    ENTER_VM(env);
    return jni_local(t, ref_object(t->current_object));
}

JVM_EXPORT(jboolean, JVM_HoldsLock, JNIEnv *env, UNUSED jclass cls, jobject object) {
    ENTER_VM(env);
    return holds_lock(t, jni_object(object));
}

// JDK 17 can stop a thread before its start. Later libraries lack the field, and never set the flag.
static atomic_bool has_stillborn_threads;
#define IS_STILLBORN(thread) OBJECT_FIELD(bool, thread, FIELD_OFFSET(library.classes.Thread, "stillborn"))

JVM_EXPORT(void, JVM_StartThread, JNIEnv *env, jobject thread) {
    ENTER_VM(env);
    leave_pending(java_thread_start(t, jni_handle(thread), has_stillborn_threads && IS_STILLBORN(jni_object(thread))));
}

JVM_EXPORT(void, JVM_Yield, JNIEnv *env, UNUSED jclass cls) {
    os_thread_yield();
    ENTER_VM(env);
    leave_pending(park_check_stop(t));
}

JVM_EXPORT(void, JVM_Sleep, JNIEnv *env, UNUSED jclass cls, jlong time) {
    ENTER_VM(env);
    leave_pending(park_sleep(t, time, options.jdk_version < 21 ? NANOS_PER_MILLI : 1));
}

JVM_EXPORT(void, JVM_SleepNanos, JNIEnv *env, jclass cls, jlong nanos) { JVM_Sleep(env, cls, nanos); }

// The library has set the thread's flag.
JVM_EXPORT(void, JVM_Interrupt, JNIEnv *env, jobject thread) {
    ENTER_VM(env);
    Thread *target = java_thread_of(jni_object(thread));
    if (target)
        park_cancel(target);
}

// Linux's default scheduler has no priorities that an ordinary user may raise again, so HotSpot ignores them too.
JVM_EXPORT(void, JVM_SetThreadPriority, JNIEnv *env, jobject thread, jint priority) {
    ENTER_VM(env);
    JAVA_THREAD_FIELD(int32_t, jni_object(thread), priority) = priority;
}

JVM_EXPORT(void, JVM_SetNativeThreadName, JNIEnv *env, jobject thread, jstring name) {
    ENTER_VM(env);
    // The process goes by the name of its first thread, and an attached thread is its creator's to name.
    if (java_thread_of(jni_object(thread)) != t || t->is_attached)
        return;
    BUFFER(text);
    string_append_utf8(&text, jni_object(name));
    os_thread_set_name(buffer_string(&text));
}

static void set_stop_exception(Thread *target, void *exception) {
    if (!target->stop_exception.bits)
        target->stop_exception = *(Ref *)exception;
    park_cancel(target);
}

JVM_EXPORT(void, JVM_StopThread, JNIEnv *env, jobject thread, jobject exception) {
    ENTER_VM(env);
    threads_lock(t);
    Thread *target = java_thread_of(jni_object(thread));
    if (target)
        handshake(t, target, set_stop_exception, jni_handle(exception).slot);
    else
        has_stillborn_threads = IS_STILLBORN(jni_object(thread)) = true;
    threads_unlock();
    leave_pending(park_check_stop(t));
}

JVM_EXPORT(void, JVM_SuspendThread, JNIEnv *env, jobject thread) {
    ENTER_VM(env);
    threads_lock(t);
    Thread *target = java_thread_of(jni_object(thread));
    if (target)
        thread_suspend(t, target);
    threads_unlock();
    thread_poll(t);
}

JVM_EXPORT(void, JVM_ResumeThread, JNIEnv *env, jobject thread) {
    ENTER_VM(env);
    threads_lock(t);
    Thread *target = java_thread_of(jni_object(thread));
    if (target)
        thread_resume(target);
    threads_unlock();
}

static Object *all_threads(Thread *t) {
    HANDLE_SCOPE(t);
    threads_lock(t);
    const Ref *found = t->handle_top;
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        if (java_thread_live_object(thread))
            handle_new(t, ref_object(thread->object));
    threads_unlock();
    int32_t count = (int32_t)(t->handle_top - found);
    Object *array = array_new_of(t, library.classes.Thread, count);
    for (int32_t i = 0; array && i < count; i++)
        heap_store_element(array, i, ref_object(found[i]));
    return array;
}

JVM_EXPORT(jobjectArray, JVM_GetAllThreads, JNIEnv *env, UNUSED jclass cls) {
    ENTER_VM(env);
    return jni_local(t, all_threads(t));
}

typedef struct {
    StackCapture capture;
    bool is_alive;
} ThreadTrace;

// As on HotSpot, -XX:MaxJavaStackTraceDepth does not limit these.
static void capture_trace(Thread *target, void *context) {
    ThreadTrace *trace = context;
    stack_capture(&trace->capture, continuation_own_part(target).walk, UINT32_MAX);
    trace->is_alive = true;
}

// Several threads are seen at one instant; one alone is stopped without troubling the others.
static void capture_traces(Thread *t, Handle threads, ThreadTrace *traces, int32_t count) {
    if (count > 1)
        safepoint_begin(t);
    threads_lock(t);
    for (int32_t i = 0; i < count; i++) {
        const Object *object = heap_load_element(deref(threads), i);
        Thread *target = object ? java_thread_of(object) : NULL;
        if (target && count > 1)
            capture_trace(target, &traces[i]);
        else if (target)
            handshake(t, target, capture_trace, &traces[i]);
    }
    threads_unlock();
    if (count > 1)
        safepoint_end(t);
}

static Object *array_of_traces(Thread *t, const ThreadTrace *traces, int32_t count) {
    HANDLE_SCOPE(t);
    Class *trace_class = class_array_of(t, library.classes.StackTraceElement);
    TRY_OR_NULL(trace_class);
    Handle array = handle_new(t, array_new_of(t, trace_class, count));
    TRY_OR_NULL(deref(array));
    for (int32_t i = 0; i < count; i++) {
        if (!traces[i].is_alive)
            continue;
        const Object *trace = stack_trace_of_capture(t, &traces[i].capture);
        TRY_OR_NULL(trace);
        heap_store_element(deref(array), i, trace);
    }
    return deref(array);
}

JVM_EXPORT(jobjectArray, JVM_DumpThreads, JNIEnv *env, UNUSED jclass cls, jobjectArray threads) {
    ENTER_VM(env);
    int32_t count = array_length(jni_object(threads));
    ThreadTrace *traces = memory_allocate((size_t)count * sizeof *traces);
    capture_traces(t, jni_handle(threads), traces, count);
    jobjectArray result = jni_local(t, array_of_traces(t, traces, count));
    for (int32_t i = 0; i < count; i++)
        stack_capture_free(&traces[i].capture);
    free(traces);
    return result;
}

typedef struct {
    Handle thread;
    ThreadTrace trace;
} WantedTrace;

// A virtual thread may have left its carrier since the carrier was looked up.
static void capture_wanted_trace(Thread *target, void *context) {
    WantedTrace *wanted = context;
    StackPart part = continuation_own_part(target);
    wanted->trace.is_alive =
        target->object.bits == wanted->thread.slot->bits ||
        (target->current_object.bits == wanted->thread.slot->bits && continuation_carried_part(target, &part));
    if (wanted->trace.is_alive)
        stack_capture(&wanted->trace.capture, part.walk, options_trace_depth());
}

// Null unless the thread is alive and, if it is virtual, mounted.
JVM_EXPORT(jobject, JVM_GetStackTrace, JNIEnv *env, jobject thread) {
    ENTER_VM(env);
    WantedTrace wanted = {jni_handle(thread)};
    threads_lock(t);
    const Object *object = jni_object(thread);
    uint32_t carrier = java_thread_fields(object) ? 0 : library_field_offset(object_class(object), "carrierThread");
    object = carrier ? heap_load(object, carrier) : object;
    if (object && java_thread_of(object))
        handshake(t, java_thread_of(object), capture_wanted_trace, &wanted);
    threads_unlock();
    StackCapture *capture = &wanted.trace.capture;
    uint32_t shown = 0;
    for (uint32_t i = 0; i < capture->frames.count; i++)
        if (!method_is_hidden(trace_frame_method(capture->frames.items[i])))
            capture->frames.items[shown++] = capture->frames.items[i];
    capture->frames.count = shown;
    jobject trace = wanted.trace.is_alive ? jni_local(t, stack_trace_of_capture(t, capture)) : NULL;
    stack_capture_free(capture);
    return trace;
}

// Their users are in native code, and so SAFE.
JVM_EXPORT(void *, JVM_RawMonitorCreate, void) { return memory_allocate(sizeof(Mutex)); }
JVM_EXPORT(void, JVM_RawMonitorDestroy, void *monitor) { free(monitor); }
JVM_EXPORT(void, JVM_RawMonitorExit, void *monitor) { mutex_unlock(monitor); }
JVM_EXPORT(jint, JVM_RawMonitorEnter, void *monitor) {
    mutex_lock(monitor);
    return JNI_OK;
}
