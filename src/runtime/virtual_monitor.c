#include "runtime/virtual_monitor.h"

#include "gc/heap.h"
#include "runtime/continuation.h"
#include "runtime/monitor.h"
#include "runtime/park.h"
#include "runtime/throw.h"

// A million threads may each wait on an object of their own. A bucket takes no memory until it is used.
enum { BUCKET_COUNT = 1 << 15 };

// A ring with a head. A waiter that is in none has NULL links.
typedef struct Link {
    struct Link *previous, *next;
} Link;

typedef struct {
    Mutex mutex;
    Link entering, waiting; // zero until first used
} Bucket;

struct VirtualWaiter {
    Link link;
    Handle monitor, thread; // global
    bool is_in_wait, was_notified;
};

static Bucket buckets[BUCKET_COUNT];
static atomic_uint waiter_count;

static Bucket *bucket_of(Object *object) { return &buckets[(uint32_t)heap_identity_hash(object) % BUCKET_COUNT]; }

static void append(Link *head, VirtualWaiter *waiter) {
    if (!head->next)
        *head = (Link){head, head};
    waiter->link = (Link){head->previous, head};
    head->previous->next = &waiter->link;
    head->previous = &waiter->link;
}

static void detach(VirtualWaiter *waiter) {
    Link link = waiter->link;
    if (link.next) {
        link.previous->next = link.next;
        link.next->previous = link.previous;
    }
    waiter->link = (Link){0};
}

// The first after `from` that is queued for the object.
static VirtualWaiter *find(const Link *head, const Link *from, const Object *object) {
    for (Link *link = from->next; link && link != head; link = link->next)
        if (deref(((VirtualWaiter *)link)->monitor) == object)
            return (VirtualWaiter *)link;
    return NULL;
}

static VirtualWaiter *waiter_new(const Thread *t, const Object *monitor) {
    VirtualWaiter *waiter = memory_allocate(sizeof *waiter);
    waiter->monitor = global_handle_new(GLOBAL_STRONG, monitor);
    waiter->thread = global_handle_new(GLOBAL_STRONG, ref_object(t->current_object));
    waiter_count++;
    return waiter;
}

static void waiter_free(VirtualWaiter *waiter) {
    waiter_count--;
    global_handle_free(waiter->monitor);
    global_handle_free(waiter->thread);
    free(waiter);
}

Object *virtual_waiter_monitor(const VirtualWaiter *waiter) { return deref(waiter->monitor); }

static void leave_queue(VirtualWaiter *waiter) {
    LOCKED(&bucket_of(deref(waiter->monitor))->mutex);
    detach(waiter);
}

// False if the lock has come free.
static bool join_entering(VirtualWaiter *waiter) {
    Bucket *bucket = bucket_of(deref(waiter->monitor));
    LOCKED(&bucket->mutex);
    TRY(monitor_mark_contended(deref(waiter->monitor)));
    append(&bucket->entering, waiter);
    return true;
}

static bool can_leave_carrier(const Thread *t) {
    // Room for deoptimising the top frame, and then for the native method's.
    enum { STACK_NEEDED = 32 * 1024 };
    return t->mount && t->mount->takes_locks && (uintptr_t)t->top > t->stack_floor + STACK_NEEDED &&
           library_virtual_thread_is_running(ref_object(t->current_object)) && !continuation_pin_reason(t, t->mount);
}

bool monitor_enter_or_owe(Thread *t, Object *object) {
    if (LIKELY(!t->mount) || monitor_is_held(t, object)) {
        monitor_enter(t, object);
        return true;
    }
    REQUIRE(t->lock_top < t->lock_end);
    t->lock_is_owed = !monitor_spin_for_lock(object, HEADER_LOCKED);
    if (t->lock_is_owed && !can_leave_carrier(t)) {
        t->lock_is_owed = false;
        monitor_enter(t, object);
        return true;
    }
    // Until the lock is really held, the entry is one that releases nothing.
    *t->lock_top++ = (LockEntry){object_ref(object), t->lock_is_owed};
    return !t->lock_is_owed;
}

// False if the thread is leaving its carrier. Others may be queued behind it, so it always marks the lock contended.
static bool acquire(Thread *t, VirtualWaiter *waiter) {
    leave_queue(waiter);
    do {
        if (monitor_spin_for_lock(deref(waiter->monitor), HEADER_LOCKED | HEADER_CONTENDED))
            return true;
    } while (!join_entering(waiter));
    if (continuation_suspend(t, waiter)) {
        library_virtual_thread_blocks(deref(waiter->thread));
        return false;
    }
    leave_queue(waiter);
    monitor_mark_contended(monitor_block_for_lock(t, deref(waiter->monitor)));
    return true;
}

bool virtual_monitor_resume(Thread *t, VirtualWaiter *waiter) {
    if (!acquire(t, waiter))
        return true;
    bool is_in_wait = waiter->is_in_wait, was_notified = waiter->was_notified;
    waiter_free(waiter);
    if (is_in_wait)
        return was_notified || park_check_interrupt(t, NULL);
    t->lock_top[-1].is_nested = false;
    t->lock_is_owed = true; // tells the interpreter that no call is returning
    return true;
}

void virtual_monitor_pay(Thread *t) {
    t->lock_is_owed = false;
    REQUIRE(virtual_monitor_resume(t, waiter_new(t, ref_object(t->lock_top[-1].object))));
}

bool virtual_monitor_wait(Thread *t, Handle object, int64_t millis) {
    TRY(can_leave_carrier(t));
    VirtualWaiter *waiter = waiter_new(t, deref(object));
    waiter->is_in_wait = true;
    if (!continuation_suspend(t, waiter)) {
        waiter_free(waiter);
        return false;
    }
    library_virtual_thread_set_notified(deref(waiter->thread), false);
    library_virtual_thread_waits(deref(waiter->thread), millis);
    Bucket *bucket = bucket_of(deref(object));
    mutex_lock(&bucket->mutex);
    append(&bucket->waiting, waiter);
    mutex_unlock(&bucket->mutex);
    monitor_release_lock(deref(object));
    return true;
}

void virtual_monitor_wake(Object *object) {
    if (LIKELY(waiter_count == 0))
        return;
    Bucket *bucket = bucket_of(object);
    mutex_lock(&bucket->mutex);
    VirtualWaiter *heir = find(&bucket->entering, &bucket->entering, object);
    Object *thread = heir ? deref(heir->thread) : NULL;
    if (heir)
        detach(heir);
    mutex_unlock(&bucket->mutex);
    if (thread)
        library_virtual_thread_unblock(thread);
}

void virtual_monitor_notify(Object *object, bool all) {
    if (LIKELY(waiter_count == 0))
        return;
    Bucket *bucket = bucket_of(object);
    LOCKED(&bucket->mutex);
    for (VirtualWaiter *waiter = find(&bucket->waiting, &bucket->waiting, object), *next; waiter; waiter = next) {
        next = all ? find(&bucket->waiting, &waiter->link, object) : NULL;
        detach(waiter);
        append(&bucket->entering, waiter);
        monitor_mark_contended(object);
        waiter->was_notified = true;
        library_virtual_thread_set_notified(deref(waiter->thread), true);
    }
}
