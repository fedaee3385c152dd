// walk.h: visits all that is reachable, through weak references too, and changes nothing.
#pragma once

#include "model/object.h"

// Either function may be NULL.
typedef struct {
    void (*visit_object)(Object *object, void *context);
    // For each slot that is not null, before its object is read. `holder` is NULL for a root.
    void (*visit_slot)(const Object *holder, const Ref *slot, void *context);
    void *context;
} HeapWalk;

// For the owner of a safepoint, outside a collection.
void heap_walk(const HeapWalk *walk);
