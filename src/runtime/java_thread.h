// java_thread.h: ties a Thread to its java.lang.Thread, from start to end.
#pragma once

#include "gc/barrier.h"
#include "model/library.h"
#include "threads/handles.h"

// Makes the groups "system" and "main" and the main thread's object. Initialises ThreadGroup and Thread.
MUST_CHECK bool java_thread_create_main(Thread *t);
// Makes the object of a thread that JNI attaches. `name` may be NULL, and `group` may hold null.
MUST_CHECK bool java_thread_create_attached(Thread *t, const char *name, Handle group, bool is_daemon);
// Reports any pending exception as uncaught, runs Thread.exit, releases the thread's monitors, wakes joiners,
// and detaches and frees the Thread.
void java_thread_exit(Thread *t);
// Until the caller is the only thread that is not a daemon.
void java_threads_wait_for_others(Thread *t);

// What each new Thread gets as its jni_functions.
extern const struct JNINativeInterface_ *java_thread_jni_functions;

// Thread.start. Throws OutOfMemoryError if the system has no thread to give.
// A thread that `is_stopped` ends without calling its run method.
MUST_CHECK bool java_thread_start(Thread *t, Handle object, bool is_stopped);
// Makes the caller a daemon thread of the system group, unless it is one already, so that it can call Java.
MUST_CHECK bool java_thread_become_service(Thread *t, const char *name);

// NULL unless it is alive. Without threads_lock the thread may end at any time, and only its events may be touched.
static inline Thread *java_thread_of(const Object *object) {
    return LOAD_ACQUIRE(OBJECT_FIELD(Thread *, object, offsets.thread_data));
}
// The java.lang.Thread of a thread that has started and not ended; otherwise NULL.
static inline Object *java_thread_live_object(const Thread *thread) {
    Object *object = ref_object(thread->object);
    return object && thread->is_counted && java_thread_of(object) ? object : NULL;
}
// What holds a platform thread's group, priority, daemon flag, status and stack size. NULL until it is constructed.
static inline Object *java_thread_fields(const Object *object) {
    return offsets.thread_fields ? heap_load(object, offsets.thread_fields) : (Object *)object;
}
#define JAVA_THREAD_FIELD(Type, object, name) OBJECT_FIELD(Type, java_thread_fields(object), offsets.thread_##name)
static inline int64_t java_thread_id(const Object *object) { return OBJECT_FIELD(int64_t, object, offsets.thread_id); }
void java_thread_append_name(Buffer *buffer, const Object *object);

typedef struct {
    int64_t started;
    int32_t live, daemons, peak;
    uint64_t ended_threads_bytes; // what threads that have ended allocated
} JavaThreadCounts;
JavaThreadCounts java_thread_counts(void);
void java_thread_reset_peak(void);
