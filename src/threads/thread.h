// thread.h: what the VM keeps for each thread that may touch the Java heap.
// A thread is RUNNING, when it may use raw objects and must poll, or SAFE, when it touches neither the heap nor its own
// roots, and a safepoint or handshake goes ahead without it.
// A function that takes a Thread first may poll, collect or throw, unless it says otherwise.
#pragma once

#include "base/list.h"
#include "model/class.h"
#include "os/sync.h"

// Invariants: top <= end, both 8-byte aligned; [top, end) is zeroed.
typedef struct {
    uint8_t *top, *end;
} Tlab;

// The stores that a thread has made during a concurrent marking; see gc/barrier.h. All zeros is a full log.
typedef struct {
    uint64_t *top, *end, *base;
    Ref value;          // from compiled code to its barrier stub
    uint32_t shortcuts; // times that it was filtered and kept
} StoreLog;

// One monitorenter that has not been undone.
typedef struct {
    Ref object;
    uint32_t is_nested; // an entry below this one holds the same object, so leaving doesn't release the lock
} LockEntry;

// The part of the handle stack that holds the local references of the running native code.
typedef struct LocalFrame {
    Ref *base;                // NULL at the bottom of an attached thread
    Ref *lowest_hole;         // no deleted slot lies below it
    uint32_t holes;           // deleted slots, to be used again
    bool owes_exception_test; // see jni/checks.h
    struct LocalFrame *outer; // what PushLocalFrame saved, on the C heap
} LocalFrame;

typedef enum { THREAD_RUNNING, THREAD_SAFE } ThreadState;

enum {
    MAX_ARGUMENT_SLOTS = 256,
    // Free bytes below stack_limit, for small leaf frames, deoptimisation and other libraries' signal handlers.
    JAVA_STACK_SLACK = 64 * 1024,
};

typedef enum {
    MONITOR_UNQUEUED,
    MONITOR_WAITING,  // in Object.wait, and not yet notified
    MONITOR_ENTERING, // queued for the lock
    MONITOR_WOKEN,    // taken off that queue, to try again
} MonitorState;

// A thread's place in the queues of runtime/monitor.c. It changes under the lock of the object's bucket.
typedef struct {
    Ref object;         // the monitor that it is blocked on or waits for, and so doesn't own; or null
    uint32_t state;     // a MonitorState
    bool has_followers; // when it was woken, others were queued for the same lock
    Thread *previous, *next;
} MonitorQueueing;

// How often a thread was held up in one way and, while that is being measured, for how long.
typedef struct {
    int64_t count, nanos;
    int64_t since; // when the current delay began, or 0
} Delays;

struct Thread {
    const struct JNINativeInterface_ *jni_functions; // first, so that a JNIEnv pointer is its Thread
    // A frame that would reach below this address must take the slow path. It is stack_floor, or UINTPTR_MAX
    // while the thread is asked to poll.
    uintptr_t stack_limit;
    Tlab tlab;
    LockEntry *lock_top, *lock_end; // lock_top is the first free entry
    LockEntry *lock_base;
    Ref object;         // the java.lang.Thread
    Ref current_object; // the same, or the virtual thread that it carries
    Ref scoped_value_cache;
    Ref exception; // pending, or null
    Value *top;    // the top frame (code/frame.h), or NULL; valid whenever C code other than the interpreter loop runs
    void *os_stack_pointer; // while compiled code runs: where C code carries on
    uint32_t state;         // a ThreadState
    uint32_t fences;        // made on becoming RUNNING since it last polled; see threads/fences.h
    uint32_t stop_count;    // the safepoints and handshakes that hold it
    bool has_stale_stack;   // see thread_refresh_stack
    uint32_t scanned_in;    // the concurrent cycle that last scanned its roots, or 0 if it has run since
    Thread *next, *previous;

    Ref *handle_top, *handle_base, *handle_end;
    LocalFrame locals;

    struct Mount *mount;     // the innermost running continuation, or NULL
    const Value *walk_limit; // where the frames of the virtual thread that it carries end, or NULL
    bool lock_is_owed;       // see runtime/virtual_monitor.h

    Value *stack_base;        // just above the Java stack's highest word
    uintptr_t stack_floor;    // JAVA_STACK_SLACK above its lowest
    uintptr_t os_stack_floor; // an up-call throws StackOverflowError if the OS stack has reached this

    bool is_internal;         // a VM thread such as the compiler's: it has no Java object and never runs Java
    uint32_t throw_depth;     // exceptions that the VM is constructing, one inside the other
    uint64_t allocated_bytes; // in retired buffers
    StoreLog store_log;
    Tlab copy_buffer; // for what the thread evacuates; not zeroed

    bool is_suspended;          // by Thread.suspend
    bool is_counted, is_daemon; // among the live Java threads
    int32_t os_id;              // 0 until it has begun to run
    Ref stop_exception;         // from Thread.stop, not yet thrown
    bool has_memory_fault;      // compiled code has skipped an access to a truncated file, and not yet thrown
    Event permit;               // LockSupport's
    uint8_t early_unparks;      // lately, of parks that found the permit there
    Event wakeup;               // ends a sleep or a wait in a monitor's queue; may be spurious
    MonitorQueueing queueing;
    LIST_OF(Ref) native_locks; // one for each JNI MonitorEnter that has not been undone
    Delays blocked, waited;
    uint8_t *memory; // the one mapping that holds its stacks and handles
    size_t memory_size;
    bool owns_signal_stack;
    bool must_deoptimize; // its top frame, when the slow path that it is in ends
    bool is_attached;     // the VM did not start its OS thread

    void *leaf_stack_pointer;            // compiled code's own, while a leaf function runs on the OS stack
    const Value *loop_locals;            // local 0 of the interpreted frame that compiled code is taking over
    Value arguments[MAX_ARGUMENT_SLOTS]; // between a compiled call and its callee's prologue
};

extern _Thread_local Thread *current_thread; // NULL on a thread that the VM doesn't know

// Registers the calling OS thread, which is RUNNING afterwards. NULL if there is no memory for its stack.
// `java_stack_bytes` is what -Xss means: 0 takes the default.
Thread *thread_attach(size_t java_stack_bytes);
// The same in two steps: `t` registers a SAFE thread whose object is `*object`, and a new OS thread then becomes it.
Thread *thread_create(Thread *t, size_t java_stack_bytes, const Ref *object);
void thread_adopt(Thread *created);
// The size of OS stack to give that thread.
size_t thread_os_stack_bytes(size_t java_stack_bytes);
// Whether C code that recurses, or calls Java, must throw StackOverflowError instead.
static ALWAYS_INLINE bool thread_os_stack_is_full(const Thread *t) {
    return (uintptr_t)__builtin_frame_address(0) < t->os_stack_floor;
}
// The memory stays a Thread for ever, and may be used for a later one: setting a stale thread's events is harmless.
void thread_detach(Thread *t);
// For a created thread that could not be started.
void thread_abandon(Thread *t, Thread *created);

// For the owner of a safepoint or of threads_lock: the first of all threads.
Thread *threads_first(void);

typedef void RefVisitor(Ref *slot, void *context);
// Visits the thread's object, exception, handles and lock stack, but not its frames. Slots may hold null.
void thread_visit_roots(Thread *thread, RefVisitor *visit, void *context);
// Its two halves. Other threads may read the shared slots while it is SAFE, but not its handles.
void thread_visit_shared_roots(Thread *thread, RefVisitor *visit, void *context);
void thread_visit_handles(Thread *thread, RefVisitor *visit, void *context);
