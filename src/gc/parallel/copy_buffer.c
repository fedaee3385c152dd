#include "gc/parallel/copy_buffer.h"
#include "gc/cards.h"

enum { BUFFER_SIZE = 16 * 1024 };

static Space survivor_space = {.kind = REGION_TO_SURVIVOR};
static Space old_space = {.kind = REGION_OLD, .budget_bytes = SIZE_MAX};

void copy_buffers_begin(size_t survivor_budget) { space_restart(&survivor_space, survivor_budget); }

void copy_buffers_forget_old_region(void) { space_restart(&old_space, SIZE_MAX); }

CopyBuffer copy_buffer_new(RegionKind kind) {
    return (CopyBuffer){.space = kind == REGION_OLD ? &old_space : &survivor_space};
}

static void waste(const CopyBuffer *buffer, uint8_t *start, const uint8_t *end) {
    if (buffer->space == &old_space)
        cards_fill(start, end);
}

uint8_t *copy_buffer_allocate(CopyBuffer *buffer, size_t bytes) {
    size_t room = (size_t)(buffer->end - buffer->top);
    if (bytes > room) {
        if (buffer->is_exhausted)
            return NULL;
        // An object gets a chunk to itself if it is long.
        size_t least = align_up(bytes, CARD_SIZE);
        bool is_alone = bytes > BUFFER_SIZE / 4;
        Chunk chunk = space_take(buffer->space, least, is_alone ? least : BUFFER_SIZE);
        if (!chunk.start) {
            buffer->is_exhausted = true;
            return NULL;
        }
        if (is_alone) {
            waste(buffer, chunk.start + bytes, chunk.start + chunk.bytes);
            return chunk.start;
        }
        waste(buffer, buffer->top, buffer->end);
        buffer->top = chunk.start;
        buffer->end = chunk.start + chunk.bytes;
    }
    buffer->top += bytes;
    return buffer->top - bytes;
}

void copy_buffer_undo(CopyBuffer *buffer, uint8_t *start, size_t bytes) {
    if (start + bytes == buffer->top)
        buffer->top = start;
    else
        waste(buffer, start, start + bytes);
}

void copy_buffer_retire(CopyBuffer *buffer) {
    uint8_t *card_end = (uint8_t *)align_up((uintptr_t)buffer->top, CARD_SIZE);
    if (card_end < buffer->end && space_give_back(buffer->space, card_end, buffer->end))
        buffer->end = card_end;
    waste(buffer, buffer->top, buffer->end);
    buffer->top = buffer->end = NULL;
}
