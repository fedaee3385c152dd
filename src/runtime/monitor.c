// Whenever threads are queued for a lock, either HEADER_CONTENDED is set or one that has been woken is on its way, and
// will set it. So an owner wakes one thread and then runs at full speed, until that thread has had its try.
// Buckets are locked only by RUNNING threads that don't poll, so the objects in the queues stand still meanwhile.
#include "runtime/monitor.h"
#include "gc/heap.h"
#include "os/machine.h"
#include "runtime/park.h"
#include "runtime/throw.h"
#include "runtime/virtual_monitor.h"
#include "threads/safepoint.h"

enum { BUCKET_COUNT = 256, SPIN_ROUNDS = 3, FIRST_ROUND_PAUSES = 48 };

typedef struct {
    Thread *first, *last;
} Queue;

typedef struct {
    Mutex mutex;
    Queue entering, waiting;
} Bucket;

static Bucket buckets[BUCKET_COUNT];

static Bucket *bucket_of(Object *object) { return &buckets[(uint32_t)heap_identity_hash(object) % BUCKET_COUNT]; }

static void queue_insert(Queue *queue, Thread *thread, MonitorState state, bool at_front) {
    MonitorQueueing *place = &thread->queueing;
    place->previous = at_front ? NULL : queue->last;
    place->next = at_front ? queue->first : NULL;
    *(place->previous ? &place->previous->queueing.next : &queue->first) = thread;
    *(place->next ? &place->next->queueing.previous : &queue->last) = thread;
    STORE_RELAXED(place->state, state);
}

static void queue_remove(Queue *queue, const Thread *thread) {
    const MonitorQueueing *place = &thread->queueing;
    *(place->previous ? &place->previous->queueing.next : &queue->first) = place->next;
    *(place->next ? &place->next->queueing.previous : &queue->last) = place->previous;
}

// The first from `thread` on that is queued for the object.
static Thread *queue_find(Thread *thread, const Object *object) {
    while (thread && ref_object(thread->queueing.object) != object)
        thread = thread->queueing.next;
    return thread;
}

// Sets `bits` in the header, unless whether it is locked differs from `is_locked`.
static ALWAYS_INLINE bool header_set_if(Object *object, bool is_locked, uint32_t bits) {
    uint32_t header = LOAD_RELAXED(object->header);
    while ((bool)(header & HEADER_LOCKED) == is_locked)
        if (__atomic_compare_exchange_n(&object->header, &header, header | bits, true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED))
            return true;
    return false;
}

bool monitor_mark_contended(Object *object) { return header_set_if(object, true, HEADER_CONTENDED); }

// Each look takes the object's cache line from the owner, so the first comes late and each round is twice as long.
bool monitor_spin_for_lock(Object *object, uint32_t bits) {
    static uint32_t processors;
    if (!LOAD_RELAXED(processors))
        STORE_RELAXED(processors, os_processor_count());
    uint32_t rounds = LOAD_RELAXED(processors) > 1 ? SPIN_ROUNDS : 0;
    for (uint32_t round = 0; !header_set_if(object, false, bits); round++) {
        if (round == rounds)
            return false;
        for (uint32_t i = 0; i < (uint32_t)FIRST_ROUND_PAUSES << round; i++)
            spin_pause();
    }
    return true;
}

// Takes the lock of t->queueing.object, from any MonitorState but waiting, and returns the object.
static Object *acquire_queueing(Thread *t) {
    MonitorQueueing *place = &t->queueing;
    for (;;) {
        while (LOAD_ACQUIRE(place->state) == MONITOR_ENTERING)
            thread_take_event(t, &t->wakeup, WAIT_FOREVER);
        Object *object = ref_object(place->object);
        bool was_woken = place->state == MONITOR_WOKEN;
        if (monitor_spin_for_lock(object, HEADER_LOCKED | (was_woken && place->has_followers ? HEADER_CONTENDED : 0))) {
            *place = (MonitorQueueing){.state = MONITOR_UNQUEUED};
            park_set_status(t, STATUS_RUNNABLE);
            return object;
        }
        Bucket *bucket = bucket_of(object);
        LOCKED(&bucket->mutex);
        if (monitor_mark_contended(object)) {
            queue_insert(&bucket->entering, t, MONITOR_ENTERING, was_woken);
            park_set_status(t, STATUS_BLOCKED);
        }
    }
}

