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
