// forwarding.h: where each live object goes in a full collection, computed from the mark bitmaps alone.
// Addresses are in words, as in a Ref. Objects keep their order and slide down, except that
//   - those below `fixed_end` stay, since moving them would win almost nothing;
//   - an anchor stays, and what follows slides down to it. Pinned objects and fixed_end are the anchors;
//   - a hashed object may grow by a word. It then moves by at least a word, so nothing ever moves up.
#pragma once

#include "gc/mark.h"

typedef struct {
    uint32_t fixed_end;
    bool is_identity; // nothing moves
    uint32_t *bases;  // by block: where its first live word goes
    Bitmap live;
    const bool *is_irregular; // by region: it has anchors or objects that grow
} Forwarding;

extern Forwarding forwarding;

// Returns the words of dead space that it leaves below fixed_end.
size_t forwarding_compute(uint32_t worker_count, bool allows_dead_space);
// Whether the region needs no visit: it is old and all live, and neither it nor anything it refers to moves.
bool forwarding_leaves_alone(uint32_t region);
void forwarding_trim(void);

uint32_t forward_irregular(uint32_t word);

// For null or a live object. For any other word of a region with live words, where the next live word would go.
static ALWAYS_INLINE uint32_t forward_with(const Forwarding *tables, uint32_t word) {
    if (word < tables->fixed_end)
        return word;
    if (UNLIKELY(tables->is_irregular[word >> REGION_REF_SHIFT]))
        return forward_irregular(word);
    return tables->bases[word >> BLOCK_SHIFT] + bitmap_count_before(tables->live, word);
}
static inline uint32_t forward(size_t word) { return forward_with(&forwarding, (uint32_t)word); }

// The end of the heap's used part, in words. It stands for "none" in the results below.
static inline size_t forwarding_end(void) { return (size_t)regions.end << REGION_REF_SHIFT; }
// The first anchor above `word`.
size_t forwarding_next_anchor(size_t word);
// The first live word from `word` on.
size_t forwarding_next_live(size_t word);
// The first live object that will reach beyond `target`. Reads the heap, so nothing may have moved yet.
size_t forwarding_first_beyond(size_t target);
