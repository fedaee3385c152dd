#include "gc/marking.h"

// The slot that is left to reference processing, or NULL.
static const Ref *weak_slot(const WorkQueue *queue, Object *object, Shape shape) {
    const Ref *referent = shape_kind(shape) == SHAPE_REFERENCE ? reference_referent(object) : NULL;
    TRY_OR_NULL(referent && !bitmap_test(marks.live, LOAD_RELAXED(referent->bits)));
    return references_discover(queue->worker, object) ? referent : NULL;
}

void marking_scan_unusual(WorkQueue *queue, Object *object, Shape shape, const Marker *marker) {
    if (shape_kind(shape) == SHAPE_REFERENCE_ARRAY) {
        Ref *elements = ARRAY_DATA(Ref, object);
        marker->push_slice(queue, work_split(queue, (Slice){elements, elements + array_length(object)}));
        return;
    }
    const Ref *weak = weak_slot(queue, object, shape);
    if (weak && marker->note_discovered)
        marker->note_discovered(object);
    scan_fields(object, shape, weak, marker->push_slot, queue);
}
