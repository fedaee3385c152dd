#include "code/code_cache.h"

#include "base/options.h"
#include "code/compiled_frame.h"
#include "os/code_memory.h"
#include "os/memory.h"

#define SMALLEST_CACHE (64 * KB)
#define LARGEST_CACHE GB
#define WRITABLE_WINDOW (256 * KB)
enum { CODE_BYTES_PER_OBJECT = 16 };

static struct {
    CodeMemory memory;
    size_t size;
    size_t written_bytes; // since the writable view was last unmapped
    Extents granules, objects;
    CompiledCode **owners; // of each granule
} cache;

uint64_t *dispatch_cache;

static size_t dispatch_cache_bytes(size_t class_count) {
    return align_up((class_count + DISPATCH_BIAS_MASK) * sizeof *dispatch_cache, os_page_size());
}

void dispatch_cache_clear(void) { os_discard(dispatch_cache, dispatch_cache_bytes(class_index_end)); }

void code_cache_setup(void) {
    dispatch_cache = os_reserve_below(OS_LOW_LIMIT, dispatch_cache_bytes(CLASS_INDEX_LIMIT));
    if (!dispatch_cache)
        memory_exhausted("the dispatch cache");
    cache.size = align_up(os_reservation_size(MIN(MAX(options.code_cache_size, SMALLEST_CACHE), LARGEST_CACHE), 32),
                          SMALLEST_CACHE);
    cache.granules.limit = (uint32_t)(cache.size / CODE_ALIGNMENT);
    cache.objects.limit = (uint32_t)(cache.size / CODE_BYTES_PER_OBJECT);
    size_t table_bytes = cache.objects.limit * sizeof(Ref);
    if (!os_reserve_code(cache.size, table_bytes + cache.granules.limit * sizeof(CompiledCode *), &cache.memory))
        memory_exhausted("the code cache");
    cache.owners = (CompiledCode **)(cache.memory.data + table_bytes);
}

static Ref *all_objects(void) { return (Ref *)cache.memory.data; }
static uint32_t granules_for(uint32_t size) { return (uint32_t)(align_up(size, CODE_ALIGNMENT) / CODE_ALIGNMENT); }

static void set_owner(Extent granules, CompiledCode *owner) {
    for (uint32_t i = 0; i < granules.count; i++)
        cache.owners[granules.start + i] = owner;
}

bool code_cache_take(CompiledCode *owner, uint32_t size, uint32_t object_count, CodeSpace *space) {
    Extent granules, objects;
    TRY(extents_take(&cache.granules, granules_for(size), &granules));
    if (!extents_take(&cache.objects, object_count, &objects)) {
        extents_give_back(&cache.granules, granules);
        return false;
    }
    set_owner(granules, owner);
    const uint8_t *start = cache.memory.executable + (size_t)granules.start * CODE_ALIGNMENT;
    *space = (CodeSpace){start, all_objects() + objects.start, size, object_count};

    cache.written_bytes += size;
    if (cache.written_bytes > WRITABLE_WINDOW) {
        os_rest_code_view(cache.memory.writable, align_up((size_t)cache.granules.top * CODE_ALIGNMENT, os_page_size()));
        cache.written_bytes = 0;
    }
    return true;
}

uint8_t *code_cache_writable(const CodeSpace *space) {
    return cache.memory.writable + (space->start - cache.memory.executable);
}

void code_cache_free(const CodeSpace *space) {
    Extent granules = {(uint32_t)((space->start - cache.memory.executable) / CODE_ALIGNMENT),
                       granules_for(space->size)};
    set_owner(granules, NULL);
    extents_give_back(&cache.granules, granules);
    memset(space->objects, 0, space->object_count * sizeof(Ref));
    extents_give_back(&cache.objects, (Extent){(uint32_t)(space->objects - all_objects()), space->object_count});
}

CompiledCode *code_cache_owner(const void *address) {
    uintptr_t offset = (uintptr_t)address - (uintptr_t)cache.memory.executable;
    return offset < cache.size ? cache.owners[offset / CODE_ALIGNMENT] : NULL;
}

void code_cache_visit_constants(RefVisitor *visit, void *context) {
    for (uint32_t i = 0; i < cache.objects.top; i++)
        visit(all_objects() + i, context);
}

void code_cache_measure(size_t *used, size_t *touched, size_t *capacity) {
    LOCKED(&class_hierarchy_lock);
    *used = *touched = (size_t)cache.granules.top * CODE_ALIGNMENT;
    for (uint32_t i = 0; i < cache.granules.holes.count; i++)
        *used -= (size_t)cache.granules.holes.items[i].count * CODE_ALIGNMENT;
    *capacity = cache.size;
}
