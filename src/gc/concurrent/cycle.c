// cycle.c: satb mode marks from a snapshot, then evacuates, then updates references. Traversal mode does all three in
// its marking, with a collection set chosen from the cycle before.
//
// Marking can't end by handshakes alone, since a thread may hold the only reference to an unmarked object. It ends in a
// pause that scans the roots again. That pause is capped, and marking goes on beside the program if the cap is reached.
// A traversal that reaches it twice, or falls behind, takes a snapshot, after which the work that remains is bounded.
// References are cleared beside the program, which goes on storing, so each round of that ends in such a pause too.
#include "gc/concurrent/cycle.h"
#include "base/options.h"
#include "gc/allocation.h"
#include "gc/checker.h"
#include "gc/collection.h"
#include "gc/concurrent/evacuation.h"
#include "gc/concurrent/heuristics.h"
#include "gc/concurrent/phases.h"
#include "gc/concurrent/relocation.h"
#include "gc/concurrent/root_scan.h"
#include "gc/concurrent/tracing.h"
#include "gc/concurrent/weak.h"
#include "gc/host.h"
#include "gc/sizing.h"
#include "gc/work_queue.h"
#include "os/machine.h"
#include "threads/safepoint.h"

enum {
    FINAL_MARK_CAP_NANOS = 400000,
    SHORT_ROUND_NANOS = FINAL_MARK_CAP_NANOS / 4, // after which the pause is likely to find little
    TRIES_BEFORE_SNAPSHOT = 2,
    TRIES_BEFORE_NO_CAP = 6,
    STRESS_DEGENERATION_PERIOD = 7,
};

static bool is_traversal;
static struct {
    Thread *thread;
    bool was_requested, unloads;
    bool is_active, is_degenerated;
    bool must_bound, must_degenerate; // set by other threads
    uint32_t pauses;
    size_t live_bytes;
} cycle;

static void set_barriers(uint8_t state) { barriers.state = barriers.tables->state = state; }

bool cycle_setup(Buffer *error) {
    is_traversal = heuristics_is_traversal();
    if (!is_traversal && strcmp(options.concurrent_mode, "satb") != 0) {
        buffer_format(error, "Unknown -XX:ShenandoahGCMode '%s': choose satb or traversal", options.concurrent_mode);
        return false;
    }
    if (!heuristics_is_aggressive() && strcmp(options.concurrent_heuristics, "adaptive") != 0) {
        buffer_format(error, "Unknown -XX:ShenandoahGCHeuristics '%s': choose adaptive or aggressive",
                      options.concurrent_heuristics);
        return false;
    }
    marks_setup();
    liveness_setup();
    phases_setup();
    weak_setup();
    return true;
}

void cycle_bound(void) {
    if (barriers.state & BARRIER_LOGS_SLOTS && !LOAD_RELAXED(cycle.must_bound)) {
        STORE_RELAXED(cycle.must_bound, true);
        STORE_RELAXED(work_is_suspended, true);
    }
}

void cycle_degenerate(void) {
    if (cycle.is_active) {
        STORE_RELEASE(cycle.must_degenerate, true);
        STORE_RELEASE(work_is_suspended, true);
    }
}

bool cycle_is_active(void) { return cycle.is_active; }

static uint32_t concurrent_workers(void) {
    int64_t wanted = options.concurrent_threads > 0 ? options.concurrent_threads : MAX(workers_limit() / 4, 1);
    return cycle.is_degenerated ? workers_limit() : (uint32_t)MIN(wanted, workers_limit());
}

static void pause_begin(Phase pause) {
    if (!cycle.is_degenerated) {
        thread_leave_safe(cycle.thread);
        safepoint_begin(cycle.thread);
        cycle.is_degenerated = cycle.must_degenerate;
        phases_begin_pause(cycle.is_degenerated ? PHASE_DEGENERATED : pause, safepoint_start_nanos());
    }
    work_is_suspended = false;
}

// A degenerated cycle stays in its pause to the end.
static void pause_end(void) {
    if (cycle.is_degenerated && cycle.is_active)
        return;
    work_is_suspended = false;
    if (options.fail_allocation_a_lot && cycle.pauses++ == statistics_collection_number() % STRESS_DEGENERATION_PERIOD)
        cycle_degenerate();
    int64_t end = os_monotonic_nanos(); // afterwards, the threads that wake may take this one's processor
    safepoint_end(cycle.thread);
    thread_enter_safe(cycle.thread);
    phases_end_pause(end);
}

