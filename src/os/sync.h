// sync.h: locks and waiting, with no knowledge of safepoints. All zeros is a valid initial state.
// A thread that holds a Mutex must not poll, allocate on the Java heap or call Java.
#pragma once

#include "base/base.h"
#include <pthread.h>

typedef struct {
    pthread_mutex_t native;
} Mutex;
typedef struct {
    pthread_cond_t native;
} Condition;

#define WAIT_FOREVER INT64_MAX

static inline void mutex_lock(Mutex *mutex) { pthread_mutex_lock(&mutex->native); }
static inline void mutex_unlock(Mutex *mutex) { pthread_mutex_unlock(&mutex->native); }
static inline Mutex *mutex_guard_begin(Mutex *mutex) {
    mutex_lock(mutex);
    return mutex;
}
static inline void mutex_guard_end(Mutex **mutex) { mutex_unlock(*mutex); }
// Holds the mutex until the scope ends.
#define LOCKED(mutex) ON_SCOPE_EXIT(mutex_guard_end) UNUSED Mutex *JOIN(guard_, __LINE__) = mutex_guard_begin(mutex)

static inline void condition_wait(Condition *condition, Mutex *mutex) {
    pthread_cond_wait(&condition->native, &mutex->native);
}
static inline void condition_signal(Condition *condition) { pthread_cond_signal(&condition->native); }
static inline void condition_broadcast(Condition *condition) { pthread_cond_broadcast(&condition->native); }
// `deadline` is on the monotonic clock, in nanoseconds, or WAIT_FOREVER. False when it has passed.
bool condition_wait_until(Condition *condition, Mutex *mutex, int64_t deadline);

// Starts a detached OS thread. False if the system has none to give.
bool os_thread_start(const char *name, size_t stack_bytes, void (*run)(void *argument), void *argument);
void os_thread_yield(void);
