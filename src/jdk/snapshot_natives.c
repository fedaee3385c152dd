// JDK 25's ThreadSnapshot, which HotSpotDiagnosticMXBean.dumpThreads takes of each thread in turn.
#include "gc/barrier.h"
#include "jdk/reflection.h"
#include "jdk/stack_trace.h"
#include "jdk/thread_snapshot.h"
#include "jni/env.h"
#include "runtime/call.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/objects.h"

// ThreadSnapshot.BlockerLockType.
enum { PARK_BLOCKER, WAITING_TO_LOCK, WAITING_ON };

#define INT_FIELD(handle, name) OBJECT_FIELD(int32_t, deref(handle), NAMED_OFFSET(handle, name))

// A hidden frame's monitors go to the next frame that is shown.
static void drop_hidden_frames(ThreadRecord *record) {
    uint32_t shown = 0, monitor = 0;
    for (uint32_t i = 0; i < record->stack.frames.count; i++) {
        for (; monitor < record->monitors.count && record->monitors.items[monitor].frame == (int32_t)i; monitor++)
            record->monitors.items[monitor].frame = (int32_t)shown;
        if (!method_is_hidden(trace_frame_method(record->stack.frames.items[i])))
            record->stack.frames.items[shown++] = record->stack.frames.items[i];
    }
    record->stack.frames.count = shown;
}

// The library decides which of an element's module and loader to print.
static Object *new_trace(Thread *t, const ThreadRecord *record) {
    Handle trace = handle_new(t, stack_trace_of_capture(t, &record->stack));
    TRY_OR_NULL(deref(trace) &&
                call_static(t, library.classes.StackTraceElement, "of",
                            "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;", NULL, trace));
    return deref(trace);
}

static Object *new_locks(Thread *t, const ThreadRecord *record) {
    Class *kind = class_load_system(t, "jdk/internal/vm/ThreadSnapshot$ThreadLock");
    TRY_OR_NULL(kind && class_initialize(t, kind));
    Handle locks = handle_new(t, array_new_of(t, kind, (int32_t)record->monitors.count));
    TRY_OR_NULL(deref(locks));
    for (uint32_t i = 0; i < record->monitors.count; i++) {
        Handle lock = handle_new(t, object_new(t, kind));
        TRY_OR_NULL(deref(lock) && STORE_FIELD(t, lock, "obj", deref(record->monitors.items[i].object)));
        INT_FIELD(lock, "depth") = record->monitors.items[i].frame;
        heap_store_element(deref(locks), (int32_t)i, deref(lock));
    }
    return deref(locks);
}

static bool fill(Thread *t, Handle snapshot, Handle thread, const ThreadRecord *record) {
    const Object *parked_for = heap_load(deref(thread), offsets.thread_park_blocker);
    const Object *blocker = record->carried || !deref(record->blocker) ? parked_for : deref(record->blocker);
    INT_FIELD(snapshot, "threadStatus") = (int32_t)record->status;
    INT_FIELD(snapshot, "blockerTypeOrdinal") = blocker == parked_for              ? PARK_BLOCKER
                                                : record->status == STATUS_BLOCKED ? WAITING_TO_LOCK
                                                                                   : WAITING_ON;
    return STORE_FIELD(t, snapshot, "blockerObject", blocker) &&
           STORE_FIELD(t, snapshot, "name", heap_load(deref(thread), offsets.thread_name)) &&
           STORE_FIELD(t, snapshot, "stackTrace", new_trace(t, record)) &&
           STORE_FIELD(t, snapshot, "locks", new_locks(t, record));
}

// Null unless the thread is alive.
JVM_EXPORT(jobject, JVM_CreateThreadSnapshot, JNIEnv *env, jobject thread) {
    ENTER_VM(env);
    Class *kind = class_load_system(t, "jdk/internal/vm/ThreadSnapshot");
    jobject snapshot = kind ? jni_local(t, object_new(t, kind)) : NULL;
    TRY_OR_NULL(snapshot);
    ON_SCOPE_EXIT(thread_record_free) ThreadRecord record;
    TRY_OR_NULL(
        STORE_FIELD(t, jni_handle(snapshot), "carrierThread", thread_record_take(t, &record, jni_handle(thread))) &&
        record.status != STATUS_NEW && record.status != STATUS_TERMINATED);
    drop_hidden_frames(&record);
    return fill(t, jni_handle(snapshot), jni_handle(thread), &record) ? snapshot : NULL;
}
