#include "base/list.h"
#include <string.h>

void *list_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size) {
    REQUIRE(*capacity <= UINT32_MAX / 2);
    size_t old_bytes = *capacity * item_size;
    *capacity = MAX(*capacity * 2, 4);
    if (!arena)
        return memory_resize(items, *capacity * item_size);
    void *grown = arena_allocate(arena, *capacity * item_size);
    return items ? memcpy(grown, items, old_bytes) : grown;
}
