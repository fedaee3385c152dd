// tracing.h: marking beside the program. If there is a collection set, it also evacuates what it reaches and updates
// the slots that it passes, so copies are laid out in the order in which they were reached. Only to-space is marked.
#pragma once

#include "gc/concurrent/liveness.h"
#include "gc/mark.h"

// In the first pause, once the barriers are on.
void tracing_begin(bool unloads_classes);
// In a pause: leaves the roots on offer.
void tracing_scan_roots(uint32_t worker_count);
// Until no work is left, work_is_suspended is set, or the deadline passes, which sets it. True if no work is left.
bool tracing_run(uint32_t worker_count, int64_t deadline);
void tracing_preclean(void);
// In the pause in which marking ends, with the barriers off.
void tracing_process_references(uint32_t worker_count);

// Marks a new object, which needs no scan. Returns the mirror that it keeps alive, or null. For any thread.
Ref tracing_mark_new(Ref ref);
