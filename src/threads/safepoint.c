// To stop a thread, the holder of threads_lock raises its stop_count, then its stack_limit, and then reads its state.
// The thread writes its state or restores its stack_limit, and then reads the other two. All of these are sequentially
// consistent, so either the thread sees the request or the requester sees it RUNNING. fences.h has the one exception.
#include "threads/safepoint.h"
#include "base/log.h"
#include "os/machine.h"

enum {
    SPINS_BEFORE_SLEEP = 200,
    // How long a requester sleeps before it looks again, in case a thread became SAFE without telling it.
    RECHECK_NANOS = 200 * 1000,
};

SafepointTotals safepoint_totals;

static Mutex list_mutex;
static _Thread_local uint32_t list_lock_depth;

// Under threads_lock.
static uint32_t safepoint_depth;
static int64_t safepoint_began, safepoint_reached;

static uint32_t arrivals;     // changes when a thread does what a requester waits for
static uint32_t is_awaited;   // a requester sleeps on `arrivals`
static uint32_t releases;     // changes when stopped threads may go on
static uint32_t held_threads; // those in a poll that a safepoint or handshake has stopped, and that have not left it

#define LOAD_ORDERED(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)
#define STORE_ORDERED(place, value) __atomic_store_n(&(place), value, __ATOMIC_SEQ_CST)
#define ADD_ORDERED(place, amount) __atomic_add_fetch(&(place), amount, __ATOMIC_SEQ_CST)

void safepoint_note_arrival(void) {
    ADD_ORDERED(arrivals, 1);
    if (LOAD_ORDERED(is_awaited))
        futex_wake_all(&arrivals);
}

static void await_value(const uint32_t *word, uint32_t wanted) {
    for (uint32_t spins = 0;; spins++) {
        uint32_t seen = LOAD_ORDERED(arrivals);
        if (LOAD_ORDERED(*word) == wanted)
            return;
        if (spins < SPINS_BEFORE_SLEEP) {
            spin_pause();
            continue;
        }
        STORE_ORDERED(is_awaited, true);
        futex_wait(&arrivals, seen, deadline_after(RECHECK_NANOS, 1));
        STORE_ORDERED(is_awaited, false);
    }
}

static bool is_stopped(const Thread *t) { return LOAD_ORDERED(t->stop_count) != 0; }
static bool is_suspended(const Thread *t) { return LOAD_ORDERED(t->is_suspended); }

static void pause_while(Thread *t, bool (*holds)(const Thread *t)) {
    STORE_ORDERED(t->state, THREAD_SAFE);
    safepoint_note_arrival();
    for (uint32_t seen; seen = LOAD_ORDERED(releases), holds(t);)
        futex_wait(&releases, seen, WAIT_FOREVER);
    STORE_ORDERED(t->state, THREAD_RUNNING);
}

void (*thread_poll_action)(Thread *t);
void (*thread_refresh_stack)(Thread *thread);

static void refresh(Thread *thread) {
    if (UNLIKELY(thread->has_stale_stack)) {
        thread_refresh_stack(thread);
        STORE_RELEASE(thread->has_stale_stack, false);
    }
}

// A thread that has been stopped comes through here before it uses its roots, since it has been asked to poll.
static void prepare_to_use_roots(Thread *thread) {
    refresh(thread);
    STORE_RELAXED(thread->scanned_in, 0);
}

void thread_poll_slow(Thread *t) {
    if (list_lock_depth > 0 && is_suspended(t)) {
        prepare_to_use_roots(t);
        return; // the request stays, for a poll outside the lock
    }
    STORE_RELEASE(t->fences, 0);
    for (;;) {
        STORE_ORDERED(t->stack_limit, t->stack_floor);
        if (is_stopped(t)) {
            ADD_ORDERED(held_threads, 1);
            pause_while(t, is_stopped);
            if (ADD_ORDERED(held_threads, -1) == 0)
                safepoint_note_arrival();
        } else if (is_suspended(t)) {
            pause_while(t, is_suspended);
        } else {
            prepare_to_use_roots(t);
            if (thread_owes_exception(t))
                STORE_ORDERED(t->stack_limit, UINTPTR_MAX);
            if (thread_poll_action)
                thread_poll_action(t);
            return;
        }
    }
}

bool thread_wait(Thread *t, Condition *condition, Mutex *mutex, int64_t deadline) {
    thread_enter_safe(t);
    bool in_time = condition_wait_until(condition, mutex, deadline);
    if (thread_begin_running(t)) {
        mutex_unlock(mutex);
        thread_poll_slow(t);
        mutex_lock(mutex);
    }
    return in_time;
}

