// young.c: the young collection. Workers copy what is reachable from the roots and from dirty cards, into survivor
// regions or, once it is old enough, into old ones. A worker claims an object by forwarding it, and only then copies
// it, so nobody else reads the copy. An object that is large, pinned or has nowhere to go stays, and keeps its region
// young.
#include "gc/parallel/young.h"
#include "base/options.h"
#include "gc/cards.h"
#include "gc/parallel/copy_buffer.h"
#include "gc/references.h"
#include "gc/roots.h"
#include "gc/scan.h"
#include "gc/sizing.h"
#include "gc/statistics.h"
#include "gc/work_queue.h"

enum { PREFETCH_DEPTH = 8, PARALLEL_WORK_NANOS = 400000 };

typedef struct {
    WorkQueue *queue;
    CopyBuffer survivor, old;
    uint32_t tenuring_age;
    // Slots wait here while their objects' memory arrives.
    Ref *ring[PREFETCH_DEPTH];
    uint32_t ring_in, ring_out;
    RefList stayers;
    size_t copied_bytes;
} CACHE_ALIGNED Copier;

typedef struct {
    uint8_t *start, *top;
} OldRange;

static Copier copiers[MAX_WORKERS];
static uint32_t workers;
static bool has_failed;
static LIST_OF(OldRange) old_ranges; // as they were when the collection began
static Claims old_claims;

static ALWAYS_INLINE bool is_collected(RegionKind kind) { return kind >= REGION_EDEN; }

