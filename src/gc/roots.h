// roots.h: the slots outside the heap, cut into pieces that workers claim.
#pragma once

#include "threads/thread.h"

typedef enum {
    ROOTS_GLOBAL = 1 << 0,          // strong handles, pins, the pending references, and each thread's slots
    ROOTS_MIRRORS = 1 << 1,         // of permanent classes
    ROOTS_METADATA = 1 << 2,        // other mirrors, loaders, and the constants of compiled code
    ROOTS_THREAD_METADATA = 1 << 3, // what running methods keep alive; the slots may be copies
    ROOTS_WEAK_HANDLES = 1 << 4,

    ROOTS_FOR_MARKING = ROOTS_GLOBAL | ROOTS_MIRRORS | ROOTS_THREAD_METADATA,
    ROOTS_FOR_COPYING = ROOTS_GLOBAL | ROOTS_MIRRORS | ROOTS_METADATA,
    ROOTS_ALL = ROOTS_FOR_COPYING | ROOTS_WEAK_HANDLES,
} RootSet;

// Before a marking that unloads classes. Any class that is defined later counts as permanent until the next call.
void roots_flag_unloadable_classes(void);

// In a pause, before the workers start.
void roots_prepare(RootSet set);
// Visits pieces until none is left. Together, the workers that call it visit each slot once. Slots may hold null.
void roots_visit(RefVisitor *visit, void *context);
// Both, for a single worker.
void roots_visit_alone(RootSet set, RefVisitor *visit, void *context);
