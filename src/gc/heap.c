// heap.c: reserves the heap, refills threads' buffers, and decides which collection runs when that fails.
#include "gc/heap.h"
#include "base/log.h"
#include "base/options.h"
#include "gc/cards.h"
#include "gc/checker.h"
#include "gc/plan.h"
#include "gc/sizing.h"
#include "gc/space.h"
#include "gc/statistics.h"
#include "os/machine.h"
#include "threads/safepoint.h"

#define MAX_HEAP_OPTION (32 * GB)
#define MIN_HEAP (2 * MB)
enum { MIN_TLAB = 1024, MAX_TLAB = 32 * 1024, STRESS_TLAB = 1024, STRESS_FULL_PERIOD = 32, LONG_RUN_COLLECTIONS = 32 };

static const char requested_cause[] = "System.gc()";
static Space eden = {.kind = REGION_EDEN};

// As the stock JVM has it: a quarter of the memory, or half of a small one.
static size_t default_heap_size(void) {
    size_t memory = options.max_ram ? options.max_ram : os_memory_limit();
    return MAX(MAX(memory / 4, MIN(memory / 2, 126 * MB)), MAX(options.initial_heap_size, 8 * MB));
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
        buffer_format(error, "Could not reserve enough space for %zuKB object heap", bytes / KB);
        return false;
    }
    sizing_setup();
    space_restart(&eden, sizing.eden_bytes);
    LOG(LOG_GC, "Using Parallel");
    return true;
}

void heap_retire_thread(Thread *t) {
    t->allocated_bytes = heap_allocated_by(t);
    t->tlab = (Tlab){0};
}

static uint8_t *accept(Thread *t, Chunk chunk) {
    if (chunk.start && !chunk.is_zero)
        memset(chunk.start, 0, chunk.bytes);
    t->allocated_bytes += chunk.bytes;
    return chunk.start;
}

// Buffers grow with what the thread has allocated, and are zeroed one at a time, which leaves them in the cache.
static void *try_allocate(Thread *t, size_t bytes) {
    if (bytes > LARGE_OBJECT_SIZE)
        return accept(t, space_take_large(&eden, bytes));
    size_t buffer_bytes = MIN(align_down(t->allocated_bytes / 8, MIN_TLAB) + MIN_TLAB, (size_t)MAX_TLAB);
    if (options.collect_every)
        buffer_bytes = STRESS_TLAB;
    if (bytes > buffer_bytes / 4)
        return accept(t, space_take(&eden, bytes, bytes));
    Chunk chunk = space_take(&eden, bytes, buffer_bytes);
    if (!chunk.start)
        return NULL;
    heap_retire_thread(t);
    t->tlab = (Tlab){chunk.start + bytes, chunk.start + chunk.bytes};
    return accept(t, chunk);
}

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

static void begin_collection(CollectionKind kind, const char *cause) {
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        heap_retire_thread(thread);
    if (options.verify_heap)
        heap_check("before a collection");
    statistics_begin(kind, cause);
}

static void end_collection(void) {
    space_restart(&eden, sizing.eden_bytes);
    statistics_end();
    if (statistics_collection_number() == LONG_RUN_COLLECTIONS)
        regions_prefer_huge_pages();
    if (options.verify_heap)
        heap_check("after a collection");
}

static bool collect_young(const char *cause) {
    begin_collection(COLLECTION_YOUNG, cause);
    size_t copied_bytes = 0;
    bool is_complete = plan_collect_young(&copied_bytes);
    sizing_after_young(statistics_elapsed_nanos(), copied_bytes);
    end_collection();
    return is_complete;
}

static Thoroughness collect_full(const char *cause, Thoroughness thoroughness) {
    begin_collection(COLLECTION_FULL, cause);
    Thoroughness untried = plan_collect_full(thoroughness);
    sizing_after_full(statistics_elapsed_nanos(), cause == requested_cause);
    end_collection();
    return untried;
}

// Allocates before the world resumes, so that no other thread takes the memory first.
static void *collect_and_allocate(Thread *t, size_t bytes) {
    static const char failure[] = "Allocation Failure";
    const char *full_cause = sizing_full_cause();
    void *memory = !full_cause && collect_young(failure) ? try_allocate(t, bytes) : NULL;
    if (memory)
        return memory;
    Thoroughness untried =
        collect_full(full_cause ? full_cause : failure, (Thoroughness){.clears_soft = sizing_is_exhausted()});
    bool is_thrashing = sizing_take_thrashing();
    memory = is_thrashing ? NULL : try_allocate(t, bytes);
    // The last crumbs would only put off the failure of a small allocation.
    if (memory || !(untried.clears_soft || (untried.packs_tightly && bytes > LARGE_OBJECT_SIZE)))
        return memory;
    size_t free_before = sizing_free_bytes();
    collect_full(failure, (Thoroughness){.clears_soft = true, .packs_tightly = bytes > LARGE_OBJECT_SIZE});
    return is_thrashing && sizing_free_bytes() <= 2 * free_before ? NULL : try_allocate(t, bytes);
}

static void collect_for_stress(Thread *t) {
    static uint64_t slow_allocations;
    uint64_t count = __atomic_add_fetch(&slow_allocations, 1, __ATOMIC_RELAXED);
    if (count % (uint64_t)options.collect_every || !stop_world(t))
        return;
    bool is_young = (statistics_collection_number() + 1) % STRESS_FULL_PERIOD && !sizing_full_cause();
    if (!is_young || !collect_young("Stress"))
        collect_full("Stress", (Thoroughness){0});
    safepoint_end(t);
}

void *heap_allocate_slow(Thread *t, size_t bytes) {
    if (UNLIKELY(options.collect_every > 0))
        collect_for_stress(t);
    for (;;) {
        void *memory = sizing_metadata_is_full() ? NULL : try_allocate(t, bytes);
        if (memory)
            return memory;
        if (stop_world(t)) {
            memory = collect_and_allocate(t, bytes);
            safepoint_end(t);
            return memory;
        }
    }
}

void heap_collect(Thread *t) {
    safepoint_begin(t);
    collect_full(requested_cause, (Thoroughness){0});
    safepoint_end(t);
}

size_t heap_max_bytes(void) { return (size_t)(regions.limit - regions.first) << REGION_SHIFT; }

size_t heap_committed_bytes(void) { return heap_usage().committed; }

size_t heap_used_bytes(void) { return heap_usage().used; }
