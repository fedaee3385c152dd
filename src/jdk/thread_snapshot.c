#include "jdk/thread_snapshot.h"
#include "base/options.h"
#include "code/frame.h"
#include "gc/barrier.h"
#include "gc/walk.h"
#include "jdk/continuation_natives.h"
#include "jdk/library_fields.h"
#include "os/machine.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/monitor.h"
#include "threads/safepoint.h"

static Delays delays_until_now(Delays delays) {
    return (Delays){delays.count, delays.nanos + (delays.since ? os_monotonic_nanos() - delays.since : 0)};
}

static bool is_in_wait(const ThreadRecord *record) {
    return record->stack.frames.count &&
           trace_frame_method(record->stack.frames.items[0])->holder == library.classes.Object;
}

// A virtual thread that has left its carrier to enter a monitor has the entry already.
static void record_monitor(Thread *t, ThreadRecord *record, const Object *awaited, Ref object, int32_t frame) {
    bool is_awaited = ref_object(object) == awaited;
    if (!is_awaited || is_in_wait(record))
        LIST_PUSH(record->monitors, ((HeldMonitor){handle_new(t, ref_object(object)), frame, is_awaited}));
}

// `awaited` is the monitor that the thread is blocked on or waits for, and so doesn't own.
static void record_part(Thread *t, ThreadRecord *record, StackPart part, const Object *awaited, uint32_t max_depth) {
    stack_capture(&record->stack, part.walk, max_depth);
    const LockEntry *entry = part.lock_top;
    MethodWalk walk = part.walk;
    for (int32_t frame = 0; entry > part.lock_base && method_walk_next(&walk); frame++) {
        uint32_t count = method_walk_lock_count(&walk);
        // A synchronized method that is still blocked at its start has no entry yet, unless it has left its carrier.
        if (frame == 0 && walk.bci == 0 && record->status == STATUS_BLOCKED && !(walk.method->flags & ACC_NATIVE) &&
            ref_object(entry[-1].object) != awaited)
            count = 0;
        for (; count > 0 && entry > part.lock_base; count--)
            record_monitor(t, record, awaited, (--entry)->object,
                           frame < (int32_t)record->stack.frames.count ? frame : NO_FRAME);
    }
    while (entry > part.lock_base)
        record_monitor(t, record, awaited, (--entry)->object, NO_FRAME);
}

static void record_stacks(Thread *t, ThreadRecord *record, const Thread *thread, uint32_t max_depth) {
    const Object *awaited = ref_object(thread->queueing.object), *guest = ref_object(thread->current_object);
    record_part(t, record, continuation_own_part(thread), awaited, max_depth);
    for (uint32_t i = 0; i < thread->native_locks.count; i++)
        record_monitor(t, record, awaited, thread->native_locks.items[i], NO_FRAME);
    StackPart part;
    if (!continuation_carried_part(thread, &part))
        return;
    record->carried = memory_allocate(sizeof(ThreadRecord));
    *record->carried = (ThreadRecord){.object = handle_new(t, guest),
                                      .id = java_thread_id(guest),
                                      .status = record->status,
                                      .blocker = handle_new(t, awaited)};
    record_part(t, record->carried, part, awaited, max_depth);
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
    record_stacks(t, &record, thread, max_depth);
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

void thread_snapshot_drop_released_monitors(ThreadSnapshot *snapshot) {
    for (ThreadRecord *record = snapshot->items; record < snapshot->items + snapshot->count; record++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < record->monitors.count; i++)
            if (!record->monitors.items[i].is_released)
                record->monitors.items[kept++] = record->monitors.items[i];
        record->monitors.count = kept;
    }
}

// A virtual thread whose frames are on their way on or off a carrier has them in its continuation.
static Object *record_virtual_thread(Thread *t, ThreadRecord *record, const Object *object) {
    Object *carrier = heap_load(object, FIELD_OFFSET(object_class(object), "carrierThread"));
    const Thread *thread = carrier ? java_thread_of(carrier) : NULL;
    const Object *awaited = NULL;
    StackPart part;
    ParkedCopy copy;
    record->status = library_unmounted_status(object);
    if (library_copy_parked(heap_load(object, FIELD_OFFSET(object_class(object), "cont")), &copy)) {
        awaited = copy.waiter ? virtual_waiter_monitor(copy.waiter) : NULL;
        record_part(t, record, copy.part, awaited, options_trace_depth());
        free(copy.memory);
    } else if (thread && ref_object(thread->current_object) == object && continuation_carried_part(thread, &part)) {
        awaited = ref_object(thread->queueing.object);
        record->status = park_status(carrier);
        record_part(t, record, part, awaited, options_trace_depth());
    }
    record->blocker = handle_new(t, awaited);
    return carrier;
}

Object *thread_record_take(Thread *t, ThreadRecord *record, Handle thread) {
    Handle carrier = handle_new(t, NULL);
    *record = (ThreadRecord){.object = thread, .blocker = null_handle};
    safepoint_begin(t);
    if (!java_thread_fields(deref(thread)))
        handle_set(carrier, record_virtual_thread(t, record, deref(thread)));
    else if (java_thread_of(deref(thread)))
        *record = record_thread(t, java_thread_of(deref(thread)), options_trace_depth());
    safepoint_end(t);
    return deref(carrier);
}

static void free_lists(ThreadRecord *record) {
    stack_capture_free(&record->stack);
    LIST_FREE(record->monitors);
    LIST_FREE(record->synchronizers);
}

void thread_record_free(ThreadRecord *record) {
    free_lists(record);
    if (record->carried)
        free_lists(record->carried);
    free(record->carried);
}

void thread_snapshot_free(ThreadSnapshot *snapshot) {
    for (uint32_t i = 0; i < snapshot->count; i++)
        thread_record_free(&snapshot->items[i]);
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