bool thread_take_event(Thread *t, Event *event, int64_t deadline) {
    thread_enter_safe(t);
    bool in_time = event_take(event, deadline);
    thread_leave_safe(t);
    return in_time;
}

void threads_lock(Thread *t) {
    if (list_lock_depth++ > 0 || mutex_try_lock(&list_mutex))
        return;
    if (t)
        thread_enter_safe(t);
    mutex_lock(&list_mutex);
    if (t)
        thread_leave_safe(t);
}

void threads_unlock(void) {
    if (--list_lock_depth == 0)
        mutex_unlock(&list_mutex);
}

static void request_poll(Thread *thread) { STORE_ORDERED(thread->stack_limit, UINTPTR_MAX); }

static void request_stop(Thread *thread) {
    ADD_ORDERED(thread->stop_count, 1);
    request_poll(thread);
}

// Follows a request to one thread.
static void await_safe(const Thread *thread) {
    if (thread_skips_fences(thread))
        os_remote_fence();
    await_value(&thread->state, THREAD_SAFE);
}

static void wake_all_paused(void) {
    ADD_ORDERED(releases, 1);
    futex_wake_all(&releases);
}

// A thread that is not counted yet will find that it has been released.
static void wake_released_threads(void) {
    if (LOAD_ORDERED(held_threads))
        wake_all_paused();
}

// Without this, a thread that asks for one safepoint after another would keep the others from ever running.
static void let_released_threads_run(void) {
    if (list_lock_depth == 1)
        await_value(&held_threads, 0);
}

void safepoint_begin(Thread *t) {
    threads_lock(t);
    if (safepoint_depth > 0) {
        safepoint_depth++;
        return;
    }
    let_released_threads_run();
    safepoint_began = os_monotonic_nanos();
    bool needs_fence = false;
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        if (thread != t) {
            request_stop(thread);
            needs_fence |= thread_skips_fences(thread);
        }
    }
    if (needs_fence)
        os_remote_fence();
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread != t) {
            await_value(&thread->state, THREAD_SAFE);
            refresh(thread);
        }
    safepoint_reached = os_monotonic_nanos();
    safepoint_depth = 1;
}

static void record_safepoint(void) {
    int64_t stopping = safepoint_reached - safepoint_began, total = os_monotonic_nanos() - safepoint_began;
    safepoint_totals.count++;
    safepoint_totals.stopping_nanos += stopping;
    safepoint_totals.total_nanos += total;
    LOG(LOG_SAFEPOINT, "Reaching safepoint: %ld ns, At safepoint: %ld ns, Total: %ld ns", stopping, total - stopping,
        total);
}

void safepoint_end(Thread *t) {
    if (--safepoint_depth == 0) {
        record_safepoint();
        for (Thread *thread = threads_first(); thread; thread = thread->next)
            if (thread != t)
                ADD_ORDERED(thread->stop_count, -1);
        wake_released_threads();
    }
    threads_unlock();
}

int64_t safepoint_start_nanos(void) { return safepoint_began; }

bool safepoint_is_active(void) { return LOAD_RELAXED(safepoint_depth) > 0; }

// Under threads_lock.
static void act_on(Thread *t, Thread *target, void (*action)(Thread *target, void *context), void *context) {
    if (target == t) {
        action(t, context);
        return;
    }
    request_stop(target);
    await_safe(target);
    prepare_to_use_roots(target);
    action(target, context);
    ADD_ORDERED(target->stop_count, -1);
    if (safepoint_depth == 0)
        wake_released_threads();
}

bool handshake(Thread *t, Thread *target, void (*action)(Thread *target, void *context), void *context) {
    threads_lock(t);
    Thread *found = threads_first();
    while (found && found != target)
        found = found->next;
    if (found) {
        let_released_threads_run();
        act_on(t, target, action, context);
    }
    threads_unlock();
    return found;
}

void handshake_each(Thread *t, bool (*is_wanted)(const Thread *thread), void (*action)(Thread *target, void *context)) {
    threads_lock(t);
    let_released_threads_run();
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (is_wanted(thread))
            act_on(t, thread, action, NULL);
    threads_unlock();
}

void thread_suspend(Thread *t, Thread *target) {
    STORE_ORDERED(target->is_suspended, true);
    request_poll(target);
    if (target != t)
        await_safe(target);
}

void thread_resume(Thread *target) {
    STORE_ORDERED(target->is_suspended, false);
    wake_all_paused();
}
