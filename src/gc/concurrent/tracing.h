// tracing.h: marking beside the program. If there is a collection set, it also evacuates what it reaches and updates
// the slots that it passes, so copies are laid out in the order in which they were reached. Only to-space is marked.
#pragma once

#include "gc/concurrent/liveness.h"
#include "gc/mark.h"

// A RefVisitor for a WorkQueue.
void tracing_push_slot(Ref *slot, void *context);
// Until no work is left, work_is_suspended is set, or the deadline passes, which sets it. True if no work is left.
bool tracing_run(uint32_t worker_count, int64_t deadline);

// Marks a new object, which needs no scan. Returns the mirror that it keeps alive, or null. For any thread.
Ref tracing_mark_new(Ref ref);