static void record_concurrent(Phase phase, int64_t start) {
    if (!cycle.is_degenerated)
        phase_record(phase, start);
}

static void run_to_the_end(Phase phase, bool (*run)(uint32_t worker_count)) {
    int64_t start = os_monotonic_nanos();
    bool is_done = run(concurrent_workers());
    record_concurrent(phase, start);
    if (!is_done) {
        pause_begin(PHASE_DEGENERATED);
        REQUIRE(cycle.is_degenerated && run(concurrent_workers()));
    }
    if (cycle.is_degenerated)
        phases_end_part(PART_RELOCATION);
}

// From now on, objects go into regions that are free now.
static void retire_eden(void) {
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        allocation_retire_buffer(thread);
    eden.region = NO_REGION;
}

// All logs are empty.
static void take_snapshot(void) {
    retire_eden();
    liveness_take_snapshot();
    set_barriers((barriers.state & BARRIER_HEALS) | BARRIER_LOGS_VALUES);
}

// Returns whether there is anything to evacuate.
static bool start_evacuation(void) {
    bool has_any = collection_set_choose((SetRules){
        .garbage_percent = heuristics_garbage_percent(cycle.was_requested),
        .takes_all_eden = is_traversal && heuristics_takes_all_eden(),
        .room_regions = heuristics_regions_for_copies(),
        .too_few = is_traversal ? 0 : heuristics_too_few_regions(cycle.was_requested, cycle.live_bytes),
    });
    phases_end_part(PART_PREPARE_EVACUATION);
    TRY(has_any);
    evacuation_start();
    root_scan_evacuate();
    return true;
}

// The control thread is SAFE outside its pauses, and RUNNING for a handshake.
static void begin_handshakes(void) {
    if (!cycle.is_degenerated)
        thread_leave_safe(cycle.thread);
}

static void end_handshakes(void) {
    if (!cycle.is_degenerated)
        thread_enter_safe(cycle.thread);
}

static void scan_threads(bool flushes_logs) {
    begin_handshakes();
    root_scan_handshake(cycle.thread, flushes_logs);
    end_handshakes();
}

static void refresh_stacks(void) {
    int64_t start = os_monotonic_nanos();
    begin_handshakes();
    root_scan_refresh_stacks(cycle.thread);
    end_handshakes();
    record_concurrent(PHASE_THREAD_ROOTS, start);
}

static void initial_mark(const char *cause) {
    if (is_traversal)
        evacuation_touch_ahead();
    pause_begin(PHASE_INIT_MARK);
    collection_begin(COLLECTION_FULL, cause);
    cycle.is_active = true;
    retire_eden();
    heuristics_begin_cycle();
    evacuation_prepare(!is_traversal);
    liveness_reset();
    references_begin(SOFT_KEEP_RECENT, sizing_free_bytes());
    if (is_traversal)
        set_barriers(BARRIER_LOGS_SLOTS | (start_evacuation() ? BARRIER_HEALS : 0));
    else
        take_snapshot();
    root_scan_begin(cycle.unloads);
    phases_end_part(PART_THREAD_ROOTS);
    root_scan_mark_globals();
    pause_end();
    int64_t start = os_monotonic_nanos();
    scan_threads(false);
    record_concurrent(PHASE_THREAD_ROOTS, start);
}

static void mark_concurrently(void) {
    int64_t start = os_monotonic_nanos();
    tracing_run(concurrent_workers(), WAIT_FOREVER);
    if (!is_traversal && !LOAD_RELAXED(work_is_suspended))
        evacuation_touch_ahead();
    for (int64_t round = 0; round < options.max_log_flushes && !LOAD_RELAXED(work_is_suspended); round++) {
        scan_threads(true);
        int64_t round_start = os_monotonic_nanos();
        tracing_run(concurrent_workers(), WAIT_FOREVER);
        if (os_monotonic_nanos() - round_start < SHORT_ROUND_NANOS)
            break;
    }
    phase_record(is_traversal ? PHASE_TRAVERSAL : PHASE_MARKING, start);
    start = os_monotonic_nanos();
    weak_preclean();
    phase_record(PHASE_PRECLEANING, start);
}

