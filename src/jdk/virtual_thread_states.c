// JDK 25's side of waiting for monitors off a carrier: VirtualThread's states, and the list that its unblocker takes.
#include "gc/barrier.h"
#include "jdk/continuation_natives.h"
#include "jdk/library_fields.h"
#include "jni/env.h"
#include "runtime/virtual_monitor.h"

enum { NEW, RUNNING = 2, PARKED = 4, TIMED_PARKED = 7, TERMINATED = 99, SUSPENDED = 1 << 8 };
enum { BLOCKING = 12, BLOCKED, UNBLOCKED, WAITING, WAIT, TIMED_WAITING, TIMED_WAIT };

#define THREAD_FIELD(Type, thread, name) OBJECT_FIELD(Type, thread, FIELD_OFFSET(object_class(thread), name))

static _Atomic int32_t *state_of(const Object *thread) { return &THREAD_FIELD(_Atomic int32_t, thread, "state"); }

ThreadStatus library_unmounted_status(const Object *thread) {
    switch (*state_of(thread) & ~SUSPENDED) {
    case NEW: return STATUS_NEW;
    case PARKED: return STATUS_PARKED;
    case TIMED_PARKED: return STATUS_PARKED_TIMED;
    case BLOCKING:
    case BLOCKED: return STATUS_BLOCKED;
    case WAIT: return STATUS_WAITING;
    case TIMED_WAIT: return STATUS_WAITING_TIMED;
    case TERMINATED: return STATUS_TERMINATED;
    default: return STATUS_RUNNABLE;
    }
}

bool library_virtual_thread_is_running(const Object *thread) { return *state_of(thread) == RUNNING; }

void library_virtual_thread_blocks(Object *thread) { *state_of(thread) = BLOCKING; }

void library_virtual_thread_waits(Object *thread, int64_t millis) {
    THREAD_FIELD(int64_t, thread, "timeout") = millis;
    *state_of(thread) = millis ? TIMED_WAITING : WAITING;
}

void library_virtual_thread_set_notified(Object *thread, bool is_notified) {
    THREAD_FIELD(atomic_bool, thread, "notified") = is_notified;
    int32_t state = *state_of(thread);
    if (is_notified && (state == WAIT || state == TIMED_WAIT))
        atomic_compare_exchange_strong(state_of(thread), &state, BLOCKED);
}

static Mutex list_lock;
static Condition list_has_grown;
static Handle first_to_unblock;

void library_virtual_thread_unblock(Object *thread) {
    if (atomic_exchange(&THREAD_FIELD(atomic_bool, thread, "onWaitingList"), true))
        return;
    LOCKED(&list_lock);
    if (!first_to_unblock.slot)
        first_to_unblock = global_handle_new(GLOBAL_STRONG, NULL);
    heap_store(thread, FIELD_OFFSET(object_class(thread), "next"), deref(first_to_unblock));
    handle_set(first_to_unblock, thread);
    condition_signal(&list_has_grown);
}

JVM_EXPORT(jobject, JVM_TakeVirtualThreadListToUnblock, JNIEnv *env, UNUSED jclass cls) {
    ENTER_VM(env);
    LOCKED(&list_lock);
    while (!first_to_unblock.slot || !deref(first_to_unblock))
        thread_wait(t, &list_has_grown, &list_lock, WAIT_FOREVER);
    jobject first = jni_local(t, deref(first_to_unblock));
    handle_set(first_to_unblock, NULL);
    return first;
}
