#include "gc/mark.h"
#include "gc/cards.h"
#include "gc/marking.h"
#include "gc/roots.h"

Marks marks;
static uint32_t workers;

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

static ALWAYS_INLINE void note_for_compaction(UNUSED const WorkQueue *queue, Ref ref, Head head, Shape shape,
                                              size_t words) {
    if (UNLIKELY(((ref.bits - 1) ^ (ref.bits + words - 1)) >= LANDMARK_WORDS))
        note_landmarks(ref, words);
    if (UNLIKELY(identity_must_store(head.header)))
        note_hashed(ref_object(ref), head, shape);
}

static const Marker marker = {note_for_compaction, push_slot_untested, marking_push_slot, marking_push_slice, NULL};

static void drain(WorkQueue *queue) {
    Bitmap live = marks.live;
    for (Ref batch[BATCH_SIZE]; !work_is_empty(queue);) {
        size_t count = marking_pop_batch(queue, live, batch);
        ptrdiff_t depth = queue->top - queue->base;
        Shape shape;
        for (size_t i = 0; i < count; i++)
            if (marking_claim(queue, live, batch[i], false, &marker, &shape))
                marking_scan(queue, live, ref_object(batch[i]), shape, &marker);
        marking_end_batch(queue, live, depth);
    }
}

static void mark_task(uint32_t worker) {
    WorkQueue *queue = work_join(worker);
    roots_visit(marking_push_slot, queue);
    Slice slice = {0};
    do {
        marking_push_slice(queue, slice);
        drain(queue);
    } while (work_find(queue, &slice));
}

void marks_setup(void) {
    if (!marks.live.blocks) {
        marks.live = bitmap_reserve();
        marks.grows = (Bitmap){side_table_reserve_sparse(BITMAP_SHIFT)};
        bitmap_claim(marks.live, NULL_REF.bits);
    }
}

void mark_heap(uint32_t worker_count) {
    marks_setup();
    workers = worker_count;
    roots_flag_unloadable_classes();
    roots_prepare(ROOTS_FOR_MARKING);
    workers_run(workers, mark_task);
}

static bool is_marked(Ref *slot) { return bitmap_test(marks.live, slot->bits); }

static void mark_referents(const RefList *references) {
    for (uint32_t i = 0; i < references->count; i++)
        marking_push_slot(reference_referent(ref_object(references->items[i])), work_queue_of(0));
    workers_run(workers, mark_task);
}

void mark_finish(void) {
    references_process(&(Tracer){.survives = is_marked, .revive = mark_referents, .unloads_classes = true});
}

void marks_clear(void) {
    bitmap_clear(marks.live);
    side_table_clear(marks.grows.blocks, BITMAP_SHIFT, regions.first, regions.end);
    memset(&marks.has_growth[regions.first], 0, regions.end - regions.first);
}
