#include "gc/space.h"
#include "gc/cards.h"
#include "os/sync.h"

static Mutex lock;

static size_t room(const Space *space) {
    return space->region == NO_REGION ? 0 : REGION_SIZE - regions.table[space->region].used;
}

static uint32_t find_free(const Space *space, uint32_t count) {
    return regions.counts[REGION_FREE] >= space->reserve + count ? regions_find_free(count) : NO_REGION;
}

static uint32_t choose_region(Space *space) {
    uint32_t region = space->preferred;
    bool is_free = region != NO_REGION && region < regions.limit && regions.kinds[region] == REGION_FREE;
    space->preferred = is_free && (region + 1) % REGIONS_PER_HUGE_PAGE ? region + 1 : NO_REGION;
    return is_free ? region : find_free(space, 1);
}

Chunk space_take(Space *space, size_t least, size_t wanted) {
    LOCKED(&lock);
    if (room(space) < least) {
        uint32_t region = space->taken_bytes < space->budget_bytes ? choose_region(space) : NO_REGION;
        if (region == NO_REGION)
            return (Chunk){0};
        space->region = region;
        space->is_zero = region_assign(region, space->kind, 0);
        space->taken_bytes += REGION_SIZE;
        if (space->donor && space->donor->reserve)
            STORE_RELAXED(space->donor->reserve, space->donor->reserve - 1);
        if (space->kind == REGION_OLD)
            cards_clean(region, region + 1);
    }
    Chunk chunk = {region_top(space->region), MIN(wanted, room(space)), space->is_zero};
    regions.table[space->region].used += (uint32_t)chunk.bytes;
    return chunk;
}

Chunk space_take_large(Space *space, size_t bytes) {
    LOCKED(&lock);
    if (space->taken_bytes && space->taken_bytes + bytes > space->budget_bytes)
        return (Chunk){0};
    uint32_t first = find_free(space, regions_for(bytes));
    if (first == NO_REGION)
        return (Chunk){0};
    // Half the budget at most, so that a huge object gets some time to die in.
    space->taken_bytes += MIN(align_up(bytes, REGION_SIZE), space->budget_bytes / 2);
    size_t dirty_bytes = 0;
    for (size_t at = 0; at < bytes; at += REGION_SIZE) {
        size_t used = MIN(bytes - at, (size_t)REGION_SIZE);
        if (!region_assign(first + regions_for(at), at ? REGION_LARGE_TAIL : REGION_LARGE, used))
            dirty_bytes = at + used;
    }
    return (Chunk){region_start(first), bytes, dirty_bytes == 0};
}

Chunk space_peek_untouched(const Space *space, size_t bytes) {
    LOCKED(&lock);
    bool fits = bytes <= LARGE_OBJECT_SIZE && bytes <= room(space);
    uint32_t count = regions_for(bytes), first = fits ? NO_REGION : find_free(space, count);
    for (uint32_t i = 0; first != NO_REGION && i < count; i++)
        if (!regions.table[first + i].is_touched)
            return (Chunk){region_start(first), (size_t)count << REGION_SHIFT};
    return (Chunk){0};
}

bool space_give_back(Space *space, const uint8_t *start, const uint8_t *end) {
    LOCKED(&lock);
    if (region_of(start) != space->region || end != region_top(space->region))
        return false;
    regions.table[space->region].used -= (uint32_t)(end - start);
    space->is_zero = false;
    return true;
}

void space_give_back_memory(uint32_t spare) {
    LOCKED(&lock);
    regions_give_back(spare);
}

void space_measure(size_t used[REGION_KIND_COUNT]) {
    memset(used, 0, REGION_KIND_COUNT * sizeof(size_t));
    LOCKED(&lock);
    for (uint32_t region = regions.first; region < regions.end; region++)
        used[regions.kinds[region]] += regions.table[region].used;
}
