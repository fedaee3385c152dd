#include "jdk/thread_snapshot.h"
#include "code/compiled_frame.h"
#include "code/frame.h"
#include "gc/barrier.h"
#include "gc/walk.h"
#include "jdk/library_fields.h"
#include "os/machine.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/monitor.h"
#include "threads/safepoint.h"

static Delays delays_until_now(Delays delays) {
    return (Delays){delays.count, delays.nanos + (delays.since ? os_monotonic_nanos() - delays.since : 0)};
}

// The entries that a method's activation has on the lock stack.
static uint32_t lock_count(const MethodWalk *walk) {
    if (frame_kind(walk->frame) == FRAME_COMPILED)
        return compiled_frame_lock_count(walk->frame, walk->scope);
    return ((const InterpretedFrame *)walk->frame)->lock_count + !!(walk->method->flags & ACC_SYNCHRONIZED);
}

static void record_monitor(Thread *t, ThreadRecord *record, const Thread *thread, Ref object, int32_t frame) {
    if (object.bits != thread->queueing.object.bits)
        LIST_PUSH(record->monitors, ((HeldMonitor){handle_new(t, ref_object(object)), frame}));
}

static void record_monitors(Thread *t, ThreadRecord *record, const Thread *thread) {
    const LockEntry *entry = thread->lock_top;
    MethodWalk walk = method_walk(thread);
    for (int32_t frame = 0; entry > thread->lock_base && method_walk_next(&walk); frame++) {
        uint32_t count = lock_count(&walk);
        // A synchronized method that is still blocked at its start has no entry yet.
        if (frame == 0 && walk.bci == 0 && record->status == STATUS_BLOCKED && !(walk.method->flags & ACC_NATIVE))
            count = 0;
        for (; count > 0 && entry > thread->lock_base; count--)
            record_monitor(t, record, thread, (--entry)->object,
                           frame < (int32_t)record->stack.frames.count ? frame : NO_FRAME);
    }
    while (entry > thread->lock_base)
        record_monitor(t, record, thread, (--entry)->object, NO_FRAME);
    for (uint32_t i = 0; i < thread->native_locks.count; i++)
        record_monitor(t, record, thread, thread->native_locks.items[i], NO_FRAME);
}

static bool is_parked(ThreadStatus status) { return status == STATUS_PARKED || status == STATUS_PARKED_TIMED; }

static ThreadRecord record_thread(Thread *t, const Thread *thread, uint32_t max_depth) {
    const Object *object = ref_object(thread->object);
    ThreadRecord record = {.object = handle_new(t, object),
                           .id = java_thread_id(object),
                           .os_id = LOAD_RELAXED(thread->os_id),
                           .status = park_status(object),
                           .is_suspended = thread->is_suspended,
                           .blocked = delays_until_now(thread->blocked),
                           .waited = delays_until_now(thread->waited)};
    MethodWalk walk = method_walk(thread);
    record.is_in_native =
        thread != t && record.status == STATUS_RUNNABLE && method_walk_next(&walk) && walk.method->flags & ACC_NATIVE;
    record.blocker = handle_new(t, is_parked(record.status) ? heap_load(object, offsets.thread_park_blocker)
                                                            : ref_object(thread->queueing.object));
    stack_capture(&record.stack, thread, max_depth);
    record_monitors(t, &record, thread);
    return record;
}

static ThreadRecord *record_of(const ThreadSnapshot *snapshot, const Object *thread_object) {
    for (uint32_t i = 0; thread_object && i < snapshot->count; i++)
        if (deref(snapshot->items[i].object) == thread_object)
            return &snapshot->items[i];
    return NULL;
}

typedef struct {
    Thread *t;
    ThreadSnapshot *snapshot;
    const Class *ownable; // AbstractOwnableSynchronizer; NULL until it is loaded
} OwnerSearch;

static ThreadRecord *synchronizer_owner(const OwnerSearch *search, const Object *object) {
    if (!search->ownable || !object_is_instance(object, search->ownable))
        return NULL;
    return record_of(search->snapshot, heap_load(object, FIELD_OFFSET(search->ownable, "exclusiveOwnerThread")));
}

static void record_if_synchronizer(Object *object, void *context) {
    const OwnerSearch *search = context;
    ThreadRecord *owner = synchronizer_owner(search, object);
    if (owner)
        LIST_PUSH(owner->synchronizers, handle_new(search->t, object));
}

static const ThreadRecord *blocker_owner(const OwnerSearch *search, const ThreadRecord *record) {
    const Object *blocker = deref(record->blocker);
    if (is_parked(record->status))
        return synchronizer_owner(search, blocker);
    const Thread *owner = blocker ? monitor_owner(blocker) : NULL;
    return owner ? record_of(search->snapshot, ref_object(owner->object)) : NULL;
}

void thread_snapshot_take(Thread *t, ThreadSnapshot *snapshot, uint32_t max_depth, bool with_synchronizers) {
    OwnerSearch search = {
        t, snapshot, class_find_loaded(&boot_loader, TEXT("java/util/concurrent/locks/AbstractOwnableSynchronizer"))};
    safepoint_begin(t);
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        if (java_thread_live_object(thread))
            LIST_PUSH(*snapshot, record_thread(t, thread, max_depth));
    for (uint32_t i = 0; i < snapshot->count; i++)
        snapshot->items[i].owner = blocker_owner(&search, &snapshot->items[i]);
    if (with_synchronizers && search.ownable)
        heap_walk(&(HeapWalk){.visit_object = record_if_synchronizer, .context = &search});
    safepoint_end(t);
}

void thread_snapshot_free(ThreadSnapshot *snapshot) {
    for (uint32_t i = 0; i < snapshot->count; i++) {
        ThreadRecord *record = &snapshot->items[i];
        stack_capture_free(&record->stack);
        LIST_FREE(record->monitors);
        LIST_FREE(record->synchronizers);
    }
    LIST_FREE(*snapshot);
}

const ThreadRecord *thread_record_waits_for(const ThreadRecord *record, bool monitors_only) {
    return record->status == STATUS_BLOCKED || (!monitors_only && is_parked(record->status)) ? record->owner : NULL;
}

uint32_t thread_snapshot_find_deadlocks(ThreadSnapshot *snapshot, bool monitors_only) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < snapshot->count; i++) {
        ThreadRecord *start = &snapshot->items[i];
        const ThreadRecord *record = thread_record_waits_for(start, monitors_only);
        for (uint32_t steps = 0; record && record != start && steps < snapshot->count; steps++)
            record = thread_record_waits_for(record, monitors_only);
        start->is_deadlocked = record == start;
        found += start->is_deadlocked;
    }
    return found;
}
