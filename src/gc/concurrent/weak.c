#include "gc/concurrent/weak.h"
#include "gc/concurrent/evacuation.h"
#include "gc/concurrent/tracing.h"
#include "gc/work_queue.h"

static Bitmap discovered; // the first word of each reference that this cycle has discovered
static bool has_discovered, clears_phantoms;

void weak_setup(void) { discovered = (Bitmap){side_table_reserve_sparse(BITMAP_SHIFT)}; }

void weak_note_discovered(const Object *reference) {
    bitmap_claim(discovered, object_ref(reference).bits);
    STORE_RELAXED(has_discovered, true);
}

// A referent that was loaded has been evacuated, but not for that marked.
static bool survives(Ref *slot) {
    Ref ref = {LOAD_RELAXED(slot->bits)};
    if (is_evacuating(ref) && is_forwarded(ref_object(ref)))
        ref = evacuate_slot(NULL, slot, ref);
    return bitmap_test(marks.live, ref.bits);
}

static void revive(const RefList *references) {
    for (uint32_t i = 0; i < references->count; i++)
        tracing_push_slot(reference_referent(ref_object(references->items[i])), work_queue_of(0));
    work_offer_all(work_queue_of(0));
}

static const Tracer tracer = {.survives = survives, .revive = revive};

void weak_preclean(void) { references_preclean(&tracer); }

bool weak_begin_clearing(bool has_phantoms) {
    clears_phantoms = has_phantoms;
    for (ReferenceKind kind = REFERENCE_SOFT; kind <= (has_phantoms ? REFERENCE_PHANTOM : REFERENCE_FINAL); kind++)
        if (references_are_discovered(kind))
            return true;
    return false;
}

bool weak_clear_roots(bool unloads_classes) {
    return references_clear_roots(&(Tracer){.survives = survives, .unloads_classes = unloads_classes});
}

void weak_clear(void) {
    references_clear_and_revive(&tracer);
    if (clears_phantoms)
        references_clear_phantoms(&tracer);
}

bool weak_is_dead_referent(Ref *slot) {
    const Object *reference = (const Object *)((uintptr_t)slot - offsets.reference_referent);
    TRY((uintptr_t)reference % OBJECT_ALIGNMENT == 0 && bitmap_test(discovered, object_ref(reference).bits));
    ReferenceKind kind = object_class(reference)->reference_kind;
    return kind != REFERENCE_FINAL && (kind != REFERENCE_PHANTOM || clears_phantoms) && !survives(slot);
}

void weak_reset(void) {
    if (has_discovered)
        side_table_clear(discovered.blocks, BITMAP_SHIFT, regions.first, LOAD_RELAXED(regions.end));
    has_discovered = false;
}
