// allocation.h: gives threads their buffers, and the objects that don't fit them. Never collects or polls.
#pragma once

#include "gc/space.h"
#include "threads/thread.h"

extern Space eden;

// Zeroed memory, or NULL if eden's budget or the heap is exhausted.
void *allocation_try(Thread *t, size_t bytes);
void allocation_retire_buffer(Thread *thread);
// Under -XX:CollectEvery, true at every Nth call.
bool allocation_stress_is_due(void);
