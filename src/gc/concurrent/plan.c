// plan.c: the concurrent collector. A control thread runs the cycles that allocating threads ask for.
// A thread that finds memory short is first paced, then waits for the cycle to degenerate, then compacts the heap
// itself.
#include "base/options.h"
#include "gc/allocation.h"
#include "gc/collection.h"
#include "gc/concurrent/cycle.h"
#include "gc/concurrent/heuristics.h"
#include "gc/concurrent/liveness.h"
#include "gc/concurrent/phases.h"
#include "gc/concurrent/store_log.h"
#include "gc/heap.h"
#include "gc/sizing.h"
#include "os/machine.h"
#include "os/memory.h"
#include "threads/safepoint.h"

enum { CONTROL_STACK_SIZE = 1024 * 1024, PACING_NANOS = 500000, STRESS_FULL_PERIOD = 512 };

static struct {
    Mutex lock;
    Condition changed;
    bool has_thread;
    bool is_busy;      // with a cycle or a full collection
    const char *cause; // of the cycle that is wanted, or NULL
    uint64_t begun, ended;
    uint32_t waiting_to_compact;
} control;

static void run_control(UNUSED void *argument) {
    Thread *t = thread_attach(0);
    REQUIRE(t);
    t->is_internal = true;
    for (;;) {
        mutex_lock(&control.lock);
        while (!control.cause || control.is_busy || control.waiting_to_compact)
            thread_wait(t, &control.changed, &control.lock, WAIT_FOREVER);
        const char *cause = control.cause;
        STORE_RELAXED(control.cause, heuristics_is_aggressive() ? cause_stress : NULL);
        STORE_RELAXED(control.is_busy, true);
        control.begun++;
        mutex_unlock(&control.lock);

        cycle_run(t, cause);

        LOCKED(&control.lock);
        STORE_RELAXED(control.is_busy, false);
        control.ended++;
        condition_broadcast(&control.changed);
    }
}

// Under the lock. False if there is no thread to run it.
static bool want_cycle(const char *cause) {
    if (!control.has_thread)
        control.has_thread = os_thread_start("GC Control", CONTROL_STACK_SIZE, run_control, NULL);
    TRY(control.has_thread);
    if (!cause_shrinks_heap(control.cause))
        STORE_RELAXED(control.cause, cause);
    condition_broadcast(&control.changed);
    return true;
}

static const char *due_cause(void) {
    if (allocation_stress_is_due() || heuristics_is_aggressive())
        return cause_stress;
    if (sizing_metadata_is_full())
        return cause_metadata;
    return heuristics_cycle_is_due() ? "Allocation Rate" : NULL;
}

static void pace(Thread *t, size_t bytes_between_waits) {
    static _Thread_local uint64_t paced_at;
    if (t->allocated_bytes - paced_at < bytes_between_waits)
        return;
    paced_at = t->allocated_bytes;
    int64_t start = os_monotonic_nanos();
    mutex_lock(&control.lock);
    thread_wait(t, &control.changed, &control.lock, start + PACING_NANOS);
    mutex_unlock(&control.lock);
    phase_record(PHASE_PACING, start);
}

static void keep_up(Thread *t) {
    if (cycle_is_active()) {
        if (heuristics_cycle_is_behind())
            cycle_bound();
        pace(t, heuristics_bytes_between_waits());
        return;
    }
    const char *cause = LOAD_RELAXED(control.is_busy) || LOAD_RELAXED(control.cause) ? NULL : due_cause();
    if (cause) {
        LOCKED(&control.lock);
        if (!control.is_busy)
            want_cycle(cause);
    }
}

// Waits for the cycle that is running, or else for a new one.
static void await_cycle(Thread *t, bool degenerates) {
    LOCKED(&control.lock);
    bool is_running = control.begun > control.ended;
    if (!is_running && (control.is_busy || !want_cycle(cause_allocation)))
        return;
    int64_t start = os_monotonic_nanos();
    for (uint64_t ended = control.ended; control.ended == ended;) {
        if (degenerates)
            cycle_degenerate();
        thread_wait(t, &control.changed, &control.lock,
                    degenerates ? os_monotonic_nanos() + PACING_NANOS : WAIT_FOREVER);
    }
    if (!degenerates)
        phase_record(PHASE_PACING, start);
}

static void begin_compacting(Thread *t) {
    LOCKED(&control.lock);
    control.waiting_to_compact++;
    while (control.is_busy) {
        cycle_degenerate();
        thread_wait(t, &control.changed, &control.lock, WAIT_FOREVER);
    }
    control.waiting_to_compact--;
    STORE_RELAXED(control.is_busy, true);
}

static void end_compacting(void) {
    LOCKED(&control.lock);
    STORE_RELAXED(control.is_busy, false);
    condition_broadcast(&control.changed);
}

static void *compact_and_allocate(Thread *t, size_t bytes, bool is_forced) {
    begin_compacting(t);
    void *memory = is_forced ? NULL : allocation_try(t, bytes);
    if (!memory) {
        safepoint_begin(t);
        liveness_forget();
        memory = collect_full_and_allocate(t, cause_allocation, bytes);
        safepoint_end(t);
    }
    end_compacting();
    return memory;
}

// The fault for a huge page can take milliseconds, for which no pause should have to wait.
static void fault_in_memory(Thread *t, size_t bytes) {
    Chunk next = space_peek_untouched(&eden, bytes);
    if (next.start) {
        thread_enter_safe(t);
        os_touch(next.start, next.bytes);
        thread_leave_safe(t);
    }
}

static void *allocate(Thread *t, size_t bytes) {
    static uint32_t calls;
    if (options.fail_allocation_a_lot && __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED) % STRESS_FULL_PERIOD == 0)
        return compact_and_allocate(t, bytes, true);
    keep_up(t);
    fault_in_memory(t, bytes);
    void *memory = allocation_try(t, bytes);
    // A large object may find no place while there is still room for what the other threads need.
    if (!memory && bytes > REGION_SIZE) {
        await_cycle(t, false);
        memory = allocation_try(t, bytes);
    }
    if (!memory) {
        await_cycle(t, true);
        memory = allocation_try(t, bytes);
    }
    return memory ? memory : compact_and_allocate(t, bytes, false);
}

static void collect(Thread *t, const char *cause) {
    LOCKED(&control.lock);
    uint64_t number = control.begun + 1;
    for (bool is_coming = want_cycle(cause); is_coming && control.ended < number;)
        thread_wait(t, &control.changed, &control.lock, WAIT_FOREVER);
}

// The heap's size is the only limit.
static size_t eden_budget(void) {
    heuristics_after_collection(heap_max_bytes() - sizing_free_bytes(), 0);
    return SIZE_MAX / 2;
}

const Plan concurrent_plan = {.name = "Shenandoah",
                              .setup = cycle_setup,
                              .allocate = allocate,
                              .collect = collect,
                              .retire_thread = store_log_free,
                              .eden_budget = eden_budget};
