// management_threads.c: what ThreadMXBean asks of the VM.
#include "gc/barrier.h"
#include "gc/heap.h"
#include "jdk/stack_trace.h"
#include "jdk/thread_snapshot.h"
#include "runtime/call.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "tools/management_table.h"

#define THREAD_INFO "java/lang/management/ThreadInfo"
enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000 };

// Under threads_lock. NULL if no live thread has that id.
static Thread *thread_with_id(Thread *t, int64_t id) {
    if (id == 0)
        return t;
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        const Object *object = java_thread_live_object(thread);
        if (object && java_thread_id(object) == id)
            return thread;
    }
    return NULL;
}

typedef int64_t Measure(const Thread *thread);

static int64_t cpu_nanos(const Thread *thread, bool user_mode_only) {
    int32_t os_id = LOAD_RELAXED(thread->os_id);
    return os_id ? os_thread_cpu_nanos(os_id, user_mode_only) : 0;
}
static int64_t total_nanos(const Thread *thread) { return cpu_nanos(thread, false); }
static int64_t user_nanos(const Thread *thread) { return cpu_nanos(thread, true); }
static int64_t allocated_bytes(const Thread *thread) { return (int64_t)heap_allocated_by(thread); }

static jlong measure_thread(JNIEnv *env, int64_t id, Measure *measure) {
    ENTER_VM(env);
    if (id == 0)
        return measure(t);
    threads_lock(t);
    const Thread *thread = thread_with_id(t, id);
    int64_t value = thread ? measure(thread) : -1;
    threads_unlock();
    return value;
}

static void measure_threads(JNIEnv *env, jlongArray ids, jlongArray values, Measure *measure) {
    ENTER_VM(env);
    threads_lock(t);
    for (int32_t i = 0; i < array_length(jni_object(ids)); i++) {
        const Thread *thread = thread_with_id(t, ARRAY_DATA(int64_t, jni_object(ids))[i]);
        ARRAY_DATA(int64_t, jni_object(values))[i] = thread ? measure(thread) : -1;
    }
    threads_unlock();
}

jlong management_total_cpu_time(JNIEnv *env, jlong id) { return measure_thread(env, id, total_nanos); }

jlong management_cpu_time(JNIEnv *env, jlong id, jboolean with_system_time) {
    return measure_thread(env, id, with_system_time ? total_nanos : user_nanos);
}

void management_cpu_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean with_system_time) {
    measure_threads(env, ids, times, with_system_time ? total_nanos : user_nanos);
}

jlong management_allocated_by_thread(JNIEnv *env, jlong id) { return measure_thread(env, id, allocated_bytes); }

void management_allocated_by_threads(JNIEnv *env, jlongArray ids, jlongArray sizes) {
    measure_threads(env, ids, sizes, allocated_bytes);
}

jlong management_allocated_by_all(JNIEnv *env) {
    ENTER_VM(env);
    safepoint_begin(t); // so that a thread that ends is counted exactly once
    int64_t total = (int64_t)java_thread_counts().ended_threads_bytes;
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread->is_counted)
            total += allocated_bytes(thread);
    safepoint_end(t);
    return total;
}

jint management_internal_thread_times(JNIEnv *env, jobjectArray names, jlongArray times) {
    ENTER_VM(env);
    int32_t count = 0;
    threads_lock(t);
    for (const Thread *thread = threads_first(); thread && count < array_length(jni_object(times));
         thread = thread->next)
        if (thread->is_internal)
            ARRAY_DATA(int64_t, jni_object(times))[count++] = total_nanos(thread);
    threads_unlock();
    for (int32_t i = 0; i < count; i++) {
        BUFFER(text);
        buffer_format(&text, "VM thread %d", i);
        const Object *name = string_new(t, buffer_text(&text));
        TRY_OR(name, 0);
        heap_store_element(jni_object(names), i, name);
    }
    return count;
}

// Here the id 0 means every thread.
void management_reset_contention(Thread *t, int64_t id, Statistic statistic) {
    safepoint_begin(t);
    const Thread *only = id ? thread_with_id(t, id) : NULL;
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        if (id && thread != only)
            continue;
        if (statistic == RESET_CONTENTION_COUNT)
            thread->blocked.count = thread->waited.count = 0;
        else
            thread->blocked.nanos = thread->waited.nanos = 0;
    }
    safepoint_end(t);
}

jobjectArray management_deadlocks(JNIEnv *env, jboolean monitors_only) {
    ENTER_VM(env);
    THREAD_SNAPSHOT(snapshot);
    thread_snapshot_take(t, &snapshot, 0, false);
    int32_t count = (int32_t)thread_snapshot_find_deadlocks(&snapshot, monitors_only);
    Object *threads = count ? array_new_of(t, library.classes.Thread, count) : NULL;
    for (uint32_t i = snapshot.count; threads && i-- > 0;)
        if (snapshot.items[i].is_deadlocked)
            heap_store_element(threads, --count, deref(snapshot.items[i].object));
    return jni_local(t, threads);
}

