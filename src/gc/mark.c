// mark.c: an object stays on the stack if its bit is clear, and is claimed when it comes off, after a prefetch.
// So it may be pushed twice, but its header is read just once, and one atomic operation marks all its words.
#include "gc/mark.h"
#include "gc/cards.h"
#include "gc/host.h"
#include "gc/roots.h"
#include "gc/scan.h"
#include "gc/work_queue.h"

enum { BATCH_SIZE = 64, USUAL_FIELDS_END = 24, MAX_PLAIN_SLOTS = UINT8_MAX };

Marks marks;
static uint32_t workers;

// Lives in registers while objects are scanned. The stack has room for what is pushed.
typedef struct {
    Ref *top;
    Bitmap live;
} Pusher;

// Without a branch, which would be unpredictable. Null counts as marked.
static ALWAYS_INLINE void push_unmarked(Ref *slot, void *context) {
    Pusher *pusher = context;
    Ref ref = *slot;
    *pusher->top = ref;
    pusher->top += !bitmap_test(pusher->live, ref.bits);
}

static ALWAYS_INLINE void push_any(Ref *slot, void *top) { *(*(Ref **)top)++ = *slot; }

static void mark_slot(Ref *slot, void *queue) {
    if (!bitmap_test(marks.live, slot->bits))
        work_push(queue, *slot);
}

static void mark_slice(WorkQueue *queue, Slice slice) {
    work_reserve(queue, (size_t)(slice.end - slice.start));
    Pusher pusher = {queue->top, marks.live};
    scan_elements(slice.start, slice.end, push_unmarked, &pusher);
    queue->top = pusher.top;
}

static NO_INLINE void scan_unusual(WorkQueue *queue, Object *object, Shape shape) {
    if (shape_kind(shape) == SHAPE_REFERENCE_ARRAY) {
        Ref *elements = ARRAY_DATA(Ref, object);
        mark_slice(queue, work_split(queue, (Slice){elements, elements + array_length(object)}));
        return;
    }
    Ref *referent = shape_kind(shape) == SHAPE_REFERENCE ? reference_referent(object) : NULL;
    bool is_weak = referent && !bitmap_test(marks.live, referent->bits) && references_discover(queue->worker, object);
    scan_fields(object, shape, is_weak ? referent : NULL, mark_slot, queue);
}

static NO_INLINE void note_landmarks(Ref ref, size_t words) {
    for (size_t word = align_up(ref.bits, LANDMARK_WORDS); word < ref.bits + words; word += LANDMARK_WORDS)
        card_objects[card_of(ref_object((Ref){(uint32_t)word}))] = ref;
}

static NO_INLINE void note_hashed(const Object *object, Head head, Shape shape) {
    if (identity_grows(object, head, shape)) {
        bitmap_claim(marks.grows, object_ref(object).bits);
        STORE_RELAXED(marks.has_growth[region_of(object)], true);
    }
}

static ALWAYS_INLINE void mark_object(WorkQueue *queue, Bitmap live, Ref ref) {
    Object *object = ref_object(ref);
    Head head = object_head(object);
    Shape shape = header_shape(head.header);
    size_t words = object_size_from(object, head, shape) / OBJECT_ALIGNMENT;
    if (!bitmap_claim_range(live, ref.bits, words))
        return;
    if (UNLIKELY(((ref.bits - 1) ^ (ref.bits + words - 1)) >= LANDMARK_WORDS))
        note_landmarks(ref, words);
    if (UNLIKELY(identity_must_store(head.header)))
        note_hashed(object, head, shape);
    if (UNLIKELY(shape.bits & SHAPE_UNLOADABLE))
        mark_slot(&class_mirrors[head.header >> HEADER_CLASS_SHIFT], queue);
    if (LIKELY(shape_is_plain(shape))) {
        work_reserve(queue, MAX_PLAIN_SLOTS);
        Ref *top = queue->top;
        scan_runs(object, shape, push_any, &top);
        queue->top = top;
    } else if (shape_kind(shape) != SHAPE_PRIMITIVE_ARRAY) {
        scan_unusual(queue, object, shape);
    }
}

// Each step is a loop of its own, so that its cache misses overlap: an atomic operation would stop them from doing so.
static void drain(WorkQueue *queue) {
    Bitmap live = marks.live;
    while (!work_is_empty(queue)) {
        Ref batch[BATCH_SIZE];
        size_t count = MIN((size_t)(queue->top - queue->base), (size_t)BATCH_SIZE);
        for (size_t i = 0; i < count; i++) {
            batch[i] = *--queue->top;
            __builtin_prefetch(ref_object(batch[i]));
            __builtin_prefetch((uint8_t *)ref_object(batch[i]) + USUAL_FIELDS_END - 1);
            __builtin_prefetch(&live.blocks[batch[i].bits >> BLOCK_SHIFT]);
        }
        ptrdiff_t depth = queue->top - queue->base;
        for (size_t i = 0; i < count; i++)
            mark_object(queue, live, batch[i]);
        Pusher pusher = {queue->base + depth, live};
        scan_slots(pusher.top, queue->top, push_unmarked, &pusher);
        queue->top = pusher.top;
        work_share(queue);
    }
}

static void mark_task(uint32_t worker) {
    WorkQueue *queue = work_join(worker);
    roots_visit(mark_slot, queue);
    Slice slice = {0};
    do {
        mark_slice(queue, slice);
        drain(queue);
    } while (work_find(queue, &slice));
}

static void flag_unloadable_classes(void) {
    for (uint32_t index = 1; index < class_index_end; index++)
        if (class_table[index] && !class_is_permanent(class_table[index]))
            shape_table[index].bits |= SHAPE_UNLOADABLE;
}

void mark_heap(uint32_t worker_count) {
    if (!marks.live.blocks) {
        marks.live = bitmap_reserve();
        marks.grows = (Bitmap){side_table_reserve_sparse(BITMAP_SHIFT)};
        bitmap_claim(marks.live, NULL_REF.bits);
    }
    workers = worker_count;
    flag_unloadable_classes();
    roots_prepare(ROOTS_FOR_MARKING);
    workers_run(workers, mark_task);
}

static bool is_marked(Ref *slot) { return bitmap_test(marks.live, slot->bits); }

static void mark_referents(const RefList *references) {
    for (uint32_t i = 0; i < references->count; i++)
        mark_slot(reference_referent(ref_object(references->items[i])), work_queue_of(0));
    workers_run(workers, mark_task);
}

void mark_finish(void) {
    references_process(&(Tracer){.survives = is_marked, .revive = mark_referents, .unloads_classes = true});
}

void marks_clear(void) {
    bitmap_clear(marks.live);
    bitmap_clear(marks.grows);
    memset(&marks.has_growth[regions.first], 0, regions.end - regions.first);
}
