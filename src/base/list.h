// list.h: typed growable arrays. All zeros is an empty list.
#pragma once

#include "base/arena.h"
#include <stdlib.h>

#define LIST_OF(Type)             \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

// Returns `items` moved to a larger block, in `arena` or, if that is NULL, on the C heap.
void *list_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size);

#define LIST_PUSH_IN(arena, list, item)                                                                         \
    do {                                                                                                        \
        if (UNLIKELY((list).count == (list).capacity))                                                          \
            (list).items = list_grow(arena, (list).items, &(list).capacity, sizeof(__typeof__(*(list).items))); \
        (list).items[(list).count] = (item);                                                                    \
        (list).count++;                                                                                         \
    } while (0)
#define LIST_PUSH(list, item) LIST_PUSH_IN(NULL, list, item)
// Only for lists on the C heap.
#define LIST_FREE(list) (free((list).items), (list).items = NULL, (list).count = (list).capacity = 0)
