// continuation.h: runs Java frames that can be lifted off the stack, kept in the heap and put back on any thread.
// A parked stack is a StackChunk with two plain arrays, so the collectors need to know nothing about it: a long[] of
// the frames' words, and an Object[] of their references and of whatever keeps their methods and code alive.
#pragma once

#include "code/frame.h"
#include "threads/handles.h"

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
} Mount;

// Runs `start(continuation, false)`, or what `chunk` holds, until that ends or yields. `yield` is the native method
// that continuation_yield implements. Afterwards `chunk` holds any parked frames.
MUST_CHECK bool continuation_run(Thread *t, Handle continuation, Handle chunk, Method *start, Method *yield,
                                 bool is_virtual_thread);
// t->top is the native method's frame, and the interpreter made the call. Unless it is pinned, the method returns to
// continuation_run, and returns to its real caller, with NOT_PINNED, when the continuation next runs.
MUST_CHECK bool continuation_yield(Thread *t, PinReason *reason);
// For yielding all that lies above and in `mount`. Never polls.
PinReason continuation_pin_reason(const Thread *t, const Mount *mount);

// A copy of the parked frames, for a MethodWalk; NULL if there are none. The caller frees it, and keeps the chunk
// alive.
Value *continuation_copy_frames(const Object *chunk);
