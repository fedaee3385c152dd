#include "tools/memory_pools.h"
#include "code/code_cache.h"
#include "gc/heap.h"

const char *const memory_pool_names[POOL_COUNT] = {
    [POOL_EDEN] = "PS Eden Space", [POOL_SURVIVOR] = "PS Survivor Space",
    [POOL_OLD] = "PS Old Gen",     [POOL_METASPACE] = "Metaspace",
    [POOL_CODE] = "CodeCache",
};
const char *const memory_collector_names[COLLECTION_KIND_COUNT] = {
    [COLLECTION_YOUNG] = "PS Scavenge", [COLLECTION_FULL] = "PS MarkSweep"};

AllUsage memory_pools_with_heap(const HeapUsage *heap) {
    AllUsage usage;
    memcpy(usage.pools, heap->pools, sizeof heap->pools);
    size_t metadata = metaspace_used_bytes(), code_limit;
    usage.pools[POOL_METASPACE] = (PoolUsage){metadata, metadata};
    code_cache_measure(&usage.pools[POOL_CODE].used, &usage.pools[POOL_CODE].committed, &code_limit);
    return usage;
}

AllUsage memory_pools_measure(void) {
    HeapUsage heap = heap_usage();
    return memory_pools_with_heap(&heap);
}

// The young pools take what they need of the range that they share with the old one.
int64_t memory_pool_limit(int pool) {
    size_t used, committed, code_limit;
    code_cache_measure(&used, &committed, &code_limit);
    return pool == POOL_OLD ? (int64_t)heap_max_bytes() : pool == POOL_CODE ? (int64_t)code_limit : -1;
}