static NO_INLINE void release_contended(Object *object) {
    Bucket *bucket = bucket_of(object);
    mutex_lock(&bucket->mutex);
    __atomic_fetch_and(&object->header, ~(uint32_t)(HEADER_LOCKED | HEADER_CONTENDED), __ATOMIC_SEQ_CST);
    Thread *heir = queue_find(bucket->entering.first, object);
    if (heir) {
        queue_remove(&bucket->entering, heir);
        heir->queueing.has_followers = queue_find(heir->queueing.next, object) != NULL;
        STORE_RELEASE(heir->queueing.state, MONITOR_WOKEN);
    }
    mutex_unlock(&bucket->mutex);
    if (heir)
        event_set(&heir->wakeup);
    virtual_monitor_wake(object);
}

static ALWAYS_INLINE void release(Object *object) {
    uint32_t header = LOAD_RELAXED(object->header);
    ASSERT(header & HEADER_LOCKED);
    while (LIKELY(!(header & HEADER_CONTENDED)))
        if (__atomic_compare_exchange_n(&object->header, &header, header & ~(uint32_t)HEADER_LOCKED, true,
                                        __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
            return;
    release_contended(object);
}

void monitor_release_lock(Object *object) { release(object); }

Object *monitor_block_for_lock(Thread *t, Object *object) {
    t->queueing.object = object_ref(object);
    return acquire_queueing(t);
}

static LockEntry *latest_entry(const Thread *t, const Object *object) {
    for (LockEntry *entry = t->lock_top; entry > t->lock_base;)
        if (ref_object((--entry)->object) == object)
            return entry;
    return NULL;
}

static Ref *native_entry(const Thread *t, const Object *object) {
    for (uint32_t i = t->native_locks.count; i-- > 0;)
        if (ref_object(t->native_locks.items[i]) == object)
            return &t->native_locks.items[i];
    return NULL;
}

bool monitor_is_held(const Thread *t, const Object *object) {
    return (LOAD_RELAXED(object->header) & HEADER_LOCKED) && (latest_entry(t, object) || native_entry(t, object));
}

// Returns the entry that records the result.
static ALWAYS_INLINE LockEntry acquire(Thread *t, Object *object) {
    if (LIKELY(header_set_if(object, false, HEADER_LOCKED)))
        return (LockEntry){object_ref(object), false};
    if (monitor_is_held(t, object))
        return (LockEntry){object_ref(object), true};
    return (LockEntry){object_ref(monitor_block_for_lock(t, object)), false};
}

void monitor_enter(Thread *t, Object *object) {
    REQUIRE(t->lock_top < t->lock_end);
    LockEntry entry = acquire(t, object);
    *t->lock_top++ = entry;
}

void monitor_exit_top(Thread *t) {
    ASSERT(t->lock_top > t->lock_base);
    LockEntry entry = *--t->lock_top;
    if (!entry.is_nested)
        release(ref_object(entry.object));
}

bool monitor_exit(Thread *t, Object *object) {
    LockEntry *entry = latest_entry(t, object);
    TRY(entry);
    LockEntry leaving = *entry;
    for (; entry + 1 < t->lock_top; entry++)
        entry[0] = entry[1];
    *entry = leaving;
    monitor_exit_top(t);
    return true;
}

static LockEntry *earliest_entry(const Thread *t, const Object *object) {
    for (LockEntry *entry = t->lock_base; entry < t->lock_top; entry++)
        if (ref_object(entry->object) == object)
            return entry;
    return NULL;
}

void monitor_enter_native(Thread *t, Object *object) {
    Ref locked = acquire(t, object).object;
    LIST_PUSH(t->native_locks, locked);
    LockEntry *entry = earliest_entry(t, ref_object(locked));
    if (entry)
        entry->is_nested = true;
}

bool monitor_exit_native(Thread *t, Object *object) {
    Ref *native = native_entry(t, object);
    TRY(native);
    *native = t->native_locks.items[--t->native_locks.count];
    if (native_entry(t, object))
        return true;
    LockEntry *entry = earliest_entry(t, object);
    if (entry)
        entry->is_nested = false;
    else
        release(object);
    return true;
}

void monitor_exit_all(Thread *t) {
    while (t->lock_top > t->lock_base)
        monitor_exit_top(t);
    while (t->native_locks.count > 0)
        monitor_exit_native(t, ref_object(t->native_locks.items[0]));
}

static bool require_owner(Thread *t, const Object *object) {
    return monitor_is_held(t, object) || throw_new(t, ILLEGAL_MONITOR_STATE_EXCEPTION, "current thread is not owner");
}

// False if a notification has moved the thread on already.
static bool stop_waiting(Thread *t, Bucket *bucket) {
    LOCKED(&bucket->mutex);
    if (LOAD_ACQUIRE(t->queueing.state) != MONITOR_WAITING)
        return false;
    queue_remove(&bucket->waiting, t);
    t->queueing.state = MONITOR_UNQUEUED;
    return true;
}

// The thread's entries stay on its lock stack throughout: only the header's bit is given up.
bool monitor_wait(Thread *t, Handle object, int64_t millis) {
    if (millis < 0)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "timeout value is negative");
    TRY(require_owner(t, deref(object)));
    TRY(park_check_interrupt(t, NULL));
    if (t->mount && virtual_monitor_wait(t, object, millis))
        return true;
    int64_t deadline = millis ? deadline_after(millis, NANOS_PER_MILLI) : WAIT_FOREVER;
    Bucket *bucket = bucket_of(deref(object));
    t->queueing.object = *object.slot;
    park_set_status(t, millis ? STATUS_WAITING_TIMED : STATUS_WAITING);
    mutex_lock(&bucket->mutex);
    queue_insert(&bucket->waiting, t, MONITOR_WAITING, false);
    mutex_unlock(&bucket->mutex);
    release(deref(object));

    while (LOAD_ACQUIRE(t->queueing.state) == MONITOR_WAITING && !park_is_cancelled(t) &&
           thread_take_event(t, &t->wakeup, deadline))
        continue;
    bool was_notified = LOAD_ACQUIRE(t->queueing.state) != MONITOR_WAITING || !stop_waiting(t, bucket);
    acquire_queueing(t);
    // A notified thread returns normally, so that an interrupt cannot swallow the notification (JLS 17.2.4).
    return was_notified ? park_check_stop(t) : park_check_interrupt(t, NULL);
}

// Waiters move straight to the lock's queue, and so sleep on until the lock is free.
bool monitor_notify(Thread *t, Object *object, bool all) {
    TRY(require_owner(t, object));
    if (!(LOAD_RELAXED(object->header) & HEADER_HASHED))
        return true; // nothing has ever waited for it
    Bucket *bucket = bucket_of(object);
    LOCKED(&bucket->mutex);
    Thread *waiter = queue_find(bucket->waiting.first, object);
    if (waiter)
        monitor_mark_contended(object);
    if (all || !waiter)
        virtual_monitor_notify(object, all);
    while (waiter) {
        Thread *next = all ? queue_find(waiter->queueing.next, object) : NULL;
        queue_remove(&bucket->waiting, waiter);
        park_set_status(waiter, STATUS_BLOCKED);
        queue_insert(&bucket->entering, waiter, MONITOR_ENTERING, false);
        waiter = next;
    }
    return true;
}

Thread *monitor_owner(const Object *object) {
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (ref_object(thread->queueing.object) != object && monitor_is_held(thread, object))
            return thread;
    return NULL;
}
