#include "gc/concurrent/evacuation.h"
#include "base/options.h"
#include "gc/allocation.h"
#include "gc/concurrent/weak.h"
#include "gc/mark.h"
#include "os/memory.h"

enum { THREAD_BUFFER_SIZE = 4 * 1024, WORKER_BUFFER_SIZE = 64 * 1024, COPY_PREFETCH_BYTES = 512 };
enum { TOUCHED_AHEAD_REGIONS = 16, STRESS_FAILURE_PERIOD = 101 };

typedef struct {
    Tlab buffer;
} CACHE_ALIGNED WorkerBuffer;

static Space copies = {.kind = REGION_OLD, .donor = &eden};
static WorkerBuffer worker_buffers[MAX_WORKERS];
static bool marks_each_copy;
static uint32_t touched_region;
static Mutex stayers_lock;
static RefList stayers;

void evacuation_prepare(bool marks_copies) {
    marks_each_copy = marks_copies;
    space_restart(&copies, SIZE_MAX);
    memset(worker_buffers, 0, workers_limit() * sizeof(WorkerBuffer));
}

// Far enough ahead that the program won't have taken the page by the time of the pause.
void evacuation_touch_ahead(void) {
    const uint8_t *next = space_peek_untouched(&copies, REGION_SIZE).start;
    uint32_t region = (uint32_t)align_up(region_of(next) + TOUCHED_AHEAD_REGIONS, REGIONS_PER_HUGE_PAGE);
    touched_region = next && region < regions.limit ? region : NO_REGION;
    if (touched_region != NO_REGION)
        os_touch(region_start(region), REGION_SIZE);
}

void evacuation_start(void) {
    copies.preferred = touched_region;
    touched_region = NO_REGION;
}

Tlab *evacuation_buffer(uint32_t worker) { return &worker_buffers[worker].buffer; }

static NO_INLINE uint8_t *allocate_slowly(Tlab *buffer, size_t bytes) {
    if (bytes > LARGE_OBJECT_SIZE)
        return NULL;
    bool is_worker = (uintptr_t)buffer - (uintptr_t)worker_buffers < sizeof worker_buffers;
    size_t buffer_bytes = is_worker ? WORKER_BUFFER_SIZE : THREAD_BUFFER_SIZE;
    if (bytes > buffer_bytes / 8)
        return space_take(&copies, bytes, bytes).start;
    Chunk chunk = space_take(&copies, bytes, buffer_bytes);
    if (chunk.start)
        *buffer = (Tlab){chunk.start + bytes, chunk.start + chunk.bytes};
    return chunk.start;
}

static uint8_t *allocate(Tlab *buffer, size_t bytes, Ref ref) {
    if (UNLIKELY(options.fail_evacuation_a_lot) && (ref.bits + (uintptr_t)buffer->top) % STRESS_FAILURE_PERIOD == 0)
        return NULL;
    if (UNLIKELY(bytes > (size_t)(buffer->end - buffer->top)))
        return allocate_slowly(buffer, bytes);
    // The CAS that follows a copy waits for its stores.
    __builtin_prefetch(buffer->top + COPY_PREFETCH_BYTES, 1);
    buffer->top += bytes;
    return buffer->top - bytes;
}

static void try_to_stay(Ref ref, uint32_t header) {
    if (__atomic_compare_exchange_n(&ref_object(ref)->header, &header, header | HEADER_STAYS, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED)) {
        LOCKED(&stayers_lock);
        LIST_PUSH(stayers, ref);
    }
}

static void try_to_copy(Tlab *buffer, Ref ref, Head head) {
    Object *object = ref_object(ref);
    Shape shape = header_shape(head.header);
    size_t bytes = object_size_from(object, head, shape);
    size_t new_bytes = bytes + (identity_grows(object, head, shape) ? OBJECT_ALIGNMENT : 0);
    uint8_t *copy = allocate(buffer, new_bytes, ref);
    if (!copy) {
        try_to_stay(ref, head.header);
        return;
    }
    *(uint64_t *)copy = head.bits;
    copy_words((uint64_t *)copy + 1, (const uint64_t *)object + 1, bytes / OBJECT_ALIGNMENT - 1);
    if (UNLIKELY(identity_must_store(head.header)))
        identity_store_hash((Object *)copy, object, shape);
    uint32_t words = (uint32_t)(bytes / OBJECT_ALIGNMENT);
    Head forwarded = {.header = HEADER_FORWARDED | words << HEADER_CLASS_SHIFT,
                      .forwardee = object_ref((Object *)copy)};
    if (!__atomic_compare_exchange_n((uint64_t *)object, &head.bits, forwarded.bits, false, __ATOMIC_RELEASE,
                                     __ATOMIC_RELAXED)) {
        if (copy + new_bytes == buffer->top)
            buffer->top = copy;
    } else if (marks_each_copy && shape_has_references(shape)) {
        bitmap_claim_range(marks.live, forwarded.forwardee.bits, new_bytes / OBJECT_ALIGNMENT);
    }
}

Ref evacuate(Tlab *buffer, Ref ref) {
    for (;;) {
        Head head = {LOAD_ACQUIRE(*(const uint64_t *)ref_object(ref))};
        if (head.header & HEADER_FORWARDED)
            return head.forwardee;
        if (head.header & HEADER_STAYS)
            return ref;
        try_to_copy(buffer, ref, head);
    }
}

Ref barrier_heal(Ref *slot) {
    if (barriers.state & BARRIER_HIDES_DEAD && weak_is_dead_referent(slot))
        return NULL_REF;
    Ref ref = {LOAD_RELAXED(slot->bits)};
    return is_evacuating(ref) ? evacuate_slot(&current_thread->copy_buffer, slot, ref) : ref;
}

void evacuation_visit_stayers(void (*visit)(Object *object)) {
    for (uint32_t i = 0; i < stayers.count; i++)
        visit(ref_object(stayers.items[i]));
}

static void clear_stays(Object *object) { object->header &= ~(uint32_t)HEADER_STAYS; }

uint32_t evacuation_finish(void) {
    evacuation_visit_stayers(clear_stays);
    LIST_FREE(stayers);
    return regions_for(copies.taken_bytes);
}
