#include "gc/concurrent/relocation.h"
#include "gc/concurrent/evacuation.h"
#include "gc/concurrent/liveness.h"
#include "gc/mark.h"
#include "gc/scan.h"
#include "gc/work_queue.h"

static Claims claims;

void relocation_prepare(void) { claims = (Claims){regions.first, regions.end}; }

static bool claim_region(uint32_t *region) { return !LOAD_RELAXED(work_is_suspended) && claims_take(&claims, region); }

// The marked objects that start in the region.
static ALWAYS_INLINE void visit_marked(uint32_t region, void (*visit)(Object *object, Tlab *buffer), Tlab *buffer) {
    size_t word = (size_t)region << REGION_REF_SHIFT, end = word + REGION_WORDS;
    Ref crossing = liveness.crossing[region];
    if (crossing.bits)
        word = crossing.bits + evacuation_size(ref_object(crossing)) / OBJECT_ALIGNMENT;
    while ((word = bitmap_next(marks.live, word, end)) < end) {
        Object *object = ref_object((Ref){(uint32_t)word});
        word += evacuation_size(object) / OBJECT_ALIGNMENT;
        __builtin_prefetch(ref_object((Ref){(uint32_t)word}) + STREAM_PREFETCH_BYTES / sizeof(Object));
        visit(object, buffer);
    }
}

static void evacuate_object(Object *object, Tlab *buffer) { evacuate(buffer, object_ref(object)); }

static void evacuate_task(uint32_t worker) {
    for (uint32_t region; claim_region(&region);)
        if (barriers.tables->is_evacuating[region])
            visit_marked(region, evacuate_object, evacuation_buffer(worker));
}

bool relocation_evacuate(uint32_t worker_count) {
    workers_run(worker_count, evacuate_task);
    return claims.next >= claims.end;
}

// All has been copied by now, so no buffer is needed.
static ALWAYS_INLINE void update_slot(Ref *slot, UNUSED void *context) {
    Ref ref = {LOAD_RELAXED(slot->bits)};
    if (is_evacuating(ref))
        evacuate_slot(NULL, slot, ref);
}

static ALWAYS_INLINE void update_object(Object *object, UNUSED Tlab *buffer) {
    scan_object(object, object_shape(object), update_slot, NULL);
}

static void update_stayer(Object *object) { update_object(object, NULL); }

static void update_task(UNUSED uint32_t worker) {
    for (uint32_t region; claim_region(&region);) {
        RegionKind kind = LOAD_RELAXED(regions.kinds[region]);
        if (kind != REGION_FREE && kind != REGION_LARGE_TAIL && !barriers.tables->is_evacuating[region])
            visit_marked(region, update_object, NULL);
    }
}

bool relocation_update(uint32_t worker_count) {
    workers_run(worker_count, update_task);
    TRY(claims.next >= claims.end);
    evacuation_visit_stayers(update_stayer);
    return true;
}
