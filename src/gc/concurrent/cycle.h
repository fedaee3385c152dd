// cycle.h: one concurrent cycle, in either mode.
#pragma once

#include "threads/thread.h"

bool cycle_setup(Buffer *error);
// For the control thread, which is RUNNING. It is SAFE during the concurrent phases.
void cycle_run(Thread *t, const char *cause);

// For RUNNING threads; they do nothing between cycles.
// The program is allocating faster than a traversal can follow, so new objects must count as live.
void cycle_bound(void);
// Memory has run out, so the rest of the cycle runs in a pause, on every worker.
void cycle_degenerate(void);
// Whether a cycle is between its first pause and its last.
bool cycle_is_active(void);
