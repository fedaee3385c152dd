#include "gc/cards.h"
#include "model/shape.h"
#include "os/memory.h"

Ref *card_objects;

bool cards_setup(void) {
    // Its size doesn't follow the heap's, so that its place, which archived code knows, is the same in every run.
    barriers.card_table = os_reserve_below(OS_LOW_LIMIT, (size_t)1 << (32 + REF_SHIFT - CARD_SHIFT));
    card_objects = side_table_reserve(CARD_SHIFT - 2);
    return barriers.card_table != NULL;
}

void cards_clean(uint32_t first, uint32_t end) { side_table_clear(barriers.card_table, CARD_SHIFT, first, end); }

void filler_write(void *start, size_t bytes) {
    int32_t length = (int32_t)((bytes - ARRAY_DATA_OFFSET) / sizeof(int64_t));
    *(Array *)start = (Array){{FILLER_CLASS_INDEX << HEADER_CLASS_SHIFT}, length};
}

void cards_fill(uint8_t *start, const uint8_t *end) {
    if (start == end)
        return;
    filler_write(start, (size_t)(end - start));
    cards_record((Object *)start, start, end);
}
