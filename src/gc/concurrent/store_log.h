// store_log.h: each thread's log of the stores that it makes while marking runs, and how it reaches the marker.
//
// With a snapshot, a store logs the old value and the new. The old one makes marking cover all that was reachable at
// the snapshot. The new one covers what the program takes from a weak reference, handle or class, so none of those
// needs a barrier; and it finds each new object that matters, which is then marked without being scanned. Without a
// snapshot, a store logs its slot, which matters only if the marker has passed the object that holds it.
#pragma once

#include "threads/thread.h"

// Hands the log's unmarked objects to the marker. `thread` is the caller, or is stopped.
void store_log_flush(Thread *thread);
static inline bool store_log_is_empty(const Thread *thread) {
    return LOAD_RELAXED(thread->store_log.top) == LOAD_RELAXED(thread->store_log.base);
}
// For a thread that is about to detach.
void store_log_free(Thread *t);
