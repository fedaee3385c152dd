// plan.c: the parallel collector. The thread that runs out of memory stops the others, and collects.
#include "gc/allocation.h"
#include "gc/collection.h"
#include "gc/parallel/young.h"
#include "gc/sizing.h"
#include "threads/safepoint.h"

enum { STRESS_FULL_PERIOD = 32 };

// False if another thread collected first: those who run out together cause one pause.
static bool stop_world(Thread *t) {
    uint64_t seen = statistics_collection_number();
    threads_lock(t);
    bool is_first = statistics_collection_number() == seen;
    if (is_first)
        safepoint_begin(t);
    threads_unlock();
    return is_first;
}

static bool collect_young(const char *cause) {
    collection_begin(COLLECTION_YOUNG, cause);
    size_t copied_bytes = 0;
    bool is_complete = young_collect(&copied_bytes);
    sizing_after_young(statistics_elapsed_nanos(), copied_bytes);
    collection_end();
    return is_complete;
}

static const char *full_cause(void) {
    if (sizing_metadata_is_full())
        return cause_metadata;
    return sizing_wants_full() ? "Ergonomics" : NULL;
}

static void *collect_and_allocate(Thread *t, size_t bytes) {
    const char *cause = full_cause();
    void *memory = !cause && collect_young(cause_allocation) ? allocation_try(t, bytes) : NULL;
    return memory ? memory : collect_full_and_allocate(t, cause ? cause : cause_allocation, bytes);
}

static void collect_for_stress(void) {
    bool is_young = (statistics_collection_number() + 1) % STRESS_FULL_PERIOD && !full_cause();
    if (!is_young || !collect_young(cause_stress))
        collect_full(cause_stress, (Thoroughness){0});
}

static void *allocate(Thread *t, size_t bytes) {
    if (allocation_stress_is_due() && stop_world(t)) {
        collect_for_stress();
        safepoint_end(t);
    }
    for (;;) {
        void *memory = sizing_metadata_is_full() ? NULL : allocation_try(t, bytes);
        if (memory)
            return memory;
        if (stop_world(t)) {
            memory = collect_and_allocate(t, bytes);
            safepoint_end(t);
            return memory;
        }
    }
}

static void collect(Thread *t, const char *cause) {
    safepoint_begin(t);
    collect_full(cause, (Thoroughness){0});
    safepoint_end(t);
}

static size_t eden_budget(void) { return sizing.eden_bytes; }

const Plan parallel_plan = {.name = "Parallel", .allocate = allocate, .collect = collect, .eden_budget = eden_budget};
