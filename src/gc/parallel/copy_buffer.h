// copy_buffer.h: a worker's private stretch of a survivor or old region, which it copies objects into.
// Old stretches are whole cards, so a collection never adds objects to a card that it is scanning.
#pragma once

#include "gc/space.h"

typedef struct {
    uint8_t *top, *end;
    Space *space;
    bool is_exhausted;
} CopyBuffer;

// At the start of a young collection.
void copy_buffers_begin(size_t survivor_budget);
// After a full collection, which rearranges the old regions.
void copy_buffers_forget_old_region(void);

// `kind` is REGION_TO_SURVIVOR or REGION_OLD.
CopyBuffer copy_buffer_new(RegionKind kind);
// NULL if the space is exhausted. The caller records an old object's cards.
uint8_t *copy_buffer_allocate(CopyBuffer *buffer, size_t bytes);
// For the last allocation, if it went unused.
void copy_buffer_undo(CopyBuffer *buffer, uint8_t *start, size_t bytes);
void copy_buffer_retire(CopyBuffer *buffer);

// Most objects are a few words long, for which a call costs more than the copy. `to` may overlap `from` from below.
static ALWAYS_INLINE void copy_words(uint64_t *to, const uint64_t *from, size_t count) {
    if (count > 16) {
        memmove(to, from, count * sizeof(uint64_t));
        return;
    }
    for (size_t i = 0; i < count; i++)
        STORE_RELAXED(to[i], from[i]); // a plain store would let the compiler make this a call again
}
