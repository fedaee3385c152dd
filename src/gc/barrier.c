#include "gc/cards.h"
#include "model/shape.h"

Barriers barriers;

static void note_stores(const Object *object, size_t offset, size_t bytes) {
    if (region_kind_is_young(ref_region_kind(object_ref(object))))
        return;
    size_t first = card_of((const uint8_t *)object + offset);
    memset(&barriers.card_table[first], CARD_DIRTY, card_of((const uint8_t *)object + offset + bytes - 1) + 1 - first);
}

// The C library copies aligned data in units no smaller than its alignment, so no reference is ever seen torn.
void heap_copy_elements(const Object *source, int32_t source_index, Object *target, int32_t target_index,
                        int32_t count) {
    if (count == 0)
        return;
    size_t bytes = (size_t)count * sizeof(Ref);
    memmove(ARRAY_DATA(Ref, target) + target_index, ARRAY_DATA(const Ref, source) + source_index, bytes);
    note_stores(target, element_offset(target_index), bytes);
}

void heap_copy_contents(const Object *source, Object *target) {
    Head head = object_head(source);
    Shape shape = header_shape(head.header);
    size_t end = object_hash_offset(source, head, shape);
    memcpy(target + 1, source + 1, end - sizeof(Object));
    if (shape_has_references(shape))
        note_stores(target, 0, end);
}
