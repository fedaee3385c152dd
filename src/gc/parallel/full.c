// full.c: the full collection: mark, compute addresses, then move and update in one pass.
#include "base/log.h"
#include "base/options.h"
#include "gc/cards.h"
#include "gc/host.h"
#include "gc/parallel/compact.h"
#include "gc/parallel/copy_buffer.h"
#include "gc/parallel/forwarding.h"
#include "gc/plan.h"
#include "gc/sizing.h"
#include "gc/statistics.h"
#include "gc/work_queue.h"
#include <inttypes.h>

enum { REGIONS_PER_WORKER = 8 }; // fewer are not worth waking a thread for

static uint32_t choose_workers(void) {
    uint32_t used = regions.limit - regions.first - regions.counts[REGION_FREE];
    return options.gc_threads > 0 ? workers_limit() : MIN(1 + used / REGIONS_PER_WORKER, workers_limit());
}

static void log_workers(uint32_t count) {
    int64_t pause = statistics_elapsed_nanos();
    for (uint32_t worker = 0; worker < count; worker++)
        LOG(LOG_GC_PHASES, "GC(%" PRIu64 ") Worker %u: deferred %u, idle %.3fms of %.3fms",
            statistics_collection_number(), worker, compact_deferred_count(worker),
            nanos_as_millis(pause - worker_busy_nanos(worker)), nanos_as_millis(pause));
}

Thoroughness plan_collect_full(Thoroughness thoroughness) {
    uint32_t workers = choose_workers();
    workers_reset_times();
    references_begin(thoroughness.clears_soft ? SOFT_CLEAR_ALL : SOFT_KEEP_RECENT, sizing_free_bytes());
    mark_heap(workers);
    statistics_phase("Marking Phase");
    mark_finish();
    statistics_phase("Reference Processing");
    size_t dead_words = forwarding_compute(workers, !thoroughness.packs_tightly);
    statistics_phase("Summary Phase");
    compact_heap(workers);
    statistics_phase("Compaction Phase");
    gc_host->unload();
    gc_host->purge();
    statistics_phase("Class Unloading");

    marks_clear();
    forwarding_trim();
    cards_clean(regions.first, regions.end);
    copy_buffers_forget_old_region();
    work_trim();
    statistics_phase("Post Compact");
    log_workers(workers);
    return (Thoroughness){.clears_soft = references_kept_soft(), .packs_tightly = dead_words > 0};
}
