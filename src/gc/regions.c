#include "gc/regions.h"
#include "base/options.h"
#include "os/memory.h"

#define SMALL_HEAP_BYTES (32 * MB) // a short program that fits in this pays for no huge page
#define SMALL_TABLE_BYTES (2 * MB) // the same, for each side table
enum { POISON = 0xbd };

Regions regions;
static uint32_t lowest_free; // no free region lies below

bool regions_reserve(size_t bytes) {
    uint8_t *start = os_reserve_below(HEAP_FLOOR + align_up(bytes, HUGE_PAGE_SIZE), bytes);
    if (!start)
        start = os_reserve_below(HEAP_CEILING, bytes);
    if (!start)
        return false;
    if (bytes > SMALL_HEAP_BYTES)
        os_prefer_huge_pages(start + SMALL_HEAP_BYTES, bytes - SMALL_HEAP_BYTES);
    regions.first = regions.end = lowest_free = region_of(start);
    regions.counts[REGION_FREE] = regions_for(bytes);
    regions.limit = regions.first + regions_for(bytes);
    return true;
}

void regions_prefer_huge_pages(void) {
    os_prefer_huge_pages(region_start(regions.first), (size_t)(regions.limit - regions.first) << REGION_SHIFT);
}

uint32_t regions_find_free(uint32_t count) {
    while (lowest_free < regions.limit && regions.kinds[lowest_free] != REGION_FREE)
        lowest_free++;
    uint32_t found = 0;
    for (uint32_t region = lowest_free; region < regions.limit; region++) {
        found = regions.kinds[region] == REGION_FREE ? found + 1 : 0;
        if (found == count)
            return region + 1 - count;
    }
    return NO_REGION;
}

static void set_kind(uint32_t region, RegionKind kind, size_t used) {
    regions.counts[regions.kinds[region]]--;
    regions.counts[kind]++;
    regions.kinds[region] = (uint8_t)kind;
    regions.table[region].used = (uint32_t)used;
}

bool region_assign(uint32_t region, RegionKind kind, size_t used) {
    set_kind(region, kind, used);
    regions.end = MAX(regions.end, region + 1);
    if (regions.table[region].is_touched)
        return false;
    regions.table[region].is_touched = true;
    regions.touched_count++;
    return true;
}

void region_free(uint32_t region) {
    static uint32_t last_salt;
    if (options.verify_heap || options.collect_every)
        memset(region_start(region), POISON, regions.table[region].used);
    set_kind(region, REGION_FREE, 0);
    regions.table[region].salt = ++last_salt;
    lowest_free = MIN(lowest_free, region);
}

// Only whole huge pages go back: the kernel would otherwise split them, and later fill them in again.
static void discard(uint32_t first, uint32_t end) {
    first = (uint32_t)align_up(first, REGIONS_PER_HUGE_PAGE);
    end = end == regions.end ? end : (uint32_t)align_down(end, REGIONS_PER_HUGE_PAGE);
    uint32_t touched = 0;
    for (uint32_t region = first; region < end; region++) {
        touched += regions.table[region].is_touched;
        regions.table[region].is_touched = false;
    }
    regions.touched_count -= touched;
    if (touched) {
        end = MIN((uint32_t)align_up(end, REGIONS_PER_HUGE_PAGE), regions.limit);
        os_discard(region_start(first), (size_t)(end - first) << REGION_SHIFT);
    }
}

void regions_give_back(uint32_t spare) {
    uint32_t region = lowest_free;
    for (; region < regions.end && spare; region++)
        spare -= regions.kinds[region] == REGION_FREE;
    while (region < regions.end) {
        uint32_t first = region;
        while (region < regions.end && regions.kinds[region] == REGION_FREE)
            region++;
        discard(first, region++);
    }
}

static size_t table_offset(uint32_t region, uint32_t shift) { return (uintptr_t)region_start(region) >> shift; }

static size_t table_size(uint32_t shift) { return align_up(table_offset(regions.limit, shift) + 1, HUGE_PAGE_SIZE); }

void *side_table_reserve_sparse(uint32_t shift) {
    void *table = os_reserve(table_size(shift));
    if (!table)
        memory_exhausted("the collector's tables");
    return table;
}

void *side_table_reserve(uint32_t shift) {
    uint8_t *table = side_table_reserve_sparse(shift);
    size_t bytes = table_size(shift);
    size_t small = align_up(table_offset(regions.first, shift) + SMALL_TABLE_BYTES, os_page_size());
    if (small < bytes)
        os_prefer_huge_pages(table + small, bytes - small);
    return table;
}

void side_table_clear(void *table, uint32_t shift, uint32_t first, uint32_t end) {
    uint8_t *start = (uint8_t *)table + table_offset(first, shift);
    size_t bytes = table_offset(end, shift) - table_offset(first, shift);
    size_t whole = bytes > 64 * KB && (uintptr_t)start % os_page_size() == 0 ? align_down(bytes, os_page_size()) : 0;
    if (whole)
        os_discard(start, whole);
    memset(start + whole, 0, bytes - whole);
}

uint32_t side_table_trim(void *table, uint32_t shift) {
    uint32_t in_use = regions.limit - regions.first - regions.counts[REGION_FREE];
    uint32_t end = MIN(regions.first + in_use + in_use / 4, regions.end);
    side_table_clear(table, shift, end, regions.end);
    return end;
}
