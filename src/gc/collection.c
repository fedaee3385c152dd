#include "gc/collection.h"
#include "base/options.h"
#include "gc/allocation.h"
#include "gc/checker.h"
#include "gc/sizing.h"

enum { LONG_RUN_COLLECTIONS = 32 };

const char cause_requested[] = "System.gc()", cause_allocation[] = "Allocation Failure";
const char cause_metadata[] = "Metadata GC Threshold", cause_stress[] = "Stress", cause_idle[] = "Idle";

void collection_begin(CollectionKind kind, const char *cause) {
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        allocation_retire_buffer(thread);
    if (options.verify_heap)
        heap_check("before a collection");
    statistics_begin(kind, cause);
}

void collection_end(void) {
    space_restart(&eden, plan->eden_budget());
    statistics_end();
    if (statistics_collection_number() == LONG_RUN_COLLECTIONS)
        regions_prefer_huge_pages();
    if (options.verify_heap)
        heap_check("after a collection");
}

Thoroughness collect_full(const char *cause, Thoroughness thoroughness) {
    collection_begin(COLLECTION_FULL, cause);
    Thoroughness untried = plan_collect_full(thoroughness);
    sizing_after_full(statistics_elapsed_nanos(), cause_shrinks_heap(cause));
    collection_end();
    return untried;
}

void *collect_full_and_allocate(Thread *t, const char *cause, size_t bytes) {
    Thoroughness untried = collect_full(cause, (Thoroughness){.clears_soft = sizing_is_exhausted()});
    bool is_thrashing = sizing_take_thrashing();
    void *memory = is_thrashing ? NULL : allocation_try(t, bytes);
    // The last crumbs would only put off the failure of a small allocation.
    if (memory || !(untried.clears_soft || (untried.packs_tightly && bytes > LARGE_OBJECT_SIZE)))
        return memory;
    size_t free_before = sizing_free_bytes();
    collect_full(cause_allocation, (Thoroughness){.clears_soft = true, .packs_tightly = bytes > LARGE_OBJECT_SIZE});
    return is_thrashing && sizing_free_bytes() <= 2 * free_before ? NULL : allocation_try(t, bytes);
}