static ALWAYS_INLINE bool replace_head(Object *object, Head *expected, Head head) {
    if (workers == 1) {
        *(uint64_t *)object = head.bits;
        return true;
    }
    return __atomic_compare_exchange_n((uint64_t *)object, &expected->bits, head.bits, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}

// For an object that some worker has claimed.
static ALWAYS_INLINE Ref destination(Ref ref, Head head) {
    return head.header & HEADER_FORWARDED ? head.forwardee : ref;
}

static NO_INLINE Ref stay(Copier *copier, Ref ref, Head head) {
    // The header alone changes, as a worker may already be storing to the field beside it.
    uint32_t header = head.header;
    if (!__atomic_compare_exchange_n(&ref_object(ref)->header, &header, header | HEADER_STAYS, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED))
        return destination(ref, object_head(ref_object(ref)));
    LIST_PUSH(copier->stayers, ref);
    if (shape_has_references(header_shape(header)))
        work_push(copier->queue, ref);
    return ref;
}

static ALWAYS_INLINE uint32_t header_age(uint32_t header) { return (header & HEADER_AGE_MASK) >> HEADER_AGE_SHIFT; }

// `bytes` are those of the original. The copy has been claimed.
static ALWAYS_INLINE void copy_body(Copier *copier, Object *copy, const Object *object, Head head, Shape shape,
                                    size_t bytes) {
    *(uint64_t *)copy = head.bits;
    copy_words((uint64_t *)copy + 1, (const uint64_t *)object + 1, bytes / OBJECT_ALIGNMENT - 1);
    copier->copied_bytes += bytes;
    if (shape_has_references(shape))
        work_push(copier->queue, object_ref(copy));
}

// Everything that the common case leaves out: a hash to store, a buffer to refill, or no room at all.
static NO_INLINE Ref evacuate_slowly(Copier *copier, Ref ref, Head head, size_t bytes) {
    if (ref_region_kind(ref) == REGION_LARGE)
        return stay(copier, ref, head);
    Object *object = ref_object(ref);
    Shape shape = header_shape(head.header);
    size_t new_bytes = bytes + (identity_grows(object, head, shape) ? OBJECT_ALIGNMENT : 0);
    bool stays_young = header_age(head.header) < copier->tenuring_age;
    uint8_t *copy = stays_young ? copy_buffer_allocate(&copier->survivor, new_bytes) : NULL;
    if (stays_young && !copy)
        copier->tenuring_age = 0, stays_young = false;
    if (!copy && !(copy = copy_buffer_allocate(&copier->old, new_bytes))) {
        STORE_RELAXED(has_failed, true);
        return stay(copier, ref, head);
    }
    Head found = head, forwarded = {.header = HEADER_FORWARDED, .forwardee = object_ref((Object *)copy)};
    if (!replace_head(object, &found, forwarded)) {
        copy_buffer_undo(stays_young ? &copier->survivor : &copier->old, copy, new_bytes);
        return destination(ref, found);
    }
    if (!stays_young)
        cards_record((Object *)copy, copy, copy + new_bytes);
    Head new_head = head;
    new_head.header += stays_young ? 1 << HEADER_AGE_SHIFT : 0;
    copy_body(copier, (Object *)copy, object, new_head, shape, bytes);
    if (identity_must_store(head.header))
        identity_store_hash((Object *)copy, object, shape);
    return forwarded.forwardee;
}

static ALWAYS_INLINE Ref evacuate(Copier *copier, Ref ref) {
    Object *object = ref_object(ref);
    Head head = object_head(object);
    if (head.header & (HEADER_FORWARDED | HEADER_STAYS))
        return destination(ref, head);
    Shape shape = header_shape(head.header);
    size_t bytes = object_size_from(object, head, shape);
    bool stays_young = header_age(head.header) < copier->tenuring_age;
    CopyBuffer *buffer = stays_young ? &copier->survivor : &copier->old;
    uint8_t *copy = buffer->top;
    if (UNLIKELY(bytes > (size_t)(buffer->end - copy) || identity_must_store(head.header)))
        return evacuate_slowly(copier, ref, head, bytes);
    Head forwarded = {.header = HEADER_FORWARDED, .forwardee = object_ref((Object *)copy)};
    if (UNLIKELY(!replace_head(object, &head, forwarded)))
        return destination(ref, head);
    buffer->top = copy + bytes;
    if (stays_young)
        head.header += 1 << HEADER_AGE_SHIFT;
    else
        cards_record((Object *)copy, copy, copy + bytes);
    copy_body(copier, (Object *)copy, object, head, shape, bytes);
    return forwarded.forwardee;
}

// Two workers may both update a slot of an object that crosses regions, and agree on the value.
static void update_slot(Copier *copier, Ref *slot) {
    Ref ref = {LOAD_RELAXED(slot->bits)};
    if (LIKELY(is_collected(ref_region_kind(ref)))) {
        ref = evacuate(copier, ref);
        STORE_RELAXED(slot->bits, ref.bits);
    }
    if (regions.kinds[region_of(slot)] != REGION_TO_SURVIVOR && region_kind_is_young(ref_region_kind(ref)))
        card_dirty(slot);
}

static ALWAYS_INLINE void visit_slot(Ref *slot, void *context) {
    Copier *copier = context;
    Ref ref = {LOAD_RELAXED(slot->bits)};
    if (!region_kind_is_young(ref_region_kind(ref)))
        return;
    __builtin_prefetch(ref_object(ref), 1);
    if (copier->ring_in - copier->ring_out == PREFETCH_DEPTH)
        update_slot(copier, copier->ring[copier->ring_out++ % PREFETCH_DEPTH]);
    copier->ring[copier->ring_in++ % PREFETCH_DEPTH] = slot;
}

static void visit_root(Ref *slot, void *context) {
    if (is_collected(ref_region_kind(*slot)))
        *slot = evacuate(context, *slot);
}

static NO_INLINE void visit_slots(Copier *copier, Ref *start, const Ref *end) {
    scan_slots(start, end, visit_slot, copier);
}

static NO_INLINE void scan_unusual(Copier *copier, Object *object, Shape shape) {
    if (shape_kind(shape) == SHAPE_REFERENCE_ARRAY) {
        Ref *elements = ARRAY_DATA(Ref, object);
        Slice slice = work_split(copier->queue, (Slice){elements, elements + array_length(object)});
        visit_slots(copier, slice.start, slice.end);
        return;
    }
    Ref *referent = shape_kind(shape) == SHAPE_REFERENCE ? reference_referent(object) : NULL;
    bool is_weak =
        referent && is_collected(ref_region_kind(*referent)) && references_discover(copier->queue->worker, object);
    scan_fields(object, shape, is_weak ? referent : NULL, visit_slot, copier);
}

static void drain(Copier *copier) {
    WorkQueue *queue = copier->queue;
    for (;;) {
        while (!work_is_empty(queue)) {
            Object *object = ref_object(*--queue->top);
            Shape shape = object_shape(object);
            if (LIKELY(shape_is_plain(shape)))
                scan_runs(object, shape, visit_slot, copier);
            else
                scan_unusual(copier, object, shape);
            work_share(queue);
        }
        if (copier->ring_in == copier->ring_out)
            return;
        update_slot(copier, copier->ring[copier->ring_out++ % PREFETCH_DEPTH]);
    }
}

// Scans the parts of arrays that lie in [start, end), and all of any other object there. Referents count as strong.
static void scan_dirty(Copier *copier, uint8_t *start, uint8_t *end) {
    for (uint8_t *at = (uint8_t *)ref_object(card_objects[card_of(start)]); at < end;) {
        Object *object = (Object *)at;
        Head head = object_head(object);
        Shape shape = header_shape(head.header);
        at += object_size_from(object, head, shape);
        if (shape_kind(shape) == SHAPE_REFERENCE_ARRAY) {
            Ref *elements = ARRAY_DATA(Ref, object);
            visit_slots(copier, MAX(elements, (Ref *)start), MIN(elements + head.length, (Ref *)end));
        } else {
            scan_object(object, shape, visit_slot, copier);
        }
    }
}

static void scan_cards(Copier *copier, OldRange range) {
    uint8_t *cards = barriers.card_table;
    size_t end = card_of(range.top + CARD_SIZE - 1);
    for (size_t card = card_of(range.start); card < end;) {
        if (card % sizeof(uint64_t) == 0 && !LOAD_RELAXED(*(uint64_t *)&cards[card])) {
            card += sizeof(uint64_t);
            continue;
        }
        size_t first = card;
        for (; card < end && LOAD_RELAXED(cards[card]) != CARD_CLEAN; card++)
            STORE_RELAXED(cards[card], (uint8_t)CARD_CLEAN);
        if (card == first) {
            card++;
            continue;
        }
        scan_dirty(copier, card_start(first), MIN(card_start(card), range.top));
        drain(copier);
    }
}

static void copy_task(uint32_t worker) {
    Copier *copier = &copiers[worker];
    work_join(worker);
    roots_visit(visit_root, copier);
    for (uint32_t number; claims_take(&old_claims, &number);)
        scan_cards(copier, old_ranges.items[number]);
    Slice slice = {0};
    do {
        visit_slots(copier, slice.start, slice.end);
        drain(copier);
    } while (work_find(copier->queue, &slice));
}

static bool survives(Ref *slot) {
    if (!is_collected(ref_region_kind(*slot)))
        return true;
    Head head = object_head(ref_object(*slot));
    *slot = destination(*slot, head);
    return head.header & (HEADER_FORWARDED | HEADER_STAYS);
}

static void copy_referents(const RefList *references) {
    for (uint32_t i = 0; i < references->count; i++)
        update_slot(&copiers[0], reference_referent(ref_object(references->items[i])));
    workers_run(workers, copy_task);
}

// Waking others costs more than it saves unless the last collection had a fair amount of work.
static uint32_t choose_workers(int64_t last_work_nanos) {
    uint32_t useful = (uint32_t)MIN(1 + last_work_nanos / PARALLEL_WORK_NANOS, workers_limit());
    return options.gc_threads > 0 ? workers_limit() : useful;
}

static void prepare(void) {
    has_failed = false;
    copy_buffers_begin(sizing.survivor_bytes);
    for (uint32_t worker = 0; worker < workers; worker++)
        copiers[worker] = (Copier){.queue = work_queue_of(worker),
                                   .survivor = copy_buffer_new(REGION_TO_SURVIVOR),
                                   .old = copy_buffer_new(REGION_OLD),
                                   .tenuring_age = sizing.tenuring_age};
    old_ranges.count = 0;
    for (uint32_t region = regions.first; region < regions.end; region++)
        if (regions.kinds[region] == REGION_OLD)
            LIST_PUSH(old_ranges, ((OldRange){region_start(region), region_top(region)}));
    old_claims = (Claims){.end = old_ranges.count};
    references_begin(SOFT_KEEP_ALL, 0);
    roots_prepare(ROOTS_FOR_COPYING);
    for (uint32_t i = 0; i < pinned_objects.count; i++) {
        Ref pinned = pinned_objects.items[i];
        if (is_collected(ref_region_kind(pinned)) && !(ref_object(pinned)->header & HEADER_STAYS))
            stay(&copiers[0], pinned, object_head(ref_object(pinned)));
    }
}

// A large object without references stays young for good: that costs nothing, and frees it as soon as it dies.
// Any other is promoted in place at its second collection, with the cards that this one dirtied.
static void keep_large(Object *object, bool *is_kept) {
    size_t bytes = object_size(object);
    uint32_t first = region_of(object);
    memset(&is_kept[first], true, regions_for(bytes));
    if (!shape_has_references(object_shape(object)))
        return;
    if (header_age(object->header) == 0) {
        object->header += 1 << HEADER_AGE_SHIFT;
        return;
    }
    cards_record(object, (uint8_t *)object, (uint8_t *)object + bytes);
    for (uint32_t region = first; region < first + regions_for(bytes); region++)
        region_assign(region, REGION_OLD, regions.table[region].used);
}

static void release_regions(void) {
    static bool is_kept[REGION_LIMIT];
    for (Copier *copier = copiers; copier < copiers + workers; copier++) {
        for (uint32_t i = 0; i < copier->stayers.count; i++) {
            Object *object = ref_object(copier->stayers.items[i]);
            object->header &= ~(uint32_t)HEADER_STAYS;
            is_kept[region_of(object)] = true;
            if (regions.kinds[region_of(object)] == REGION_LARGE)
                keep_large(object, is_kept);
        }
        LIST_FREE(copier->stayers);
    }
    for (uint32_t region = regions.first; region < regions.end; region++) {
        RegionKind kind = regions.kinds[region];
        if (kind == REGION_TO_SURVIVOR || (kind == REGION_EDEN && is_kept[region]))
            region_assign(region, REGION_SURVIVOR, regions.table[region].used);
        else if (is_collected(kind) && !is_kept[region])
            region_free(region);
        is_kept[region] = false;
    }
}

bool young_collect(size_t *copied_bytes) {
    static int64_t last_work_nanos;
    workers = choose_workers(last_work_nanos);
    workers_reset_times();
    prepare();
    workers_run(workers, copy_task);
    statistics_phase("Scavenge");
    references_process(&(Tracer){.survives = survives, .revive = copy_referents});
    statistics_phase("Reference Processing");
    last_work_nanos = 0;
    for (uint32_t worker = 0; worker < workers; worker++) {
        copy_buffer_retire(&copiers[worker].survivor);
        copy_buffer_retire(&copiers[worker].old);
        *copied_bytes += copiers[worker].copied_bytes;
        last_work_nanos += worker_busy_nanos(worker);
    }
    release_regions();
    work_trim();
    return !has_failed;
}
