#include "gc/concurrent/tracing.h"
#include "gc/concurrent/evacuation.h"
#include "gc/concurrent/weak.h"
#include "gc/marking.h"
#include "os/machine.h"

enum { OBJECTS_BETWEEN_CLOCK_READS = 256, STALE_BATCH_SIZE = 256 };

static bool evacuates, is_alone;
static int64_t deadline;

Ref tracing_mark_new(Ref ref) {
    const Object *object = ref_object(ref);
    Head head = object_head(object);
    Shape shape = header_shape(head.header);
    bitmap_claim_range(marks.live, ref.bits, object_size_from(object, head, shape) / OBJECT_ALIGNMENT);
    return marking_mirror_to_keep(head, shape);
}

static ALWAYS_INLINE Ref load_healed(Tlab *buffer, Ref *slot) {
    Ref ref = {LOAD_RELAXED(slot->bits)};
    return is_evacuating(ref) ? evacuate_slot(buffer, slot, ref) : ref;
}

void tracing_push_slot(Ref *slot, void *context) {
    WorkQueue *queue = context;
    Ref ref = load_healed(evacuation_buffer(queue->worker), slot);
    if (!bitmap_test(marks.live, ref.bits))
        work_push(queue, ref);
}

// Slots that lead into the collection set are set aside, and healed together. So the scan has no unpredictable branch
// and no atomic operation, and the cache misses of the healing overlap.
typedef struct {
    Ref *top;
    Ref **stale_top;
    const bool *is_evacuating;
} Sorter;

static ALWAYS_INLINE void push_or_set_aside(Ref *slot, void *context) {
    Sorter *sorter = context;
    Ref ref = {LOAD_RELAXED(slot->bits)};
    bool is_stale = sorter->is_evacuating[ref.bits >> REGION_REF_SHIFT];
    *sorter->stale_top = slot;
    sorter->stale_top += is_stale;
    *sorter->top = ref;
    sorter->top += !is_stale;
}

static void heal_and_push(WorkQueue *queue, Ref *const *slots, Ref *const *end) {
    for (Ref *const *slot = slots; slot < end; slot++)
        marking_prefetch((Ref){LOAD_RELAXED((*slot)->bits)});
    Tlab *buffer = evacuation_buffer(queue->worker);
    work_reserve(queue, (size_t)(end - slots));
    Pusher pusher = {queue->top, marks.live, queue->worker};
    for (Ref *const *slot = slots; slot < end; slot++)
        push_untested(&pusher, load_healed(buffer, *slot));
    queue->top = pusher.top;
}

static ALWAYS_INLINE void prefetch_if_evacuating(Ref *slot, UNUSED void *context) {
    Ref ref = {LOAD_RELAXED(slot->bits)};
    if (is_evacuating(ref))
        marking_prefetch(ref);
}

static void trace_slice(WorkQueue *queue, Slice slice) {
    Tlab *buffer = evacuation_buffer(queue->worker);
    if (evacuates)
        for (Ref *group = slice.start; group < slice.end; group += BATCH_SIZE) {
            Ref *end = MIN(group + BATCH_SIZE, slice.end);
            scan_slots(group, end, prefetch_if_evacuating, NULL);
            for (Ref *slot = group; slot < end; slot++)
                load_healed(buffer, slot);
        }
    marking_push_slice(queue, slice);
}

static ALWAYS_INLINE void note_live(const WorkQueue *queue, Ref ref, UNUSED Head head, UNUSED Shape shape,
                                    size_t words) {
    liveness_add(queue->worker, ref, words);
}

static const Marker marker = {note_live, push_slot_untested, tracing_push_slot, trace_slice, weak_note_discovered};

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
            batch[kept++] = ref;
        }
    }
    return kept;
}

static NO_INLINE void scan_and_heal_batch(WorkQueue *queue, const Ref *batch, const Shape *shapes, size_t count) {
    Ref *stale[STALE_BATCH_SIZE + MAX_PLAIN_SLOTS];
    Sorter sorter = {.stale_top = stale, .is_evacuating = barriers.tables->is_evacuating};
    for (size_t i = 0; i < count; i++) {
        if (UNLIKELY(!shape_is_plain(shapes[i]))) {
            marking_scan_unusual(queue, ref_object(batch[i]), shapes[i], &marker);
            continue;
        }
        work_reserve(queue, MAX_PLAIN_SLOTS);
        sorter.top = queue->top;
        scan_runs(ref_object(batch[i]), shapes[i], push_or_set_aside, &sorter);
        queue->top = sorter.top;
        if (sorter.stale_top - stale >= STALE_BATCH_SIZE) {
            heal_and_push(queue, stale, sorter.stale_top);
            sorter.stale_top = stale;
        }
    }
    heal_and_push(queue, stale, sorter.stale_top);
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
        if (evacuates)
            scan_and_heal_batch(queue, batch, shapes, claimed);
        else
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
