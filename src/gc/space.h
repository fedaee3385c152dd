// space.h: hands out chunks of regions, to threads as allocation buffers and to workers as copying buffers.
// Thread-safe.
#pragma once

#include "gc/regions.h"

enum { LARGE_OBJECT_SIZE = REGION_SIZE / 2 }; // anything bigger gets regions of its own

typedef struct Space {
    RegionKind kind;
    uint32_t region; // being filled, or NO_REGION
    bool is_zero;    // the rest of that region
    size_t taken_bytes, budget_bytes;
    uint32_t reserve;    // free regions that it leaves to others
    uint32_t preferred;  // taken next if it is free, and then the rest of its huge page; or NO_REGION
    struct Space *donor; // if set, the regions that this one takes come out of its reserve first
} Space;

typedef struct {
    uint8_t *start; // NULL if the budget or the heap is exhausted
    size_t bytes;
    bool is_zero;
} Chunk;

// Gives at least `least` bytes, at most a region, and no more than `wanted`.
Chunk space_take(Space *space, size_t least, size_t wanted);
// Regions for one object, charged to the space's budget. An unused budget allows any size.
Chunk space_take_large(Space *space, size_t bytes);
// The regions that a request for `bytes` would take now, if some have never been touched; otherwise `start` is NULL.
Chunk space_peek_untouched(const Space *space, size_t bytes);
// Takes back [start, end) if it is the end of the last chunk given.
bool space_give_back(Space *space, const uint8_t *start, const uint8_t *end);
// In a pause: leaves the current region, and starts a new budget.
static inline void space_restart(Space *space, size_t budget_bytes) {
    *space =
        (Space){.kind = space->kind, .budget_bytes = budget_bytes, .reserve = space->reserve, .donor = space->donor};
}

// regions_give_back, outside a pause.
void space_give_back_memory(uint32_t spare);
// The bytes in use in regions of each kind.
void space_measure(size_t used[REGION_KIND_COUNT]);
