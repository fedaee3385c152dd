// park.h: how a Java thread sleeps and parks, what ends that early, and the state that it shows meanwhile.
#pragma once

#include "threads/handles.h"

// The values of Thread.threadStatus, which are made of JVMTI's state bits.
typedef enum {
    STATUS_NEW = 0,
    STATUS_TERMINATED = 0x002,
    STATUS_RUNNABLE = 0x005,
    STATUS_SLEEPING = 0x0e1,
    STATUS_WAITING = 0x191,
    STATUS_WAITING_TIMED = 0x1a1,
    STATUS_PARKED = 0x291,
    STATUS_PARKED_TIMED = 0x2a1,
    STATUS_BLOCKED = 0x401,
} ThreadStatus;

// Whether Delays are timed as well as counted.
extern bool park_times_delays;

// Also keeps the thread's Delays. `thread` is the caller, or is held in a monitor's queue. These two never poll.
void park_set_status(Thread *thread, ThreadStatus status);
ThreadStatus park_status(const Object *thread_object);

// Whether the thread has been interrupted or stopped. Never polls.
bool park_is_cancelled(const Thread *t);
// Throws the exception that the thread owes, if there is one: that of a Thread.stop, or of a memory fault.
MUST_CHECK bool park_check_stop(Thread *t);
// The same, and otherwise takes any interrupt and throws InterruptedException. The message may be NULL.
MUST_CHECK bool park_check_interrupt(Thread *t, const char *message);
// Wakes the thread from a sleep, wait or park, after it has been marked interrupted or stopped.
void park_cancel(Thread *thread);

// Thread.sleep.
MUST_CHECK bool park_sleep(Thread *t, int64_t time, int64_t unit_nanos);
// Unsafe.park: until a time in milliseconds of the wall clock, or for some nanoseconds, where 0 is no limit.
MUST_CHECK bool park(Thread *t, bool is_absolute, int64_t time);
static inline void unpark(Thread *thread) {
    if (thread == current_thread)
        thread->early_unparks = 0;
    event_set(&thread->permit);
}
