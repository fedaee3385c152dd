// memory_beans.h: the library's objects for memory pools and their managers, each made at first use.
// The managers are the collectors, by CollectionKind, and then one for each pool outside the heap.
#pragma once

#include "threads/handles.h"
#include "tools/memory_pools.h"

enum { MANAGER_COUNT = COLLECTION_KIND_COUNT + POOL_COUNT - HEAP_POOL_COUNT };

// NULL if they throw.
Object *memory_manager_bean(Thread *t, int manager);
Object *memory_usage_new(Thread *t, int pool, PoolUsage usage);
// Fills a MemoryUsage[] in the order in which the library lists the pools.
MUST_CHECK bool memory_usages_store(Thread *t, Handle array, const HeapUsage *heap);

// The number of a bean that the VM made.
int memory_pool_of(const Object *bean);
int memory_manager_of(const Object *bean);
bool memory_manager_has_pool(int manager, int pool);
int32_t memory_collector_threads(void);
