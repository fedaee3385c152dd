#include "gc/concurrent/tracing.h"
#include "gc/concurrent/evacuation.h"
#include "gc/marking.h"
#include "gc/roots.h"
#include "os/machine.h"

enum { OBJECTS_BETWEEN_CLOCK_READS = 256 };

static bool unloads, evacuates;
static int64_t deadline;
static uint32_t reviving_workers;

static Ref class_mirror_to_keep(Head head, Shape shape) {
    return shape.bits & SHAPE_UNLOADABLE ? class_mirrors[head.header >> HEADER_CLASS_SHIFT] : NULL_REF;
}

Ref tracing_mark_new(Ref ref) {
    const Object *object = ref_object(ref);
    Head head = object_head(object);
    Shape shape = header_shape(head.header);
    bitmap_claim_range(marks.live, ref.bits, object_size_from(object, head, shape) / OBJECT_ALIGNMENT);
    return class_mirror_to_keep(head, shape);
}

static ALWAYS_INLINE void push_slot(Ref *slot, void *context) {
    WorkQueue *queue = context;
    Ref ref = {LOAD_RELAXED(slot->bits)};
    if (is_evacuating(ref))
        ref = evacuate_slot(evacuation_buffer(queue->worker), slot, ref);
    work_push(queue, ref);
}

static ALWAYS_INLINE void prefetch_if_evacuating(Ref *slot, UNUSED void *context) {
    Ref ref = {LOAD_RELAXED(slot->bits)};
    if (is_evacuating(ref))
        __builtin_prefetch(ref_object(ref), 1);
}

static void trace_slice(WorkQueue *queue, Slice slice) {
    if (evacuates)
        for (Ref *group = slice.start; group < slice.end; group += BATCH_SIZE) {
            Ref *end = MIN(group + BATCH_SIZE, slice.end);
            scan_slots(group, end, prefetch_if_evacuating, NULL);
            for (Ref *slot = group; slot < end; slot++) {
                Ref ref = {LOAD_RELAXED(slot->bits)};
                if (is_evacuating(ref))
                    evacuate_slot(evacuation_buffer(queue->worker), slot, ref);
            }
        }
    marking_push_slice(queue, slice);
}

static NO_INLINE void scan_unusual(WorkQueue *queue, Object *object, Shape shape) {
    if (shape_kind(shape) == SHAPE_REFERENCE_ARRAY)
        trace_slice(queue, marking_first_slice(queue, object));
    else
        scan_fields(object, shape, marking_weak_slot(queue, object, shape), push_slot, queue);
}

static ALWAYS_INLINE void trace_object(WorkQueue *queue, Bitmap live, Ref ref) {
    if (liveness_is_new(ref)) {
        work_push(queue, tracing_mark_new(ref));
        return;
    }
    Object *object = ref_object(ref);
    Head head = object_head(object);
    Shape shape = header_shape(head.header);
    size_t words = object_size_from(object, head, shape) / OBJECT_ALIGNMENT;
    if (!bitmap_claim_range(live, ref.bits, words))
        return;
    liveness_add(queue->worker, ref, words);
    if (UNLIKELY(shape.bits & SHAPE_UNLOADABLE))
        work_push(queue, class_mirror_to_keep(head, shape));
    if (LIKELY(shape_is_plain(shape)))
        scan_runs(object, shape, push_slot, queue);
    else if (shape_kind(shape) != SHAPE_PRIMITIVE_ARRAY)
        scan_unusual(queue, object, shape);
}

static void prefetch_children(const Ref *batch, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Shape shape = object_shape(ref_object(batch[i]));
        if (shape_is_plain(shape))
            scan_runs(ref_object(batch[i]), shape, prefetch_if_evacuating, NULL);
    }
}

static void check_deadline(void) {
    if (deadline != WAIT_FOREVER && os_monotonic_nanos() > deadline)
        STORE_RELAXED(work_is_suspended, true);
}

static void drain(WorkQueue *queue) {
    Bitmap live = marks.live;
    Ref batch[BATCH_SIZE];
    for (size_t done = 0; !work_is_empty(queue) && !LOAD_RELAXED(work_is_suspended);) {
        size_t count = marking_pop_batch(queue, live, batch);
        if (count > 1 && evacuates)
            prefetch_children(batch, count);
        marking_run_batch(queue, live, batch, count, trace_object);
        if ((done += count) >= OBJECTS_BETWEEN_CLOCK_READS)
            check_deadline(), done = 0;
    }
}

static void trace_task(uint32_t worker) {
    WorkQueue *queue = work_join(worker);
    Slice slice = {0};
    do {
        trace_slice(queue, slice);
        check_deadline();
        drain(queue);
    } while (work_find(queue, &slice));
}

void tracing_begin(bool unloads_classes) {
    evacuates = barriers.state & BARRIER_HEALS;
    unloads = unloads_classes;
    if (unloads)
        roots_flag_unloadable_classes();
}

static void roots_task(uint32_t worker) {
    WorkQueue *queue = work_queue_of(worker);
    roots_visit(marking_push_slot, queue);
    work_offer_objects(queue->base, (size_t)(queue->top - queue->base));
    queue->top = queue->base;
}

void tracing_scan_roots(uint32_t worker_count) {
    roots_prepare(unloads ? ROOTS_FOR_MARKING : ROOTS_FOR_COPYING);
    workers_run(worker_count, roots_task);
}

bool tracing_run(uint32_t worker_count, int64_t end) {
    deadline = end;
    if (work_remains())
        workers_run(worker_count, trace_task);
    return !work_remains();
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
        push_slot(reference_referent(ref_object(references->items[i])), work_queue_of(0));
    deadline = WAIT_FOREVER;
    workers_run(reviving_workers, trace_task);
}

void tracing_preclean(void) { references_preclean(&(Tracer){.survives = survives}); }

void tracing_process_references(uint32_t worker_count) {
    reviving_workers = worker_count;
    references_process(&(Tracer){.survives = survives, .revive = revive, .unloads_classes = unloads});
}
