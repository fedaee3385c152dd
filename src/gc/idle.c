#include "gc/idle.h"
#include "base/options.h"
#include "gc/collection.h"
#include "gc/heap.h"
#include "gc/regions.h"
#include "os/machine.h"
#include "threads/safepoint.h"
#include <malloc.h>

#define MIN_GAIN (16 * MB)
// The program is idle while it uses less than this share of one processor.
#define IDLE_SHARE 0.02
enum { LOOKS_PER_DELAY = 4, IDLE_TIME_PER_COLLECTION_TIME = 100, WATCHER_STACK_BYTES = 1 * MB };

static size_t touched_bytes(void) { return (size_t)LOAD_RELAXED(regions.touched_count) << REGION_SHIFT; }

// Returns whether the process was idle meanwhile.
static bool sleep_and_watch(Thread *t, int64_t millis) {
    int64_t before = os_process_cpu_nanos();
    for (int64_t deadline = deadline_after(millis, NANOS_PER_MILLI); thread_take_event(t, &t->wakeup, deadline);)
        continue;
    return (double)(os_process_cpu_nanos() - before) < IDLE_SHARE * (double)millis * NANOS_PER_MILLI;
}

static void run_watcher(UNUSED void *argument) {
    Thread *t = thread_attach(0);
    if (!t)
        return;
    t->is_internal = true;
    int64_t period = MAX(options.idle_millis / LOOKS_PER_DELAY, 1), idle_millis = 0;
    int64_t delay = period * LOOKS_PER_DELAY;
    size_t floor = options.initial_heap_size;
    bool has_worked = true; // since the last shrinking, and so may have dropped objects
    for (;;) {
        bool is_idle = sleep_and_watch(t, period);
        idle_millis = is_idle ? idle_millis + period : 0;
        has_worked |= !is_idle;
        if (idle_millis < delay || touched_bytes() < (has_worked ? options.initial_heap_size : floor) + MIN_GAIN)
            continue;
        int64_t start = os_monotonic_nanos();
        plan->collect(t, cause_idle);
        thread_enter_safe(t);
        malloc_trim(0);
        thread_leave_safe(t);
        // A large heap that is idle between bursts of work is not collected after each of them.
        delay = MAX(period * LOOKS_PER_DELAY,
                    (os_monotonic_nanos() - start) * IDLE_TIME_PER_COLLECTION_TIME / NANOS_PER_MILLI);
        floor = touched_bytes();
        has_worked = false;
    }
}

void idle_note_allocation(size_t bytes) {
    static bool has_watcher;
    if (!LOAD_RELAXED(has_watcher) && touched_bytes() + bytes >= options.initial_heap_size + MIN_GAIN &&
        options.idle_millis > 0 && !__atomic_test_and_set(&has_watcher, __ATOMIC_RELAXED))
        os_thread_start("Idle Watcher", WATCHER_STACK_BYTES, run_watcher, NULL);
}
