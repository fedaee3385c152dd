#include "gc/checker.h"
#include "gc/cards.h"
#include "gc/walk.h"
#include "model/shape.h"

static const char *object_fault(const Object *object) {
    RegionKind kind = ref_region_kind(object_ref(object));
    if (kind == REGION_FREE || kind == REGION_LARGE_TAIL || (const uint8_t *)object >= region_top(region_of(object)))
        return "which is not in use";
    uint32_t index = object_class_index(object);
    if (index == FILLER_CLASS_INDEX || index >= class_index_end || !class_table[index])
        return "which has no class";
    if (object->header & (HEADER_FORWARDED | HEADER_STAYS))
        return "which has a collection's bits in its header";
    const uint8_t *last = (const uint8_t *)object + object_size(object) - 1;
    return region_of(last) >= regions.end || last >= region_top(region_of(last)) ? "which is too long" : NULL;
}

static bool is_remembered(const Object *holder, const Ref *slot) {
    return barriers.is_concurrent || ref_region_kind(object_ref(holder)) != REGION_OLD ||
           barriers.card_table[card_of(slot)] ||
           (!shape_is_array(object_shape(holder)) && barriers.card_table[card_of(holder)]);
}

static void check_slot(const Object *holder, const Ref *slot, void *when) {
    const char *fault = object_fault(ref_object(*slot));
    if (!fault && holder && region_kind_is_young(ref_region_kind(*slot)) && !is_remembered(holder, slot))
        fault = "which is young, but the card is clean";
    if (fault)
        FATAL("heap check %s: slot %p of %s %p holds %p, %s", (const char *)when, (const void *)slot,
              holder ? object_class(holder)->name->chars : "root", (const void *)holder, (void *)ref_object(*slot),
              fault);
}

static void check_old_region(uint32_t region, const char *when) {
    const uint8_t *start = region_start(region), *top = region_top(region);
    const uint8_t *at = start < top ? (const uint8_t *)ref_object(card_objects[card_of(start)]) : top;
    while (at < top) {
        const Object *object = (const Object *)at;
        const char *fault = object->header ? object_fault(object) : NULL;
        const uint8_t *end = fault ? at : at + object_size(object);
        for (size_t card = card_of(MAX(at, start) - 1) + 1; card_start(card) < MIN(end, top); card++)
            if (ref_object(card_objects[card]) != object)
                fault = "which its cards don't lead to";
        if (fault)
            FATAL("heap check %s: an old region holds %p, %s", when, (const void *)object, fault);
        at = end;
    }
}

void heap_check(const char *when) {
    heap_walk(&(HeapWalk){.visit_slot = check_slot, .context = (void *)when});
    for (uint32_t region = regions.first; region < regions.end; region++)
        if (regions.kinds[region] == REGION_OLD && !barriers.is_concurrent)
            check_old_region(region, when);
}
