// plan.h: what a collector provides.
#pragma once

#include "threads/thread.h"

typedef struct {
    const char *name;
    bool (*setup)(Buffer *error);                  // optional
    void *(*allocate)(Thread *t, size_t bytes);    // as heap_allocate_slow
    void (*collect)(Thread *t, const char *cause); // the whole heap, for a cause that shrinks it
    void (*retire_thread)(Thread *t);              // optional
    size_t (*eden_budget)(void);                   // at the start, and after each collection
} Plan;

extern const Plan parallel_plan, concurrent_plan, *plan;

typedef struct {
    bool clears_soft;   // all soft references
    bool packs_tightly; // otherwise it may leave a little dead space, to save moving everything after it
} Thoroughness;

// The parallel compaction, which any collector may use: in a pause, with no buffer in use and nothing forwarded.
// Returns the ways in which it could have freed more.
Thoroughness plan_collect_full(Thoroughness thoroughness);
