// safepoint.h: stopping all threads, or one, at places where their roots are known.
#pragma once

#include "threads/fences.h"

static inline bool thread_must_poll(const Thread *t) { return LOAD_RELAXED(t->stack_limit) == UINTPTR_MAX; }
// An exception that the thread has to throw as soon as it can. Until then it is asked to poll.
// For the thread itself, when compiled code has touched the lost part of a mapped file. It throws at its next poll.
static inline void thread_note_memory_fault(Thread *t) {
    t->has_memory_fault = true;
    STORE_RELAXED(t->stack_limit, UINTPTR_MAX);
}
static inline bool thread_owes_exception(const Thread *t) { return t->stop_exception.bits || t->has_memory_fault; }
// Waits out a safepoint or handshake, and restores stack_limit.
void thread_poll_slow(Thread *t);
// If set, it runs at the end of each such poll. It must not poll.
extern void (*thread_poll_action)(Thread *t);
// A collector may move objects without updating a stopped thread's frames and handles, if it sets `has_stale_stack`.
// This then runs before the thread does, and before a handshake or another safepoint gets to look at it.
extern void (*thread_refresh_stack)(Thread *thread);
static inline void thread_poll(Thread *t) {
    if (UNLIKELY(thread_must_poll(t)))
        thread_poll_slow(t);
}

// Around native code and anything that blocks. Leaving polls.
void safepoint_note_arrival(void);
static inline void thread_enter_safe(Thread *t) {
    // With no fence the request may be missed; its owner then finds the new state when it next looks.
    STORE_RELEASE(t->state, THREAD_SAFE);
    if (UNLIKELY(thread_must_poll(t)))
        safepoint_note_arrival();
}
// True if the thread, now RUNNING, must poll before it touches anything.
static inline bool thread_begin_running(Thread *t) {
    if (LIKELY(thread_skips_fences(t)))
        STORE_RELAXED(t->state, THREAD_RUNNING);
    else
        thread_fence(t);
    atomic_signal_fence(memory_order_seq_cst);
    return __atomic_load_n(&t->stack_limit, __ATOMIC_SEQ_CST) == UINTPTR_MAX;
}
static inline void thread_leave_safe(Thread *t) {
    if (UNLIKELY(thread_begin_running(t)))
        thread_poll_slow(t);
}

// Waits SAFE for one of the thread's own events. False on timeout.
bool thread_take_event(Thread *t, Event *event, int64_t deadline);

// While it is held, no thread attaches or detaches, and no other begins a safepoint or handshake. Locking may poll.
// It nests, and its holder may allocate, but not call Java. `t` is NULL on a thread that is not attached.
void threads_lock(Thread *t);
void threads_unlock(void);

// Waits SAFE. The mutex is released while the thread polls on its way back, so recheck the condition. False on timeout.
bool thread_wait(Thread *t, Condition *condition, Mutex *mutex, int64_t deadline);

// Returns once every other thread is SAFE, and keeps them so. The caller may itself wait out other safepoints first.
// Safepoints nest, and hold threads_lock.
void safepoint_begin(Thread *t);
void safepoint_end(Thread *t);
bool safepoint_is_active(void);
// For the owner: when the first thread was asked to stop, on the monotonic clock.
int64_t safepoint_start_nanos(void);

// Runs `action` while the thread whose Thread is `target` is stopped or is the caller. False if it has detached.
bool handshake(Thread *t, Thread *target, void (*action)(Thread *target, void *context), void *context);
// The same for each thread in turn that `is_wanted`, which is asked while that thread may be running.
void handshake_each(Thread *t, bool (*is_wanted)(const Thread *thread), void (*action)(Thread *target, void *context));

// Under threads_lock. A suspended thread stays in its next poll, once it is outside threads_lock.
void thread_suspend(Thread *t, Thread *target);
void thread_resume(Thread *target);

typedef struct {
    int64_t count, stopping_nanos, total_nanos;
} SafepointTotals;
extern SafepointTotals safepoint_totals;
