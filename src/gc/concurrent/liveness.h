// liveness.h: what marking learns about each region, and so which regions are evacuated and which are freed.
// An object counts in the region where it starts. All but the first three functions are for a pause.
#pragma once

#include "gc/regions.h"
#include "gc/workers.h"

typedef struct {
    uint32_t *live_words[MAX_WORKERS]; // by worker, then by region
    Ref crossing[REGION_LIMIT];        // the marked object that reaches into a region from an earlier one, or null
    bool has_snapshot;
    uint8_t snapshot_kinds[REGION_LIMIT];
} Liveness;

extern Liveness liveness;

// Whether the program has allocated the object since liveness_take_snapshot. Such a region is kept whatever it holds.
static inline bool liveness_is_new(Ref ref) {
    return liveness.has_snapshot && liveness.snapshot_kinds[ref.bits >> REGION_REF_SHIFT] == REGION_FREE &&
           ref_region_kind(ref) != REGION_OLD;
}
void liveness_note_crossing(Ref ref, size_t words);
static inline void liveness_add(uint32_t worker, Ref ref, size_t words) {
    liveness.live_words[worker][ref.bits >> REGION_REF_SHIFT] += (uint32_t)words;
    if (UNLIKELY((ref.bits ^ (ref.bits + words - 1)) >= REGION_WORDS))
        liveness_note_crossing(ref, words);
}

void liveness_setup(void);
// At the start of a cycle.
void liveness_reset(void);
// No thread may have an allocation buffer.
void liveness_take_snapshot(void);
// Once marking has ended, and no thread has a buffer: frees the regions with nothing in them, and returns the live
// bytes.
size_t liveness_finish(void);
// What is expected of a newly filled region.
uint32_t liveness_eden_garbage_percent(void);
// After a full collection, which leaves no garbage.
void liveness_forget(void);

typedef struct {
    uint32_t garbage_percent; // that a region must have had when it was last marked
    bool takes_all_eden;      // newly filled regions need none
    uint32_t room_regions;    // for the copies
    uint32_t too_few;
} SetRules;

// Chooses the emptiest regions first, as far as their copies fit. One that is newly filled is expected to do as the
// last such did. Chooses none, and returns false, unless there are more than `too_few`.
bool collection_set_choose(SetRules rules);
// Once nothing refers to what was evacuated: frees the regions that nothing stayed in, and empties the set.
void collection_set_release(void);
