// arena.h: memory that is handed out in pieces and freed all at once.
// All zeros is an empty arena on the C heap. Pieces are zeroed and 8-byte aligned. Not thread-safe.
#pragma once

#include "base/base.h"

// Where an arena gets its chunks, if not from the C heap. Sizes are multiples of 1 KB; chunks arrive zeroed.
typedef struct {
    void *(*take)(size_t bytes);
    void (*give_back)(void *chunk, size_t bytes);
} ChunkSource;

typedef struct ArenaChunk ArenaChunk;
typedef struct {
    uint8_t *top, *end;
    ArenaChunk *chunks; // they start at 1 KB and double up to 64 KB
    const ChunkSource *source;
    size_t reserved_bytes;
} Arena;

void *arena_allocate_slow(Arena *arena, size_t bytes);
static inline void *arena_allocate(Arena *arena, size_t bytes) {
    bytes = align_up(bytes, 8);
    if (UNLIKELY(bytes >= (size_t)(arena->end - arena->top)))
        return arena_allocate_slow(arena, bytes);
    void *piece = arena->top;
    arena->top += bytes;
    return piece;
}
#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
void *arena_copy(Arena *arena, const void *source, size_t bytes);

// Leaves the arena empty and usable.
void arena_free(Arena *arena);
// Declares an arena that is freed when its scope ends.
#define SCRATCH_ARENA(name) ON_SCOPE_EXIT(arena_free) Arena name = {0}
