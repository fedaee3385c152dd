#include "os/sync.h"
#include "os/machine.h"
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static struct timespec timespec_of(int64_t nanos) {
    nanos = MAX(nanos, 0);
    return (struct timespec){.tv_sec = nanos / NANOS_PER_SECOND, .tv_nsec = nanos % NANOS_PER_SECOND};
}

int64_t deadline_after(int64_t count, int64_t unit_nanos) {
    int64_t deadline;
    if (__builtin_mul_overflow(count, unit_nanos, &deadline) ||
        __builtin_add_overflow(deadline, os_monotonic_nanos(), &deadline))
        return WAIT_FOREVER;
    return deadline;
}

bool condition_wait_until(Condition *condition, Mutex *mutex, int64_t deadline) {
    if (deadline == WAIT_FOREVER) {
        condition_wait(condition, mutex);
        return true;
    }
    struct timespec time = timespec_of(deadline);
    return pthread_cond_clockwait(&condition->native, &mutex->native, CLOCK_MONOTONIC, &time) != ETIMEDOUT;
}

bool futex_wait(uint32_t *word, uint32_t expected, int64_t deadline) {
    struct timespec time = timespec_of(deadline);
    int saved = errno; // native code that calls the VM between a system call and its check must find errno intact
    bool in_time = syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
                           deadline == WAIT_FOREVER ? NULL : &time, NULL, FUTEX_BITSET_MATCH_ANY) == 0 ||
                   errno != ETIMEDOUT;
    errno = saved;
    return in_time;
}

void futex_wake_all(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0); }

enum { EVENT_EMPTY, EVENT_SET, EVENT_AWAITED };

void event_set(Event *event) {
    if (__atomic_exchange_n(&event->state, EVENT_SET, __ATOMIC_SEQ_CST) == EVENT_AWAITED)
        futex_wake_all(&event->state);
}

bool event_try_take(Event *event) {
    return __atomic_exchange_n(&event->state, EVENT_EMPTY, __ATOMIC_SEQ_CST) == EVENT_SET;
}

bool event_take(Event *event, int64_t deadline) {
    uint32_t found = EVENT_EMPTY;
    __atomic_compare_exchange_n(&event->state, &found, EVENT_AWAITED, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    while (LOAD_ACQUIRE(event->state) == EVENT_AWAITED && futex_wait(&event->state, EVENT_AWAITED, deadline))
        continue;
    return event_try_take(event);
}

bool os_prepare_remote_fence(void) {
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

void os_remote_fence(void) { REQUIRE(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0); }

void spin_lock(bool *is_locked) {
    while (__atomic_test_and_set(is_locked, __ATOMIC_ACQUIRE))
        sched_yield();
}

typedef struct {
    void (*run)(void *argument);
    void *argument;
    char name[16];
} ThreadStart;

static void *run_thread(void *argument) {
    ThreadStart start = *(ThreadStart *)argument;
    free(argument);
    os_thread_set_name(start.name);
    start.run(start.argument);
    return NULL;
}

bool os_thread_start(const char *name, size_t stack_bytes, void (*run)(void *argument), void *argument) {
    ThreadStart *start = memory_allocate(sizeof *start);
    *start = (ThreadStart){.run = run, .argument = argument};
    snprintf(start->name, sizeof start->name, "%s", name);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_bytes); // one that is too small leaves the default
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, run_thread, start) == 0;
    pthread_attr_destroy(&attributes);
    if (!started)
        free(start);
    return started;
}

void os_thread_yield(void) { sched_yield(); }

void os_thread_set_name(const char *name) { prctl(PR_SET_NAME, name); }

int32_t os_thread_id(void) { return gettid(); }

uintptr_t os_thread_stack(size_t *bytes) {
    pthread_attr_t attributes;
    void *lowest = NULL;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) { // the first thread, with no /proc
        *bytes = MB;
        return (uintptr_t)__builtin_frame_address(0) - MB;
    }
    pthread_attr_getstack(&attributes, &lowest, bytes);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)lowest;
}

int64_t os_thread_cpu_nanos(int32_t id, bool user_mode_only) {
    // Linux names a thread's clocks by its inverted id, above a bit for "one thread" and two for the kind of time.
    enum { USER_TIME = 1, SCHEDULED_TIME = 2, PER_THREAD = 4, ID_SHIFT = 3 };
    clockid_t clock =
        (clockid_t)(~(uint32_t)id << ID_SHIFT | PER_THREAD | (user_mode_only ? USER_TIME : SCHEDULED_TIME));
    struct timespec time;
    return clock_gettime(clock, &time) == 0 ? time.tv_sec * NANOS_PER_SECOND + time.tv_nsec : -1;
}
