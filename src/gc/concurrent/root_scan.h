// root_scan.h: the roots of a concurrent cycle. No pause looks at the stack of a thread that has not run lately.
//
// For marking, threads are scanned one by one in handshakes, and the pause that ends it scans those that have run
// since. That is enough, since whatever a thread moves from its stack to the heap is logged. For evacuation, a pause
// only declares the stacks stale. Each thread refreshes its own before it goes on, and handshakes see to those that
// don't wake.
#pragma once

#include "threads/thread.h"

// In the first pause.
void root_scan_begin(bool unloads_classes);
// These two are for a pause, and leave the roots on offer to the marker.
void root_scan_mark_globals(void);
void root_scan_mark_threads(void);
// Does the same for the threads by handshakes, and with `flushes_logs` takes their store logs too. `t` is RUNNING.
void root_scan_handshake(Thread *t, bool flushes_logs);

// In the pause that chooses a collection set.
void root_scan_evacuate(void);
// After that, and before the set is freed. `t` is RUNNING.
void root_scan_refresh_stacks(Thread *t);
