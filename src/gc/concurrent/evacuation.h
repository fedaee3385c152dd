// evacuation.h: moves objects out of the collection set, beside the program.
// The program sees only to-space: roots are evacuated before it can use them, and a load heals its slot.
// So nobody writes to an object in the set, unless it stays, and anybody may copy it: one CAS on its head picks the
// winner. A forwarded head keeps the object's size in place of its class, so that its region can still be walked.
#pragma once

#include "gc/barrier.h"
#include "gc/regions.h"
#include "gc/workers.h"
#include "model/shape.h"
#include "threads/thread.h"

_Static_assert((int)BARRIER_REGION_SHIFT == (int)REGION_REF_SHIFT, "the barrier's table is by region");

static inline bool is_evacuating(Ref ref) { return barriers.tables->is_evacuating[ref.bits >> REGION_REF_SHIFT]; }

// In the pause that starts a cycle: no worker keeps a buffer in a region that may be evacuated.
// With `marks_copies`, each copy is marked, so that it can be found when references are updated.
void evacuation_prepare(bool marks_copies);
// Before a pause that evacuates roots: if the heap is growing, faults in a page for their copies.
void evacuation_touch_ahead(void);
// In that pause.
void evacuation_start(void);
Tlab *evacuation_buffer(uint32_t worker);

// The to-space address of an object in the collection set, which it copies if nobody has.
Ref evacuate(Tlab *buffer, Ref ref);
// The same for a slot of the heap that held `ref`, which it updates unless it has changed.
static inline Ref evacuate_slot(Tlab *buffer, Ref *slot, Ref ref) {
    Head head = {LOAD_ACQUIRE(*(const uint64_t *)ref_object(ref))};
    Ref moved = head.header & HEADER_FORWARDED ? head.forwardee : evacuate(buffer, ref);
    __atomic_compare_exchange_n(&slot->bits, &ref.bits, moved.bits, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    return moved;
}

// Of an object that may be forwarded.
static inline size_t evacuation_size(const Object *object) {
    Head head = object_head(object);
    if (head.header & HEADER_FORWARDED)
        return (size_t)(head.header >> HEADER_CLASS_SHIFT) * OBJECT_ALIGNMENT;
    return object_size_from(object, head, header_shape(head.header));
}
static inline bool is_forwarded(const Object *object) { return LOAD_RELAXED(object->header) & HEADER_FORWARDED; }

// For each object that stayed, having no room or being too large to copy. Nobody may be evacuating.
void evacuation_visit_stayers(void (*visit)(Object *object));
// In the last pause: they become ordinary objects again. Returns how many regions the copies took.
uint32_t evacuation_finish(void);
