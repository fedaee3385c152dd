// collection.h: what every collection that runs in one pause does, and the full one that all collectors fall back on.
// All of it is for the owner of a safepoint.
#pragma once

#include "gc/plan.h"
#include "gc/statistics.h"

// Causes are compared by address.
extern const char cause_requested[], cause_allocation[], cause_metadata[], cause_stress[], cause_idle[];
// Whether all spare memory goes back to the OS afterwards.
static inline bool cause_shrinks_heap(const char *cause) { return cause == cause_requested || cause == cause_idle; }

void collection_begin(CollectionKind kind, const char *cause);
void collection_end(void);
// Returns the ways in which it could have freed more.
Thoroughness collect_full(const char *cause, Thoroughness thoroughness);
// Tries harder if it must. It allocates before the world resumes, so that no other thread takes the memory first.
void *collect_full_and_allocate(Thread *t, const char *cause, size_t bytes);
