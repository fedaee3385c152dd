// A thread's one mapping, from its lowest address: a guard page, the Java stack, the handles, the lock stack and the
// signal stack. The Java stack's base and the first handles share a page, and only what is touched costs memory.
#include "threads/thread.h"
#include "base/options.h"
#include "os/fault.h"
#include "os/memory.h"
#include "threads/safepoint.h"

#define HANDLE_BYTES os_reservation_size(32 * MB, 2048)
#define SIGNAL_STACK_BYTES (64 * KB)
#define SMALLEST_STACK (136 * KB)
#define LARGEST_STACK GB
// What native methods and the VM may use beyond the last up-call. The JDK has 64 KB buffers on the stack.
#define NATIVE_RESERVE (96 * KB)
// What a spare mapping keeps resident on either side of the stack's base.
#define KEPT_BYTES (16 * KB)

enum {
    // HotSpot's compiled frames can be half the size of the frames that run the same method here.
    JAVA_STACK_FACTOR = 2,
    SHARED_PAGE_HANDLE_BYTES = 512,
    MAX_SPARE_MAPPINGS = 8,
};

_Thread_local Thread *current_thread;

// All under threads_lock. Threads that have detached are kept for reuse, the first few with their mappings.
static Thread *first_thread, *last_thread;
static Thread *spare_with_mapping, *spare_without_mapping;
static uint32_t spare_mapping_count;

Thread *threads_first(void) { return first_thread; }

static size_t nominal_stack_bytes(size_t requested) {
    size_t bytes = requested ? requested : (size_t)options.thread_stack_kb * KB;
    bytes = bytes ? bytes : MB;
    return align_up(MIN(MAX(bytes, SMALLEST_STACK), LARGEST_STACK), os_page_size());
}

size_t thread_os_stack_bytes(size_t java_stack_bytes) {
    return nominal_stack_bytes(java_stack_bytes) + 2 * NATIVE_RESERVE;
}

static size_t mapping_size(size_t stack_bytes) {
    // Each entry of the lock stack comes with at least a word of some frame, so it gets as much room as they do.
    return os_page_size() + JAVA_STACK_SLACK + stack_bytes + HANDLE_BYTES + stack_bytes + SIGNAL_STACK_BYTES;
}

static Thread *pop_spare(Thread **list) {
    Thread *thread = *list;
    *list = thread->next;
    return thread;
}

static void push_spare(Thread **list, Thread *thread) {
    thread->next = *list;
    *list = thread;
}

// Returns a Thread that is all zeros but for its mapping.
static Thread *obtain_thread(size_t size) {
    Thread *thread;
    uint8_t *memory;
    if (spare_with_mapping && spare_with_mapping->memory_size == size) {
        thread = pop_spare(&spare_with_mapping);
        spare_mapping_count--;
        memory = thread->memory;
    } else {
        TRY_OR_NULL(memory = os_reserve(size));
        os_prefer_small_pages(memory, size);
        os_forbid_access(memory, os_page_size());
        thread = spare_without_mapping ? pop_spare(&spare_without_mapping) : memory_allocate(sizeof *thread);
    }
    *thread = (Thread){.memory = memory, .memory_size = size};
    return thread;
}

static void lay_out(Thread *thread, size_t stack_bytes) {
    uint8_t *floor = thread->memory + os_page_size() + JAVA_STACK_SLACK;
    uint8_t *base = floor + stack_bytes - SHARED_PAGE_HANDLE_BYTES;
    uint8_t *locks = floor + stack_bytes + HANDLE_BYTES;
    thread->stack_limit = thread->stack_floor = (uintptr_t)floor;
    thread->stack_base = (Value *)base;
    thread->handle_top = thread->handle_base = (Ref *)base;
    thread->handle_end = (Ref *)locks;
    thread->lock_top = thread->lock_base = (LockEntry *)locks;
    thread->lock_end = (LockEntry *)(locks + stack_bytes);
}

