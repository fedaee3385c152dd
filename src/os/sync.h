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
#define NANOS_PER_MILLI INT64_C(1000000)
#define NANOS_PER_SECOND INT64_C(1000000000)

static inline void mutex_lock(Mutex *mutex) { pthread_mutex_lock(&mutex->native); }
static inline bool mutex_try_lock(Mutex *mutex) { return pthread_mutex_trylock(&mutex->native) == 0; }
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

// Sleeps while the word holds `expected`, and may return early. False once the deadline has passed.
bool futex_wait(uint32_t *word, uint32_t expected, int64_t deadline);
void futex_wake_all(uint32_t *word);

// One permit, which any thread may give and only one thread takes.
typedef struct {
    uint32_t state;
} Event;

void event_set(Event *event);
// Takes the permit if it is there.
bool event_try_take(Event *event);
// Waits for the permit and takes it. False if the deadline came first.
bool event_take(Event *event, int64_t deadline);

// The deadline that lies `count` units of `unit_nanos` from now; WAIT_FOREVER if that is out of range.
int64_t deadline_after(int64_t count, int64_t unit_nanos);

// One turn of a loop that waits for another processor.
static inline void spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    atomic_signal_fence(memory_order_seq_cst);
#endif
}

// A fence that one thread makes every other thread of the process execute, so that they can leave out their own.
// Preparing takes many milliseconds, and says whether the system has it.
bool os_prepare_remote_fence(void);
void os_remote_fence(void);

// For a few instructions, where the two atomic operations of a Mutex would count. Zero is unlocked.
void spin_lock(bool *is_locked);
static inline void spin_unlock(bool *is_locked) { __atomic_clear(is_locked, __ATOMIC_RELEASE); }

// Starts a detached OS thread. False if the system has none to give.
bool os_thread_start(const char *name, size_t stack_bytes, void (*run)(void *argument), void *argument);
void os_thread_yield(void);
// These three are about the calling thread. The system shortens the name.
void os_thread_set_name(const char *name);
int32_t os_thread_id(void);
// The lowest address of its stack, and the size.
uintptr_t os_thread_stack(size_t *bytes);
// The processor time used by a thread of this process, or -1 if it has ended.
int64_t os_thread_cpu_nanos(int32_t id, bool user_mode_only);
