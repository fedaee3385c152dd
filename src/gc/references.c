#include "gc/references.h"
#include "gc/barrier.h"
#include "gc/roots.h"
#include "gc/workers.h"
#include "os/machine.h"
#include "threads/safepoint.h"

enum { SOFT_MILLIS_PER_FREE_MB = 1000 };

typedef struct {
    RefList lists[REFERENCE_PHANTOM + 1];
} CACHE_ALIGNED Discovered;

static Discovered discovered[MAX_WORKERS];
static bool is_discovering, kept_soft;
static int64_t soft_cutoff; // a soft reference last used before this may be cleared

Ref references_pending;
static Mutex pending_lock;
static Condition pending_added;

// SoftReference.clock, which get() copies to a reference's timestamp. NULL early in start-up.
static int64_t *soft_clock(void) {
    const Class *cls = library.classes.SoftReference;
    Object *mirror = cls && offsets.soft_reference_clock ? class_mirror(cls) : NULL;
    return mirror ? &OBJECT_FIELD(int64_t, mirror, offsets.soft_reference_clock) : NULL;
}

void references_begin(SoftPolicy policy, size_t free_bytes) {
    is_discovering = true;
    kept_soft = false;
    soft_cutoff = policy == SOFT_CLEAR_ALL ? INT64_MAX : INT64_MIN;
    int64_t *clock = soft_clock();
    if (!clock)
        return;
    if (policy == SOFT_KEEP_RECENT)
        soft_cutoff = *clock - (int64_t)(free_bytes / MB) * SOFT_MILLIS_PER_FREE_MB;
    *clock = os_uptime_nanos() / NANOS_PER_MILLI;
}

bool references_discover(uint32_t worker, Object *reference) {
    if (!is_discovering)
        return false;
    ReferenceKind kind = object_class(reference)->reference_kind;
    if (kind == REFERENCE_FINAL && LOAD_RELAXED(OBJECT_FIELD(uint32_t, reference, offsets.reference_next)))
        return false; // already handed over, and its referent awaits finalisation
    if (kind == REFERENCE_SOFT && OBJECT_FIELD(int64_t, reference, offsets.soft_reference_timestamp) >= soft_cutoff) {
        STORE_RELAXED(kept_soft, true);
        return false;
    }
    LIST_PUSH(discovered[worker].lists[kind], object_ref(reference));
    return true;
}

bool references_kept_soft(void) { return kept_soft; }

// Takes the references of one kind, and lists those whose referents are dead.
static void find_dead(const Tracer *tracer, ReferenceKind kind, RefList *dead) {
    for (uint32_t worker = 0; worker < workers_limit(); worker++) {
        RefList *list = &discovered[worker].lists[kind];
        for (uint32_t i = 0; i < list->count; i++) {
            Object *reference = ref_object(list->items[i]);
            if (tracer->survives(reference_referent(reference)))
                heap_note_store(reference, offsets.reference_referent);
            else
                LIST_PUSH(*dead, list->items[i]);
        }
        LIST_FREE(*list);
    }
}

void references_preclean(const Tracer *tracer) {
    for (uint32_t worker = 0; worker < workers_limit(); worker++)
        for (ReferenceKind kind = REFERENCE_SOFT; kind <= REFERENCE_PHANTOM; kind++) {
            RefList *list = &discovered[worker].lists[kind];
            uint32_t kept = 0;
            for (uint32_t i = 0; i < list->count; i++)
                if (!tracer->survives(reference_referent(ref_object(list->items[i]))))
                    list->items[kept++] = list->items[i];
            list->count = kept;
        }
}

// Adds them to the pending list, and frees `references`. The lock is held for one link, however many they are.
static void hand_over(RefList *references) {
    if (references->count == 0)
        return;
    for (uint32_t i = 1; i < references->count; i++)
        heap_store(ref_object(references->items[i]), offsets.reference_discovered,
                   ref_object(references->items[i - 1]));
    LOCKED(&pending_lock);
    heap_store(ref_object(references->items[0]), offsets.reference_discovered, ref_object(references_pending));
    references_pending = references->items[references->count - 1];
    condition_broadcast(&pending_added);
    LIST_FREE(*references);
}

static void clear_dead(const Tracer *tracer, ReferenceKind kind, RefList *dead) {
    uint32_t first = dead->count;
    find_dead(tracer, kind, dead);
    for (uint32_t i = first; i < dead->count; i++)
        STORE_RELAXED(reference_referent(ref_object(dead->items[i]))->bits, 0);
}

static void revive_finalizable(const Tracer *tracer) {
    RefList dead = {0};
    find_dead(tracer, REFERENCE_FINAL, &dead);
    if (dead.count)
        tracer->revive(&dead);
    for (uint32_t i = 0; i < dead.count; i++)
        heap_store(ref_object(dead.items[i]), offsets.reference_next, ref_object(dead.items[i]));
    hand_over(&dead);
}

void references_end_discovery(void) { is_discovering = false; }

bool references_are_discovered(ReferenceKind kind) {
    for (uint32_t worker = 0; worker < workers_limit(); worker++)
        if (discovered[worker].lists[kind].count)
            return true;
    return false;
}

void references_clear_and_revive(const Tracer *tracer) {
    RefList dead = {0};
    clear_dead(tracer, REFERENCE_SOFT, &dead);
    clear_dead(tracer, REFERENCE_WEAK, &dead);
    hand_over(&dead);
    revive_finalizable(tracer);
}

void references_clear_phantoms(const Tracer *tracer) {
    RefList dead = {0};
    clear_dead(tracer, REFERENCE_PHANTOM, &dead);
    hand_over(&dead);
}

typedef struct {
    const Tracer *tracer;
    bool has_cleared;
} RootClearing;

static void clear_if_dead(Ref *slot, void *context) {
    RootClearing *clearing = context;
    if (slot->bits && !clearing->tracer->survives(slot)) {
        *slot = NULL_REF;
        clearing->has_cleared = true;
    }
}

bool references_clear_roots(const Tracer *tracer) {
    RootClearing handles = {tracer, false}, metadata = handles;
    roots_visit_alone(ROOTS_WEAK_HANDLES, clear_if_dead, &handles);
    if (tracer->unloads_classes)
        roots_visit_alone(ROOTS_METADATA, clear_if_dead, &metadata);
    return metadata.has_cleared;
}

void references_process(const Tracer *tracer) {
    references_end_discovery();
    references_clear_and_revive(tracer);
    references_clear_phantoms(tracer);
    references_clear_roots(tracer);
}

bool references_are_pending(void) {
    LOCKED(&pending_lock);
    return references_pending.bits != 0;
}

Object *references_take_pending(void) {
    LOCKED(&pending_lock);
    Object *first = ref_object(references_pending);
    references_pending = NULL_REF;
    return first;
}

void references_await_pending(Thread *t) {
    LOCKED(&pending_lock);
    while (!references_pending.bits)
        thread_wait(t, &pending_added, &pending_lock, WAIT_FOREVER);
}
