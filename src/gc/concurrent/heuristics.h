// heuristics.h: when a concurrent cycle starts, what it evacuates, and when the program must slow down for it.
// Amounts are counted by what eden has taken since the last cycle ended.
#pragma once

#include "base/base.h"

// At the start, and in the last pause of each collection. `cycle_nanos` is 0 if it was no cycle.
void heuristics_after_collection(size_t live_bytes, int64_t cycle_nanos);
// In a cycle's first pause.
void heuristics_begin_cycle(void);

// For a RUNNING thread.
bool heuristics_cycle_is_due(void);
// Whether the program has used up half of what was free when the cycle began.
bool heuristics_cycle_is_behind(void);
// In a cycle: what a thread may allocate before it has to wait. SIZE_MAX until memory is short, and then ever less.
size_t heuristics_bytes_between_waits(void);

bool heuristics_is_traversal(void);
bool heuristics_is_aggressive(void);
uint32_t heuristics_garbage_percent(bool was_requested);
// Whether a traversal that starts now should evacuate the newly filled regions, however live they are expected to be.
bool heuristics_takes_all_eden(void);
// A collection set this small is not worth a pass over the live objects to update references.
uint32_t heuristics_too_few_regions(bool was_requested, size_t live_bytes);
// The free regions that evacuation may fill.
uint32_t heuristics_regions_for_copies(void);
// What the program is expected to allocate before the next cycle ends.
size_t heuristics_headroom(void);
