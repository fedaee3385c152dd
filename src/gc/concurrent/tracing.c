#include "gc/concurrent/tracing.h"
#include "gc/concurrent/evacuation.h"
#include "gc/concurrent/weak.h"
#include "gc/marking.h"
#include "os/machine.h"

enum { OBJECTS_BETWEEN_CLOCK_READS = 256 };

static bool evacuates, is_alone;
static int64_t deadline;

Ref tracing_mark_new(Ref ref) {
    const Object *object = ref_object(ref);
    Head head = object_head(object);
    Shape shape = header_shape(head.header);
    bitmap_claim_range(marks.live, ref.bits, object_size_from(object, head, shape) / OBJECT_ALIGNMENT);
    return marking_mirror_to_keep(head, shape);
}

static ALWAYS_INLINE Ref load_healed(uint32_t worker, Ref *slot) {
    Ref ref = {LOAD_RELAXED(slot->bits)};
    return is_evacuating(ref) ? evacuate_slot(evacuation_buffer(worker), slot, ref) : ref;
}

static ALWAYS_INLINE void heal_and_push_field(Ref *slot, void *context) {
    Pusher *pusher = context;
    push_untested(pusher, load_healed(pusher->worker, slot));
}

void tracing_push_slot(Ref *slot, void *context) {
    WorkQueue *queue = context;
    Ref ref = load_healed(queue->worker, slot);
    if (!bitmap_test(marks.live, ref.bits))
        work_push(queue, ref);
}

static ALWAYS_INLINE void prefetch_if_evacuating(Ref *slot, UNUSED void *context) {
    Ref ref = {LOAD_RELAXED(slot->bits)};
    if (is_evacuating(ref)) {
        __builtin_prefetch(ref_object(ref), 1);
        __builtin_prefetch((uint8_t *)ref_object(ref) + USUAL_FIELDS_END - 1);
    }
}

static void trace_slice(WorkQueue *queue, Slice slice) {
    if (evacuates)
        for (Ref *group = slice.start; group < slice.end; group += BATCH_SIZE) {
            Ref *end = MIN(group + BATCH_SIZE, slice.end);
            scan_slots(group, end, prefetch_if_evacuating, NULL);
            for (Ref *slot = group; slot < end; slot++)
                load_healed(queue->worker, slot);
        }
    marking_push_slice(queue, slice);
}

static ALWAYS_INLINE void note_live(const WorkQueue *queue, Ref ref, UNUSED Head head, UNUSED Shape shape,
                                    size_t words) {
    liveness_add(queue->worker, ref, words);
}

static const Marker marker = {note_live, heal_and_push_field, tracing_push_slot, trace_slice, weak_note_discovered};

// Leaves in the batch, with their shapes, the objects that are still to be scanned. The program sets marks only in new
// regions, so a marker that is alone needs no atomic operation elsewhere.
static ALWAYS_INLINE size_t claim_batch(WorkQueue *queue, Bitmap live, Ref *batch, Shape *shapes, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Ref ref = batch[i];
        if (liveness_is_new(ref)) {
            work_push(queue, tracing_mark_new(ref));
        } else if (marking_claim(queue, live, ref, is_alone, &marker, &shapes[kept]) &&
                   shape_has_references(shapes[kept])) {
            if (evacuates && shape_is_plain(shapes[kept]))
                scan_runs(ref_object(ref), shapes[kept], prefetch_if_evacuating, NULL);
            batch[kept++] = ref;
        }
    }
    return kept;
}

static void check_deadline(void) {
    if (deadline != WAIT_FOREVER && os_monotonic_nanos() > deadline)
        STORE_RELAXED(work_is_suspended, true);
}

static void drain(WorkQueue *queue) {
    Bitmap live = marks.live;
    Ref batch[BATCH_SIZE];
    Shape shapes[BATCH_SIZE];
    for (size_t done = 0; !work_is_empty(queue) && !LOAD_RELAXED(work_is_suspended);) {
        size_t count = marking_pop_batch(queue, live, batch);
        ptrdiff_t depth = queue->top - queue->base;
        size_t claimed = claim_batch(queue, live, batch, shapes, count);
        // Either a store is seen by the scan, or the marks are seen when its slot's entry in the log is filtered.
        if (barriers.state & BARRIER_LOGS_SLOTS)
            atomic_thread_fence(memory_order_seq_cst);
        for (size_t i = 0; i < claimed; i++)
            marking_scan(queue, live, ref_object(batch[i]), shapes[i], &marker);
        marking_end_batch(queue, live, depth);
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

bool tracing_run(uint32_t worker_count, int64_t end) {
    evacuates = barriers.state & BARRIER_HEALS;
    is_alone = worker_count == 1;
    deadline = end;
    if (work_remains())
        workers_run(worker_count, trace_task);
    return !work_remains();
}