// In a pause. False if it has reached its cap.
static bool try_to_finish_marking(uint32_t tries) {
    root_scan_mark_threads();
    root_scan_mark_globals();
    uint32_t workers = cycle.is_degenerated ? workers_limit() : 1;
    bool has_cap = !cycle.is_degenerated && options.max_log_flushes > 0 && tries < TRIES_BEFORE_NO_CAP;
    bool is_done = tracing_run(workers, has_cap ? os_monotonic_nanos() + FINAL_MARK_CAP_NANOS : WAIT_FOREVER);
    work_is_suspended = false;
    phases_end_part(PART_FINISH_QUEUES);
    if (!is_done && !liveness.has_snapshot && (tries >= TRIES_BEFORE_SNAPSHOT || cycle.must_bound))
        take_snapshot();
    return is_done;
}

// Returns in the pause that ends marking.
static void mark(void) {
    for (uint32_t tries = 1;; tries++) {
        if (!cycle.is_degenerated)
            mark_concurrently();
        pause_begin(PHASE_FINAL_MARK);
        if (try_to_finish_marking(tries))
            break;
        pause_end();
    }
}

// From a pause that ended marking to the next. False if there was nothing to do.
static bool clear_references(bool has_phantoms) {
    TRY(weak_begin_clearing(has_phantoms));
    if (!liveness.has_snapshot)
        take_snapshot();
    set_barriers(barriers.state | BARRIER_HIDES_DEAD);
    pause_end();
    int64_t start = os_monotonic_nanos();
    weak_clear();
    record_concurrent(PHASE_WEAK_REFERENCES, start);
    mark();
    set_barriers(barriers.state & ~BARRIER_HIDES_DEAD);
    return true;
}

static void clear_weak_roots(void) {
    bool has_dead_metadata = weak_clear_roots(cycle.unloads);
    phases_end_part(PART_WEAK_REFERENCES);
    if (has_dead_metadata) {
        gc_host->unload();
        phases_end_part(PART_UNLOADING);
    }
}

// Returns in a pause, with the barriers off.
// Weak roots are cleared along with phantom references, since the program could revive a referent through one. They are
// cleared again afterwards, since one that was made meanwhile may hold an object that nothing has marked.
static void mark_and_clear_references(void) {
    mark();
    references_end_discovery();
    if (references_are_discovered(REFERENCE_FINAL))
        clear_references(false);
    clear_weak_roots();
    if (clear_references(true))
        clear_weak_roots();
    set_barriers(0);
    retire_eden();
}

// From the pause that ended marking to the last one.
static void evacuate_and_update(void) {
    cycle.live_bytes = liveness_finish();
    if (!start_evacuation())
        return;
    set_barriers(BARRIER_HEALS);
    relocation_prepare();
    pause_end();
    refresh_stacks();
    run_to_the_end(PHASE_EVACUATION, relocation_evacuate);
    // Every copy that a thread has begun is marked by now.
    pause_begin(PHASE_INIT_UPDATE);
    relocation_prepare();
    pause_end();
    run_to_the_end(PHASE_UPDATING, relocation_update);
    pause_begin(PHASE_FINAL_UPDATE);
    set_barriers(0);
}

// A program that asks for a collection gets all its free memory given back.
static size_t spare_bytes(void) { return cycle.was_requested ? MB : heuristics_headroom(); }

static void finish(void) {
    collection_set_release();
    if (is_traversal)
        cycle.live_bytes = liveness_finish();
    heuristics_after_collection(cycle.live_bytes, statistics_elapsed_nanos());
    eden.taken_bytes = 0;
    phases_end_part(PART_CLEANUP);
    statistics_end_cycle(phases_paused_nanos());
    if (options.verify_heap)
        heap_check("after a cycle");
    cycle.is_active = cycle.must_bound = cycle.must_degenerate = false;
    pause_end();
    cycle.is_degenerated = false;
}

static void reset(void) {
    int64_t start = os_monotonic_nanos();
    if (cycle.unloads) {
        gc_host->purge();
        phase_record(PHASE_UNLOADING, start);
        start = os_monotonic_nanos();
    }
    sizing_after_cycle(cycle.live_bytes, cycle.unloads);
    weak_reset();
    bitmap_clear(marks.live);
    work_trim();
    space_give_back_memory(regions_for(2 * spare_bytes()));
    phase_record(PHASE_RESET, start);
}

void cycle_run(Thread *t, const char *cause) {
    cycle.thread = t;
    cycle.pauses = 0;
    cycle.was_requested = cause_shrinks_heap(cause);
    cycle.unloads = cycle.was_requested || cause == cause_stress || sizing_metadata_is_full();
    thread_enter_safe(t);
    phases_begin_cycle();
    initial_mark(cause);
    mark_and_clear_references();
    if (!is_traversal)
        evacuate_and_update();
    finish();
    phases_log_outcome();
    reset();
    thread_leave_safe(t);
}
