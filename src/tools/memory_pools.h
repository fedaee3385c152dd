// memory_pools.h: the VM's memory as monitoring tools see it, under the names of HotSpot's parallel collector.
#pragma once

#include "gc/statistics.h"

// The heap's pools keep the numbers of HeapPool.
enum { POOL_METASPACE = HEAP_POOL_COUNT, POOL_CODE, POOL_COUNT };

typedef struct {
    PoolUsage pools[POOL_COUNT];
} AllUsage;

extern const char *const memory_pool_names[POOL_COUNT];
extern const char *const memory_collector_names[COLLECTION_KIND_COUNT];

// For a RUNNING thread: the pools now, with the heap's as in `heap`.
AllUsage memory_pools_with_heap(const HeapUsage *heap);
AllUsage memory_pools_measure(void);
// -1 if the pool has no limit of its own.
int64_t memory_pool_limit(int pool);
