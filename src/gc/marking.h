// marking.h: the loop that every marker runs. An object stays on the stack if its bit is clear, and is claimed when it
// comes off, after a prefetch. So it may be pushed twice, but one atomic operation marks all its words.
#pragma once

#include "gc/mark.h"
#include "gc/scan.h"
#include "gc/work_queue.h"

enum { BATCH_SIZE = 64, USUAL_FIELDS_END = 24, MAX_PLAIN_SLOTS = UINT8_MAX };

// Lives in registers while objects are scanned. The stack has room for what is pushed.
typedef struct {
    Ref *top;
    Bitmap live;
} Pusher;

// Without a branch, which would be unpredictable. Null counts as marked.
static ALWAYS_INLINE void push_unmarked(Ref *slot, void *context) {
    Pusher *pusher = context;
    Ref ref = {LOAD_RELAXED(slot->bits)};
    *pusher->top = ref;
    pusher->top += !bitmap_test(pusher->live, ref.bits);
}

static inline void marking_push_slot(Ref *slot, void *queue) {
    if (!bitmap_test(marks.live, slot->bits))
        work_push(queue, *slot);
}

static inline void marking_push_slice(WorkQueue *queue, Slice slice) {
    work_reserve(queue, (size_t)(slice.end - slice.start));
    Pusher pusher = {queue->top, marks.live};
    scan_elements(slice.start, slice.end, push_unmarked, &pusher);
    queue->top = pusher.top;
}

// Offers the rest of a reference array.
static inline Slice marking_first_slice(WorkQueue *queue, Object *array) {
    Ref *elements = ARRAY_DATA(Ref, array);
    return work_split(queue, (Slice){elements, elements + array_length(array)});
}

// The slot that is left to reference processing, or NULL.
static inline const Ref *marking_weak_slot(const WorkQueue *queue, Object *object, Shape shape) {
    const Ref *referent = shape_kind(shape) == SHAPE_REFERENCE ? reference_referent(object) : NULL;
    TRY_OR_NULL(referent && !bitmap_test(marks.live, LOAD_RELAXED(referent->bits)));
    return references_discover(queue->worker, object) ? referent : NULL;
}

// Pops at most BATCH_SIZE objects, and starts to fetch them.
static ALWAYS_INLINE size_t marking_pop_batch(WorkQueue *queue, Bitmap live, Ref *batch) {
    size_t count = MIN((size_t)(queue->top - queue->base), (size_t)BATCH_SIZE);
    for (size_t i = 0; i < count; i++) {
        batch[i] = *--queue->top;
        __builtin_prefetch(ref_object(batch[i]));
        __builtin_prefetch((uint8_t *)ref_object(batch[i]) + USUAL_FIELDS_END - 1);
        __builtin_prefetch(&live.blocks[batch[i].bits >> BLOCK_SHIFT]);
    }
    return count;
}

// `mark_object` may push anything: what is marked already is dropped afterwards. Each step is a loop of its own, so
// that its cache misses overlap: an atomic operation would stop them from doing so.
static ALWAYS_INLINE void marking_run_batch(WorkQueue *queue, Bitmap live, const Ref *batch, size_t count,
                                            void (*mark_object)(WorkQueue *queue, Bitmap live, Ref ref)) {
    ptrdiff_t depth = queue->top - queue->base;
    for (size_t i = 0; i < count; i++)
        mark_object(queue, live, batch[i]);
    Pusher pusher = {queue->base + depth, live};
    scan_slots(pusher.top, queue->top, push_unmarked, &pusher);
    queue->top = pusher.top;
    work_share(queue);
}