jobjectArray management_monitor_deadlocks(JNIEnv *env) { return management_deadlocks(env, true); }

typedef struct {
    bool with_monitors, with_synchronizers;
    int32_t max_depth; // negative for no limit
} InfoRequest;

// A monitor whose frame lies beyond a requested depth is left out, as HotSpot does.
static int32_t listed_monitor_count(const ThreadRecord *record, InfoRequest request) {
    int32_t count = request.with_monitors ? (int32_t)record->monitors.count : 0;
    bool is_cut_short = request.max_depth >= 0 && record->stack.frames.count == (uint32_t)request.max_depth;
    while (is_cut_short && count > 0 && record->monitors.items[count - 1].frame == NO_FRAME)
        count--;
    return count;
}

static int64_t delay_millis(Delays delays) { return park_times_delays ? delays.nanos / NANOS_PER_MILLI : -1; }

static Object *new_thread_info(Thread *t, Class *cls, const ThreadRecord *record, InfoRequest request) {
    HANDLE_SCOPE(t);
    int32_t monitor_count = listed_monitor_count(record, request);
    Handle trace = handle_new(t, stack_trace_of_capture(t, &record->stack));
    TRY_OR_NULL(deref(trace));
    Handle monitors = handle_new(t, array_new(t, library.arrays[TYPE_REFERENCE], monitor_count));
    TRY_OR_NULL(deref(monitors));
    Handle depths = handle_new(t, array_new(t, library.arrays[TYPE_INT], monitor_count));
    TRY_OR_NULL(deref(depths));
    Handle synchronizers =
        handle_new(t, array_new(t, library.arrays[TYPE_REFERENCE], (int32_t)record->synchronizers.count));
    TRY_OR_NULL(deref(synchronizers));
    for (int32_t i = 0; i < monitor_count; i++) {
        heap_store_element(deref(monitors), i, deref(record->monitors.items[i].object));
        ARRAY_DATA(int32_t, deref(depths))[i] = record->monitors.items[i].frame;
    }
    for (uint32_t i = 0; i < record->synchronizers.count; i++)
        heap_store_element(deref(synchronizers), (int32_t)i, deref(record->synchronizers.items[i]));
    int state = (int)record->status | (record->is_suspended ? STATE_SUSPENDED : 0) |
                (record->is_in_native ? STATE_IN_NATIVE : 0);
    return call_new(t, cls,
                    "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
                    "[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
                    record->object, state, record->blocker, record->owner ? record->owner->object : null_handle,
                    record->blocked.count, delay_millis(record->blocked), record->waited.count,
                    delay_millis(record->waited), trace, monitors, depths, synchronizers);
}

static const ThreadRecord *record_with_id(const ThreadSnapshot *snapshot, int64_t id) {
    for (uint32_t i = 0; i < snapshot->count; i++)
        if (snapshot->items[i].id == id)
            return &snapshot->items[i];
    return NULL;
}

// Fills `infos` or, if that is NULL, a new array. Without `ids` it has every thread.
static jobjectArray describe_threads(Thread *t, jlongArray ids, jobjectArray infos, InfoRequest request) {
    Class *cls = class_load_system(t, THREAD_INFO);
    TRY_OR_NULL(cls);
    THREAD_SNAPSHOT(snapshot);
    thread_snapshot_take(t, &snapshot, request.max_depth < 0 ? UINT32_MAX : (uint32_t)request.max_depth,
                         request.with_synchronizers);
    thread_snapshot_drop_released_monitors(&snapshot);
    int32_t count = ids ? array_length(jni_object(ids)) : (int32_t)snapshot.count;
    if (!infos)
        TRY_OR_NULL(infos = jni_local(t, array_new_of(t, cls, count)));
    for (int32_t i = 0; i < count; i++) {
        const ThreadRecord *record =
            ids ? record_with_id(&snapshot, ARRAY_DATA(int64_t, jni_object(ids))[i]) : &snapshot.items[i];
        const Object *info = record ? new_thread_info(t, cls, record, request) : NULL;
        TRY_OR_NULL(info || !record);
        heap_store_element(jni_object(infos), i, info);
    }
    return infos;
}

jint management_thread_infos(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos) {
    ENTER_VM(env);
    return describe_threads(t, ids, infos, (InfoRequest){.max_depth = max_depth}) ? 0 : -1;
}

jobjectArray management_dump_threads(JNIEnv *env, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers,
                                     jint max_depth) {
    ENTER_VM(env);
    return describe_threads(t, ids, NULL, (InfoRequest){with_monitors, with_synchronizers, max_depth});
}
