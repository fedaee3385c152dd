// roots.h: the slots outside the heap, cut into pieces that workers claim.
#pragma once

#include "threads/thread.h"

typedef enum {
    ROOTS_GLOBAL = 1 << 0,          // strong handles, pins and the pending references
    ROOTS_MIRRORS = 1 << 1,         // of permanent classes
    ROOTS_METADATA = 1 << 2,        // other mirrors, loaders, and the constants of compiled code
    ROOTS_THREAD_METADATA = 1 << 3, // what running methods keep alive; the slots may be copies
    ROOTS_WEAK_HANDLES = 1 << 4,
    ROOTS_THREADS = 1 << 5, // the slots of every thread

    ROOTS_FOR_MARKING = ROOTS_THREADS | ROOTS_GLOBAL | ROOTS_MIRRORS | ROOTS_THREAD_METADATA,
    ROOTS_FOR_COPYING = ROOTS_THREADS | ROOTS_GLOBAL | ROOTS_MIRRORS | ROOTS_METADATA,
    ROOTS_ALL = ROOTS_FOR_COPYING | ROOTS_WEAK_HANDLES,
} RootSet;

// Before a marking that unloads classes. Any class that is defined later counts as permanent until the next call.
void roots_flag_unloadable_classes(void);

// In a pause, before the workers start.
void roots_prepare(RootSet set);
// Then, for a set without ROOTS_THREADS: adds the slots of one thread.
void roots_add_thread(Thread *thread);
// Visits pieces until none is left. Together, the workers that call it visit each slot once. Slots may hold null.
void roots_visit(RefVisitor *visit, void *context);
// Prepares and visits, for a single worker.
void roots_visit_alone(RootSet set, RefVisitor *visit, void *context);
// One piece, for a thread that is stopped. It needs no pause and no preparation.
void roots_visit_thread(Thread *thread, RootSet set, RefVisitor *visit, void *context);
