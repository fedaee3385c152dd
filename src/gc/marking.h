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
    uint32_t worker;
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
    Pusher pusher = {queue->top, marks.live, queue->worker};
    scan_elements(slice.start, slice.end, push_unmarked, &pusher);
    queue->top = pusher.top;
}

// Its bit is tested once the batch is done.
static ALWAYS_INLINE void push_untested(Pusher *pusher, Ref ref) {
    __builtin_prefetch(&pusher->live.blocks[ref.bits >> BLOCK_SHIFT]);
    *pusher->top++ = ref;
}

static ALWAYS_INLINE void push_slot_untested(Ref *slot, void *pusher) {
    push_untested(pusher, (Ref){LOAD_RELAXED(slot->bits)});
}

// What sets one marker apart from another. Pass a constant, so that the calls are inlined.
typedef struct {
    // For each object, once.
    void (*note)(const WorkQueue *queue, Ref ref, Head head, Shape shape, size_t words);
    RefVisitor *push_field; // of a plain object, to a Pusher
    RefVisitor *push_slot;  // of any other instance, to the WorkQueue
    void (*push_slice)(WorkQueue *queue, Slice slice);
    void (*note_discovered)(const Object *reference); // optional
} Marker;

static inline Ref marking_mirror_to_keep(Head head, Shape shape) {
    return shape.bits & SHAPE_UNLOADABLE ? class_mirrors[head.header >> HEADER_CLASS_SHIFT] : NULL_REF;
}

void marking_scan_unusual(WorkQueue *queue, Object *object, Shape shape, const Marker *marker);

// Marks the object, and gives its shape. False if it is marked already.
static ALWAYS_INLINE bool marking_claim(WorkQueue *queue, Bitmap live, Ref ref, bool is_alone, const Marker *marker,
                                        Shape *found) {
    Object *object = ref_object(ref);
    Head head = object_head(object);
    Shape shape = *found = header_shape(head.header);
    size_t words = object_size_from(object, head, shape) / OBJECT_ALIGNMENT;
    TRY(bitmap_set_range(live, ref.bits, words, is_alone));
    marker->note(queue, ref, head, shape, words);
    if (UNLIKELY(shape.bits & SHAPE_UNLOADABLE))
        work_push(queue, marking_mirror_to_keep(head, shape));
    return true;
}

// Then pushes what it refers to.
static ALWAYS_INLINE void marking_scan(WorkQueue *queue, Bitmap live, Object *object, Shape shape,
                                       const Marker *marker) {
    if (LIKELY(shape_is_plain(shape))) {
        work_reserve(queue, MAX_PLAIN_SLOTS);
        Pusher pusher = {queue->top, live, queue->worker};
        scan_runs(object, shape, marker->push_field, &pusher);
        queue->top = pusher.top;
    } else if (shape_kind(shape) != SHAPE_PRIMITIVE_ARRAY) {
        marking_scan_unusual(queue, object, shape, marker);
    }
}

static ALWAYS_INLINE void marking_prefetch(Ref ref) {
    __builtin_prefetch(ref_object(ref));
    __builtin_prefetch((uint8_t *)ref_object(ref) + USUAL_FIELDS_END - 1);
}

// Pops at most BATCH_SIZE objects, and starts to fetch them.
static ALWAYS_INLINE size_t marking_pop_batch(WorkQueue *queue, Bitmap live, Ref *batch) {
    size_t count = MIN((size_t)(queue->top - queue->base), (size_t)BATCH_SIZE);
    for (size_t i = 0; i < count; i++) {
        batch[i] = *--queue->top;
        marking_prefetch(batch[i]);
        __builtin_prefetch(&live.blocks[batch[i].bits >> BLOCK_SHIFT]);
    }
    return count;
}

// A batch may push anything above `depth`: what is marked already is dropped here. Each step is a loop of its own, so
// that its cache misses overlap: an atomic operation would stop them from doing so.
static ALWAYS_INLINE void marking_end_batch(WorkQueue *queue, Bitmap live, ptrdiff_t depth) {
    Pusher pusher = {queue->base + depth, live, queue->worker};
    scan_slots(pusher.top, queue->top, push_unmarked, &pusher);
    queue->top = pusher.top;
    work_share(queue);
}
