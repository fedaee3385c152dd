#include "base/arena.h"
#include <stdlib.h>
#include <string.h>

#define SMALLEST_CHUNK KB
#define LARGEST_CHUNK (64 * KB)
// The fuzzers give each piece a chunk of its own, so that ASan sees an overrun.
#ifndef ARENA_EXACT_PIECES
#define ARENA_EXACT_PIECES 0
#endif

struct ArenaChunk {
    ArenaChunk *next;
    size_t bytes;
    uint8_t pieces[];
};

void *arena_allocate_slow(Arena *arena, size_t bytes) {
    size_t usual = MIN(MAX(arena->reserved_bytes, SMALLEST_CHUNK), LARGEST_CHUNK);
    size_t needed = sizeof(ArenaChunk) + bytes, size = ARENA_EXACT_PIECES ? needed : MAX(usual, align_up(needed, KB));
    ArenaChunk *chunk = arena->source ? arena->source->take(size) : memory_allocate(size);
    chunk->next = arena->chunks;
    chunk->bytes = size;
    arena->chunks = chunk;
    arena->reserved_bytes += size;

    // Go on in whichever chunk has more room, so that a large piece wastes nothing.
    uint8_t *top = chunk->pieces + bytes, *end = (uint8_t *)chunk + size;
    if (end - top >= arena->end - arena->top) {
        arena->top = top;
        arena->end = end;
    }
    return chunk->pieces;
}

void *arena_copy(Arena *arena, const void *source, size_t bytes) {
    void *copy = arena_allocate(arena, bytes);
    return bytes ? memcpy(copy, source, bytes) : copy;
}

void arena_free(Arena *arena) {
    // The arena may itself lie in one of its chunks.
    const ChunkSource *source = arena->source;
    ArenaChunk *chunk = arena->chunks;
    *arena = (Arena){.source = source};
    while (chunk) {
        ArenaChunk *next = chunk->next;
        if (source)
            source->give_back(chunk, chunk->bytes);
        else
            free(chunk);
        chunk = next;
    }
}
