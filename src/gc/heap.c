// heap.c: reserves the heap, and hands the rest to the collector that the options choose.
#include "gc/heap.h"
#include "base/log.h"
#include "base/options.h"
#include "gc/allocation.h"
#include "gc/cards.h"
#include "gc/collection.h"
#include "gc/idle.h"
#include "gc/sizing.h"
#include "gc/statistics.h"
#include "os/machine.h"
#include "os/memory.h"

#define MAX_HEAP_OPTION (32 * GB)
#define MIN_HEAP (2 * MB)

const Plan *plan;

// As the stock JVM has it: a quarter of the memory, or half of a small one.
static size_t default_heap_size(void) {
    size_t memory = options.max_ram ? options.max_ram : os_memory_limit();
    return MAX(os_reservation_size(MAX(memory / 4, MIN(memory / 2, 126 * MB)), 4),
               MAX(options.initial_heap_size, 8 * MB));
}

static const char *size_fault(void) {
    if (MAX(options.max_heap_size, options.initial_heap_size) > MAX_HEAP_OPTION)
        return "The heap can be at most 32 GB, since references are 32 bits: lower -Xmx and -Xms";
    if (options.max_heap_size && options.initial_heap_size > options.max_heap_size)
        return "Initial heap size set to a larger value than the maximum heap size";
    return options.max_heap_size && options.max_heap_size < MIN_HEAP ? "Too small maximum heap" : NULL;
}

bool heap_setup(Buffer *error) {
    if (size_fault()) {
        buffer_append(error, text_of(size_fault()));
        return false;
    }
    size_t bytes = align_up(options.max_heap_size ? options.max_heap_size : default_heap_size(), MIN_HEAP);
    bytes = MIN(bytes, HEAP_CEILING - HEAP_FLOOR);
    bool is_reserved = regions_reserve(bytes);
    while (!is_reserved && !options.max_heap_size && bytes / 2 >= MAX(options.initial_heap_size, MIN_HEAP)) {
        bytes = align_up(bytes / 2, MIN_HEAP);
        is_reserved = regions_reserve(bytes);
    }
    if (!is_reserved || !cards_setup()) {
        buffer_format(error, "Could not reserve enough space for %zuKB object heap: too little address space",
                      bytes / KB);
        return false;
    }
    sizing_setup();
    plan = options.use_concurrent_gc ? &concurrent_plan : &parallel_plan;
    TRY(!plan->setup || plan->setup(error));
    space_restart(&eden, plan->eden_budget());
    LOG(LOG_GC, "Using %s", plan->name);
    return true;
}

void heap_retire_thread(Thread *t) {
    allocation_retire_buffer(t);
    if (plan->retire_thread)
        plan->retire_thread(t);
}

void *heap_allocate_slow(Thread *t, size_t bytes) {
    idle_note_allocation(bytes);
    return plan->allocate(t, bytes);
}

void heap_collect(Thread *t) { plan->collect(t, cause_requested); }

size_t heap_max_bytes(void) { return (size_t)(regions.limit - regions.first) << REGION_SHIFT; }

size_t heap_committed_bytes(void) { return heap_usage().committed; }

size_t heap_used_bytes(void) { return heap_usage().used; }
