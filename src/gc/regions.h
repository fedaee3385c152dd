// regions.h: the heap's address range, cut into 512 KB regions. Tables are indexed by address >> REGION_SHIFT.
// Regions are taken lowest first, so that the touched part of the heap stays dense.
// Not thread-safe: callers hold the lock of gc/space.c, or are alone in a pause.
#pragma once

#include "base/text.h"
#include "model/object.h"

#define HEAP_FLOOR (2 * GB)             // metadata and code lie below
#define HEAP_CEILING (32 * GB - 2 * MB) // so that the heap's end, too, fits a Ref
#define HUGE_PAGE_SIZE (2 * MB)

enum {
    REGION_SHIFT = 19,
    REGION_SIZE = 1 << REGION_SHIFT,
    REGION_REF_SHIFT = REGION_SHIFT - REF_SHIFT,
    REGION_WORDS = 1 << REGION_REF_SHIFT,
    REGIONS_PER_HUGE_PAGE = HUGE_PAGE_SIZE / REGION_SIZE,
    REGION_LIMIT = 1 << (32 - REGION_REF_SHIFT),
};

typedef enum {
    REGION_FREE, // or outside the heap, as null is
    REGION_OLD,  // walkable up to its top; objects may cross from one old region into the next
    // The rest are young, and not walkable.
    REGION_TO_SURVIVOR, // is being filled by a young collection
    REGION_EDEN,
    REGION_SURVIVOR,
    REGION_LARGE, // starts with an object that has whole regions to itself
    REGION_LARGE_TAIL,
    REGION_KIND_COUNT,
} RegionKind;

typedef struct {
    uint32_t used;   // bytes from its start
    uint32_t salt;   // for identity hashes; changes when it is freed
    bool is_touched; // otherwise it reads as zeros and costs no memory
} Region;

typedef struct {
    uint32_t first, limit;
    uint32_t end; // no region from here on has ever been taken
    uint32_t counts[REGION_KIND_COUNT];
    uint32_t touched_count;
    uint8_t kinds[REGION_LIMIT];
    Region table[REGION_LIMIT];
} Regions;

extern Regions regions;

enum { NO_REGION = 0 };

static inline uint32_t region_of(const void *address) { return (uint32_t)((uintptr_t)address >> REGION_SHIFT); }
static inline uint8_t *region_start(uint32_t region) { return (uint8_t *)((uintptr_t)region << REGION_SHIFT); }
static inline uint8_t *region_top(uint32_t region) { return region_start(region) + regions.table[region].used; }
static inline uint32_t regions_for(size_t bytes) { return (uint32_t)(align_up(bytes, REGION_SIZE) >> REGION_SHIFT); }
static inline RegionKind ref_region_kind(Ref ref) { return (RegionKind)regions.kinds[ref.bits >> REGION_REF_SHIFT]; }
static inline bool region_kind_is_young(RegionKind kind) { return kind > REGION_OLD; }

// False if there is no such range.
bool regions_reserve(size_t bytes);
// From now on the lowest regions, too, may get huge pages.
void regions_prefer_huge_pages(void);
// The first of `count` adjacent free regions, or NO_REGION. They stay free until they are given a kind.
uint32_t regions_find_free(uint32_t count);
// For a region in any state. Returns whether it is known to read as zeros.
bool region_assign(uint32_t region, RegionKind kind, size_t used);
void region_free(uint32_t region);
// Gives the OS the memory of the free regions, except the lowest `spare`.
void regions_give_back(uint32_t spare);

// Zeroed memory with one byte for each 2^shift bytes of address space, from address 0 to the heap's limit.
void *side_table_reserve(uint32_t shift);
// The same without huge pages, for a table of which little is written.
void *side_table_reserve_sparse(uint32_t shift);
// Gives back a table's pages for the part of the heap that the regions now in use would not reach, and returns the
// region where that starts. The rest is kept, since faulting it in again would lengthen the next collection.
uint32_t side_table_trim(void *table, uint32_t shift);
// Zeroes the entries of regions [first, end), giving back the pages if they are many.
void side_table_clear(void *table, uint32_t shift, uint32_t first, uint32_t end);
