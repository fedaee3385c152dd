// continuation.h: runs Java frames that can be lifted off the stack, kept in the heap and put back on any thread.
// A parked stack is a StackChunk with two plain arrays, so the collectors need to know nothing about it: a long[] of
// the frames' words, and an Object[] of their references and of whatever keeps their methods and code alive.
#pragma once

#include "code/frame.h"
#include "runtime/virtual_monitor.h"

// Why a continuation cannot yield, as the library numbers it.
typedef enum { NOT_PINNED = 0, PINNED_BY_REQUEST = 2, PINNED_BY_NATIVE_FRAME, PINNED_BY_MONITOR } PinReason;

// A continuation that is running. It lies on the C stack.
typedef struct Mount {
    struct Mount *outer;
    Handle continuation, chunk; // the chunk is null before the first yield
    Value *entry;               // the entry frame below which its frames lie
    LockEntry *lock_top;
    uint32_t native_lock_count, pin_count;
    bool must_thaw;
    bool takes_locks; // its part of the lock stack is parked with its frames, so monitors don't pin it
} Mount;

// The library's methods, set by jdk/. The second is the native method that continuation_yield implements.
extern Method *continuation_start_method, *continuation_yield_method;

// Runs the start method, or what `chunk` holds, until that ends or yields. Afterwards `chunk` holds any parked frames.
MUST_CHECK bool continuation_run(Thread *t, Handle continuation, Handle chunk, bool is_virtual_thread);
// t->top is the native method's frame, and the interpreter made the call. Unless it is pinned, the method returns to
// continuation_run, and returns to its real caller, with NOT_PINNED, when the continuation next runs.
MUST_CHECK bool continuation_yield(Thread *t, PinReason *reason);
// The same from any native method, for a thread that is not pinned. The waiter is resumed when the frames are back.
// False, with nothing thrown, if the heap is full.
bool continuation_suspend(Thread *t, VirtualWaiter *waiter);
// For yielding all that lies above and in `mount`. Never polls.
PinReason continuation_pin_reason(const Thread *t, const Mount *mount);

// The frames and monitors of one java.lang.Thread. A carrier's stack has two such parts.
typedef struct {
    MethodWalk walk;
    const LockEntry *lock_base, *lock_top;
} StackPart;

// For these two, `thread` is the caller or is stopped. The second is false unless a virtual thread's frames are there.
StackPart continuation_own_part(const Thread *thread);
bool continuation_carried_part(const Thread *thread, StackPart *part);

typedef struct {
    StackPart part;
    const VirtualWaiter *waiter; // or NULL
    Value *memory;
} ParkedCopy;

// False if no frames are parked. The caller frees `memory`, and keeps the chunk alive. The copy's references are
// good until the next poll.
bool continuation_copy(const Object *chunk, ParkedCopy *copy);
