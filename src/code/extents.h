// extents.h: hands out runs of numbered units, lowest first, and takes them back. Not thread-safe.
// Invariant: the holes are sorted, lie below `top`, and touch neither each other nor `top`.
#pragma once

#include "base/list.h"

typedef struct {
    uint32_t start, count;
} Extent;

// Starts as {.limit = ...}.
typedef struct {
    uint32_t top, limit;
    LIST_OF(Extent) holes;
} Extents;

// False if no run is long enough.
bool extents_take(Extents *extents, uint32_t count, Extent *taken);
void extents_give_back(Extents *extents, Extent extent);