Thread *thread_create(Thread *t, size_t java_stack_bytes, const Ref *object) {
    size_t stack_bytes = JAVA_STACK_FACTOR * nominal_stack_bytes(java_stack_bytes);
    threads_lock(t);
    ASSERT(!safepoint_is_active());
    Thread *thread = obtain_thread(mapping_size(stack_bytes));
    if (thread) {
        lay_out(thread, stack_bytes);
        thread->state = THREAD_SAFE;
        thread->current_object = thread->object = *object;
        thread->previous = last_thread;
        *(last_thread ? &last_thread->next : &first_thread) = thread;
        last_thread = thread;
    }
    threads_unlock();
    return thread;
}

void thread_adopt(Thread *created) {
    size_t os_stack_bytes;
    uintptr_t os_stack = os_thread_stack(&os_stack_bytes);
    created->os_stack_floor = os_stack + MIN(NATIVE_RESERVE, os_stack_bytes / 2);
    created->owns_signal_stack = os_signal_stack_install(created->lock_end, SIGNAL_STACK_BYTES);
    os_faults_unblock();
    STORE_RELAXED(created->os_id, os_thread_id());
    current_thread = created;
    thread_leave_safe(created);
}

Thread *thread_attach(size_t java_stack_bytes) {
    Thread *t = thread_create(NULL, java_stack_bytes, &NULL_REF);
    TRY_OR_NULL(t);
    t->is_attached = true;
    thread_adopt(t);
    return t;
}

static void discard_between(uintptr_t start, uintptr_t end) {
    start = align_up(start, os_page_size());
    os_discard((void *)start, align_down(end, os_page_size()) - start);
}

// Under threads_lock.
static void retire(Thread *thread) {
    *(thread->previous ? &thread->previous->next : &first_thread) = thread->next;
    *(thread->next ? &thread->next->previous : &last_thread) = thread->previous;
    LIST_FREE(thread->native_locks);
    bool has_usual_size = thread->memory_size == mapping_size(JAVA_STACK_FACTOR * nominal_stack_bytes(0));
    if (has_usual_size && spare_mapping_count < MAX_SPARE_MAPPINGS) {
        discard_between((uintptr_t)thread->memory, (uintptr_t)thread->stack_base - KEPT_BYTES);
        discard_between((uintptr_t)thread->handle_base + KEPT_BYTES, (uintptr_t)thread->handle_end);
        push_spare(&spare_with_mapping, thread);
        spare_mapping_count++;
    } else {
        os_release(thread->memory, thread->memory_size);
        push_spare(&spare_without_mapping, thread);
    }
}

void thread_detach(Thread *t) {
    if (t->owns_signal_stack)
        os_signal_stack_remove();
    thread_enter_safe(t);
    current_thread = NULL;
    thread_abandon(NULL, t);
}

void thread_abandon(Thread *t, Thread *created) {
    threads_lock(t);
    retire(created);
    threads_unlock();
}

void thread_visit_roots(Thread *thread, RefVisitor *visit, void *context) {
    thread_visit_shared_roots(thread, visit, context);
    thread_visit_handles(thread, visit, context);
}

void thread_visit_handles(Thread *thread, RefVisitor *visit, void *context) {
    for (Ref *slot = thread->handle_base; slot < thread->handle_top; slot++)
        visit(slot, context);
}

void thread_visit_shared_roots(Thread *thread, RefVisitor *visit, void *context) {
    visit(&thread->object, context);
    visit(&thread->current_object, context);
    visit(&thread->scoped_value_cache, context);
    visit(&thread->exception, context);
    visit(&thread->stop_exception, context);
    visit(&thread->queueing.object, context);
    for (LockEntry *entry = thread->lock_base; entry < thread->lock_top; entry++)
        visit(&entry->object, context);
    for (uint32_t i = 0; i < thread->native_locks.count; i++)
        visit(&thread->native_locks.items[i], context);
}
