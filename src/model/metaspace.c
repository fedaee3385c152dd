#include "model/metaspace.h"

#include "os/memory.h"
#include <string.h>

#define CAPACITY GB
enum { LISTED_SIZES = 65 };

typedef struct FreeChunk {
    struct FreeChunk *next;
    size_t bytes;
} FreeChunk;

static Mutex lock;
static uint8_t *top, *end;
static size_t used_bytes;
// By size in KB. List 0 has the chunks that are larger than any of the others.
static FreeChunk *free_chunks[LISTED_SIZES];

void metaspace_setup(void) {
    top = os_reserve_below(OS_LOW_LIMIT, CAPACITY);
    if (!top)
        memory_exhausted("class metadata");
    end = top + CAPACITY;
    // The smallest program fills most of one, which costs a third of what its small pages do.
    os_prefer_huge_pages(top, CAPACITY);
}

static FreeChunk **free_list_for(size_t bytes) { return &free_chunks[bytes / KB < LISTED_SIZES ? bytes / KB : 0]; }

static void add_free_chunk(void *memory, size_t bytes) {
    FreeChunk *chunk = memory, **list = free_list_for(bytes);
    *chunk = (FreeChunk){*list, bytes};
    *list = chunk;
}

static void *reuse_from(FreeChunk **link, size_t bytes) {
    while (*link && (*link)->bytes < bytes)
        link = &(*link)->next;
    FreeChunk *chunk = *link;
    if (!chunk)
        return NULL;
    *link = chunk->next;
    if (chunk->bytes > bytes)
        add_free_chunk((uint8_t *)chunk + bytes, chunk->bytes - bytes);
    return memset(chunk, 0, bytes);
}

static void *take_chunk(size_t bytes) {
    LOCKED(&lock);
    used_bytes += bytes;
    void *chunk = reuse_from(free_list_for(bytes), bytes);
    if (chunk)
        return chunk;
    if (bytes > (size_t)(end - top))
        memory_exhausted("more class metadata");
    chunk = top;
    top += bytes;
    return chunk;
}

static void give_back_chunk(void *chunk, size_t bytes) {
    size_t page = os_page_size();
    uintptr_t first = align_up((uintptr_t)chunk + sizeof(FreeChunk), page);
    uintptr_t last = align_down((uintptr_t)chunk + bytes, page);
    if (first < last)
        os_discard((void *)first, last - first);
    LOCKED(&lock);
    used_bytes -= bytes;
    add_free_chunk(chunk, bytes);
}

const ChunkSource metaspace_chunks = {take_chunk, give_back_chunk};

void *metaspace_allocate(Metaspace *space, size_t bytes) {
    LOCKED(&space->lock);
    space->arena.source = &metaspace_chunks;
    return arena_allocate(&space->arena, bytes);
}

void metaspace_free(Metaspace *space) { arena_free(&space->arena); }

size_t metaspace_used_bytes(void) { return LOAD_RELAXED(used_bytes); }
size_t metaspace_capacity(void) { return CAPACITY; }
