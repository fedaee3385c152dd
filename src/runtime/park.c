#include "runtime/park.h"
#include "model/library.h"
#include "os/machine.h"
#include "runtime/java_thread.h"
#include "runtime/throw.h"
#include "threads/safepoint.h"

enum { FIRST_BACKOFF_NANOS = 250, MOST_DOUBLINGS = 5 };

bool park_times_delays;

ThreadStatus park_status(const Object *thread_object) {
    return (ThreadStatus)LOAD_RELAXED(JAVA_THREAD_FIELD(int32_t, thread_object, status));
}

static void end_delay(Delays *delays) {
    if (delays->since)
        delays->nanos += os_monotonic_nanos() - delays->since;
    delays->since = 0;
}

void park_set_status(Thread *thread, ThreadStatus status) {
    Object *object = ref_object(thread->object);
    if (!object || !java_thread_fields(object) || park_status(object) == status)
        return;
    end_delay(&thread->blocked);
    end_delay(&thread->waited);
    if (status != STATUS_RUNNABLE && status != STATUS_TERMINATED) {
        Delays *delays = status == STATUS_BLOCKED ? &thread->blocked : &thread->waited;
        delays->count++;
        if (park_times_delays)
            delays->since = os_monotonic_nanos();
    }
    STORE_RELEASE(JAVA_THREAD_FIELD(int32_t, object, status), status);
}

static bool is_interrupted(const Thread *t) {
    const Object *object = ref_object(t->object);
    return object && __atomic_load_n(&OBJECT_FIELD(uint8_t, object, offsets.thread_interrupted), __ATOMIC_SEQ_CST);
}

bool park_is_cancelled(const Thread *t) { return thread_owes_exception(t) || is_interrupted(t); }

bool park_check_stop(Thread *t) {
    if (UNLIKELY(t->has_memory_fault)) {
        t->has_memory_fault = false;
        return throw_new(t, INTERNAL_ERROR,
                         "a fault occurred in a recent unsafe memory access operation in compiled Java code");
    }
    const Object *exception = ref_object(t->stop_exception);
    if (LIKELY(!exception))
        return true;
    t->stop_exception = NULL_REF;
    return throw_object(t, exception);
}

bool park_check_interrupt(Thread *t, const char *message) {
    TRY(park_check_stop(t));
    if (!is_interrupted(t))
        return true;
    __atomic_store_n(&OBJECT_FIELD(uint8_t, ref_object(t->object), offsets.thread_interrupted), 0, __ATOMIC_SEQ_CST);
    return message ? throw_new(t, INTERRUPTED_EXCEPTION, "%s", message) : throw_plain(t, INTERRUPTED_EXCEPTION);
}

void park_cancel(Thread *thread) {
    event_set(&thread->wakeup);
    unpark(thread);
}

bool park_sleep(Thread *t, int64_t time, int64_t unit_nanos) {
    if (time < 0)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "timeout value is negative");
    if (time == 0) {
        thread_enter_safe(t);
        os_thread_yield();
        thread_leave_safe(t);
    } else if (!park_is_cancelled(t)) {
        int64_t deadline = deadline_after(time, unit_nanos);
        park_set_status(t, STATUS_SLEEPING);
        while (thread_take_event(t, &t->wakeup, deadline) && !park_is_cancelled(t))
            continue;
        park_set_status(t, STATUS_RUNNABLE);
    }
    return park_check_interrupt(t, "sleep interrupted");
}

// A thread that keeps being unparked before it can sleep is fighting a busy owner for a lock, and each try takes the
// lock's cache line from that owner. So it stands back, for longer each time, but never for as long as a sleep takes.
static void stand_back(Thread *t) {
    t->early_unparks = MIN(t->early_unparks + 1, MOST_DOUBLINGS + 1);
    if (t->early_unparks == 1)
        return;
    int64_t end = os_monotonic_nanos() + (FIRST_BACKOFF_NANOS << (t->early_unparks - 2));
    while (os_monotonic_nanos() < end && !thread_must_poll(t))
        spin_pause();
}

bool park(Thread *t, bool is_absolute, int64_t time) {
    if (event_try_take(&t->permit)) {
        stand_back(t);
        return park_check_stop(t);
    }
    if (park_is_cancelled(t) || time < 0 || (is_absolute && time == 0))
        return park_check_stop(t);
    int64_t deadline = WAIT_FOREVER;
    if (is_absolute)
        deadline = deadline_after(time - os_wall_clock_nanos() / NANOS_PER_MILLI, NANOS_PER_MILLI);
    else if (time > 0)
        deadline = deadline_after(time, 1);
    t->early_unparks /= 2;
    park_set_status(t, time == 0 ? STATUS_PARKED : STATUS_PARKED_TIMED);
    thread_take_event(t, &t->permit, deadline);
    park_set_status(t, STATUS_RUNNABLE);
    return park_check_stop(t);
}
