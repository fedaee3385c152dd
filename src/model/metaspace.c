#include "model/metaspace.h"

#include "os/memory.h"
#include <string.h>

// A bitmap says which units are in use, so free neighbours are one run with nothing to merge. Free units hold zeros.
#define UNIT KB
#define LARGEST_CAPACITY GB
#define FIRST_PAGE_BYTES (2 * MB)
enum { BLOCK_UNITS = 64, HINTED_SIZES = 64 };

static Mutex lock;
static uint8_t *base;
static size_t capacity, used_bytes;
static uint64_t used_units[LARGEST_CAPACITY / UNIT / BLOCK_UNITS]; // a word for each block
// By size in units, less one: no free run of that size starts below this unit. Larger sizes search from the last.
static size_t search_starts[HINTED_SIZES];

void metaspace_setup(void) {
    capacity = os_reservation_size(LARGEST_CAPACITY, 8);
    base = os_reserve_below(OS_LOW_LIMIT, capacity);
    if (!base)
        memory_exhausted("class metadata");
    // The smallest program fills the first huge page, which costs less than its small pages, but hardly any of the
    // next.
    os_prefer_huge_pages(base, capacity);
    os_prefer_small_pages(base + FIRST_PAGE_BYTES, FIRST_PAGE_BYTES);
}

// The first unit from `at` on that is in the wanted state, or `end` if there is none before it.
static size_t next_unit(size_t at, size_t end, bool is_used) {
    for (; at < end; at = align_down(at, BLOCK_UNITS) + BLOCK_UNITS) {
        uint64_t word = used_units[at / BLOCK_UNITS], wanted = (is_used ? word : ~word) >> at % BLOCK_UNITS;
        if (wanted)
            return MIN(at + (size_t)__builtin_ctzll(wanted), end);
    }
    return end;
}

static void flip_units(size_t start, size_t count) {
    for (size_t unit = start; unit < start + count; unit++)
        used_units[unit / BLOCK_UNITS] ^= (uint64_t)1 << unit % BLOCK_UNITS;
}

static void *take_chunk(size_t bytes) {
    LOCKED(&lock);
    size_t count = bytes / UNIT, start, end = search_starts[MIN(count, HINTED_SIZES) - 1];
    do {
        start = next_unit(end, capacity / UNIT, false);
        if (count > capacity / UNIT - start)
            memory_exhausted("more class metadata");
        end = next_unit(start, start + count, true);
    } while (end - start < count);
    if (count <= HINTED_SIZES)
        search_starts[count - 1] = end;
    flip_units(start, count);
    used_bytes += bytes;
    return base + start * UNIT;
}

static void give_back_chunk(void *chunk, size_t bytes) {
    LOCKED(&lock);
    size_t start = (size_t)((uint8_t *)chunk - base) / UNIT, end = start + bytes / UNIT;
    flip_units(start, end - start);
    used_bytes -= bytes;
    for (size_t size = 0; size < HINTED_SIZES; size++)
        search_starts[size] = MIN(search_starts[size], start - MIN(start, size));
    for (size_t at = start, next; at < end; at = next) {
        size_t block = align_down(at, BLOCK_UNITS);
        next = MIN(block + BLOCK_UNITS, end);
        if (used_units[block / BLOCK_UNITS])
            memset(base + at * UNIT, 0, (next - at) * UNIT);
        else
            os_discard(base + block * UNIT, BLOCK_UNITS * UNIT);
    }
}

const ChunkSource metaspace_chunks = {take_chunk, give_back_chunk};

void *metaspace_allocate(Metaspace *space, size_t bytes) {
    LOCKED(&space->lock);
    space->arena.source = &metaspace_chunks;
    return arena_allocate(&space->arena, bytes);
}

void metaspace_free(Metaspace *space) { arena_free(&space->arena); }

size_t metaspace_used_bytes(void) { return LOAD_RELAXED(used_bytes); }
size_t metaspace_capacity(void) { return capacity; }
