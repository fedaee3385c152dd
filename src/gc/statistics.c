#include "gc/statistics.h"
#include "base/log.h"
#include "gc/sizing.h"
#include "gc/space.h"
#include "os/machine.h"
#include <inttypes.h>

CollectionRecord collection_records[COLLECTION_KIND_COUNT];
PoolUsage pool_peaks[HEAP_POOL_COUNT];
void (*collection_listener)(CollectionKind kind);

static CollectionKind current;
static CollectionRecord running; // published when it ends, as the program may look during a concurrent cycle
static int64_t phase_start;

HeapUsage heap_usage(void) {
    size_t used[REGION_KIND_COUNT];
    space_measure(used);
    HeapUsage usage = {0};
    PoolUsage *eden = &usage.pools[POOL_EDEN], *survivor = &usage.pools[POOL_SURVIVOR], *old = &usage.pools[POOL_OLD];
    eden->used = used[REGION_EDEN];
    survivor->used = survivor->committed = used[REGION_SURVIVOR];
    old->used = used[REGION_OLD] + used[REGION_LARGE] + used[REGION_LARGE_TAIL];
    usage.used = eden->used + survivor->used + old->used;
    usage.committed = sizing_committed_bytes();
    usage.committed = MAX(usage.committed, usage.used);
    eden->committed = MIN(MAX(eden->used, sizing.eden_bytes), usage.committed - survivor->used - old->used);
    old->committed = usage.committed - eden->committed - survivor->committed;
    return usage;
}

static HeapUsage measure(void) {
    HeapUsage usage = heap_usage();
    for (int pool = 0; pool < HEAP_POOL_COUNT; pool++) {
        pool_peaks[pool].used = MAX(pool_peaks[pool].used, usage.pools[pool].used);
        pool_peaks[pool].committed = MAX(pool_peaks[pool].committed, usage.pools[pool].committed);
    }
    return usage;
}

uint64_t statistics_collection_number(void) {
    return collection_records[COLLECTION_YOUNG].count + collection_records[COLLECTION_FULL].count;
}

void statistics_begin(CollectionKind kind, const char *cause) {
    current = kind;
    running = collection_records[kind];
    running.cause = cause;
    running.start_nanos = phase_start = os_uptime_nanos();
    running.before = measure();
}

void statistics_phase(const char *name) {
    if (!log_enabled[LOG_GC_PHASES])
        return;
    int64_t now = os_uptime_nanos();
    LOG(LOG_GC_PHASES, "GC(%" PRIu64 ") %s %.3fms", statistics_collection_number(), name,
        nanos_as_millis(now - phase_start));
    phase_start = now;
}

int64_t statistics_elapsed_nanos(void) { return os_uptime_nanos() - running.start_nanos; }

static void finish_record(CollectionRecord *record) {
    static const char *const pool_names[] = {"Eden", "Survivor", "Old"};
    *record = running;
    record->after = measure();
    record->end_nanos = os_uptime_nanos();
    for (int pool = 0; pool < HEAP_POOL_COUNT; pool++) {
        PoolUsage before = record->before.pools[pool], after = record->after.pools[pool];
        LOG(LOG_GC_HEAP, "GC(%" PRIu64 ") %s: %zuK(%zuK)->%zuK(%zuK)", statistics_collection_number(), pool_names[pool],
            before.used / KB, before.committed / KB, after.used / KB, after.committed / KB);
    }
}

static void count_record(CollectionRecord *record, int64_t pause_nanos) {
    record->total_nanos += pause_nanos;
    record->count++;
    if (collection_listener)
        collection_listener(current);
}

void statistics_end(void) {
    CollectionRecord *record = &collection_records[current];
    finish_record(record);
    int64_t pause = record->end_nanos - record->start_nanos;
    LOG(LOG_GC, "GC(%" PRIu64 ") Pause %s (%s) %zuM->%zuM(%zuM) %.3fms", statistics_collection_number(),
        current == COLLECTION_FULL ? "Full" : "Young", record->cause, record->before.used / MB, record->after.used / MB,
        record->after.committed / MB, nanos_as_millis(pause));
    count_record(record, pause);
}

void statistics_end_cycle(int64_t pause_nanos) {
    finish_record(&collection_records[current]);
    count_record(&collection_records[current], pause_nanos);
}
