#include "gc/walk.h"
#include "gc/barrier.h"
#include "gc/bitmap.h"
#include "gc/identity.h"
#include "gc/roots.h"
#include "gc/scan.h"

typedef struct {
    const HeapWalk *walk;
    const Object *holder;
    RefList stack;
} Walker;

static Bitmap seen;

static void follow(Ref *slot, void *context) {
    Walker *walker = context;
    if (!slot->bits)
        return;
    // A concurrent cycle may have left a stale copy in the slot, or a dead referent.
    if (walker->holder && !barrier_load(slot).bits)
        return;
    if (walker->walk->visit_slot)
        walker->walk->visit_slot(walker->holder, slot, walker->walk->context);
    if (bitmap_claim(seen, slot->bits))
        LIST_PUSH(walker->stack, *slot);
}

void heap_walk(const HeapWalk *walk) {
    if (!seen.blocks)
        seen = bitmap_reserve();
    Walker walker = {.walk = walk};
    roots_visit_alone(ROOTS_ALL, follow, &walker);
    while (walker.stack.count) {
        Object *object = ref_object(walker.stack.items[--walker.stack.count]);
        if (walk->visit_object)
            walk->visit_object(object, walk->context);
        walker.holder = object;
        scan_object(object, object_shape(object), follow, &walker);
    }
    LIST_FREE(walker.stack);
    bitmap_clear(seen);
}
