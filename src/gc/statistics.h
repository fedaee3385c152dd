// statistics.h: what the collector has done, for the log and the management interface.
#pragma once

#include "base/base.h"

typedef enum { COLLECTION_YOUNG, COLLECTION_FULL, COLLECTION_KIND_COUNT } CollectionKind;
typedef enum { POOL_EDEN, POOL_SURVIVOR, POOL_OLD, HEAP_POOL_COUNT } HeapPool;

// In bytes; used <= committed. The pools share one range, so each may grow to heap_max_bytes().
typedef struct {
    size_t used, committed;
} PoolUsage;

typedef struct {
    PoolUsage pools[HEAP_POOL_COUNT];
    size_t used, committed;
} HeapUsage;

typedef struct {
    uint64_t count;
    int64_t total_nanos;
    // Of the latest. Times are since the VM started.
    const char *cause;
    int64_t start_nanos, end_nanos;
    HeapUsage before, after;
} CollectionRecord;

// These change only in a pause, so a RUNNING thread reads them without a lock.
extern CollectionRecord collection_records[COLLECTION_KIND_COUNT];
// The most seen at the start or end of a collection. It may be overwritten, to reset it.
extern PoolUsage pool_peaks[HEAP_POOL_COUNT];

// If set, it is called at the end of each collection, still in the pause.
extern void (*collection_listener)(CollectionKind kind);

// For a RUNNING thread. Never polls.
HeapUsage heap_usage(void);

// For the collector: around a collection, and at the end of each phase.
void statistics_begin(CollectionKind kind, const char *cause);
void statistics_phase(const char *name);
int64_t statistics_elapsed_nanos(void);
void statistics_end(void);
// The same in the last pause of a concurrent cycle, which counts as a full collection and writes its own log.
void statistics_end_cycle(int64_t pause_nanos);
// The number that the log gives the current collection.
uint64_t statistics_collection_number(void);
static inline double nanos_as_millis(int64_t nanos) { return (double)nanos / 1e6; }
