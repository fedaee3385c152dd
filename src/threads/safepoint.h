// safepoint.h: stopping all threads, or one, at places where their roots are known.
#pragma once

#include "threads/thread.h"

static inline bool thread_must_poll(const Thread *t) { return LOAD_RELAXED(t->stack_limit) == UINTPTR_MAX; }
// Waits out a safepoint or handshake, and restores stack_limit.
void thread_poll_slow(Thread *t);
static inline void thread_poll(Thread *t) {
    if (UNLIKELY(thread_must_poll(t)))
        thread_poll_slow(t);
}

// Around native code and anything that blocks. Leaving polls.
void thread_enter_safe(Thread *t);
void thread_leave_safe(Thread *t);

// Waits SAFE. The mutex is released while the thread polls on its way back, so recheck the condition. False on timeout.
bool thread_wait(Thread *t, Condition *condition, Mutex *mutex, int64_t deadline);

// Returns once every other thread is SAFE, and keeps them so. The caller may itself wait out other safepoints first.
void safepoint_begin(Thread *t);
void safepoint_end(Thread *t);
bool safepoint_is_active(void);

// Runs `action` while the thread whose Thread is `target` is stopped or is the caller. False if it has detached.
bool handshake(Thread *t, Thread *target, void (*action)(Thread *target, void *context), void *context);
