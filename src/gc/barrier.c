#include "base/options.h"
#include "gc/cards.h"
#include "gc/scan.h"
#include "os/memory.h"

// Well below the other low tables, so that their addresses don't depend on the collector.
#define TABLES_LIMIT (64 * MB)

Barriers barriers;

void barriers_setup(void) {
    barriers.is_concurrent = options.use_concurrent_gc;
    if (barriers.is_concurrent) {
        barriers.tables = os_reserve_below(TABLES_LIMIT, align_up(sizeof(BarrierTables), os_page_size()));
        REQUIRE(barriers.tables);
    }
}

static void note_stores(const Object *object, size_t offset, size_t bytes) {
    if (region_kind_is_young(ref_region_kind(object_ref(object))))
        return;
    size_t first = card_of((const uint8_t *)object + offset);
    size_t last = card_of((const uint8_t *)object + offset + bytes - 1);
    barriers.card_table[first] = barriers.card_table[last] = CARD_DIRTY;
    if (last - first > 1)
        memset(&barriers.card_table[first], CARD_DIRTY, last - first);
}

// The C library copies aligned data in units no smaller than its alignment, so no reference is ever seen torn.
void heap_copy_elements(const Object *source, int32_t source_index, Object *target, int32_t target_index,
                        int32_t count) {
    if (count == 0)
        return;
    if (UNLIKELY(barriers.state)) {
        bool is_backward = source == target && source_index < target_index;
        for (int32_t done = 0; done < count; done++) {
            int32_t i = is_backward ? count - 1 - done : done;
            heap_store_element(target, target_index + i, heap_load_element(source, source_index + i));
        }
        return;
    }
    size_t bytes = (size_t)count * sizeof(Ref);
    memmove(ARRAY_DATA(Ref, target) + target_index, ARRAY_DATA(const Ref, source) + source_index, bytes);
    note_stores(target, element_offset(target_index), bytes);
}

static void heal_slot(Ref *slot, UNUSED void *context) { barrier_load(slot); }

static void log_slot(Ref *slot, UNUSED void *context) { barrier_before_store(slot, ref_object(*slot)); }

void heap_copy_contents(const Object *source, Object *target) {
    Head head = object_head(source);
    Shape shape = header_shape(head.header);
    size_t end = object_hash_offset(source, head, shape);
    if (UNLIKELY(barriers.state))
        scan_object((Object *)source, shape, heal_slot, NULL);
    memcpy(target + 1, source + 1, end - sizeof(Object));
    if (UNLIKELY(barriers.state))
        scan_object(target, shape, log_slot, NULL);
    if (shape_has_references(shape))
        note_stores(target, 0, end);
}
