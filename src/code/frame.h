// frame.h: the frames of a Java stack, and walking them. docs/architecture.md shows the layout.
// A frame is named by a Value pointer to its lowest fixed word: a tag, or a return address into the code cache.
// Walk only the calling thread's stack, or a stopped thread's.
#pragma once

#include "code/compiled_frame.h"
#include "model/profile.h"
#include "threads/thread.h"

enum { FRAME_TAG_INTERPRETED = 1, FRAME_TAG_ENTRY = 2 };

// Local N is frame_locals(frame)[-N], and the operand at height N is frame_operands(frame)[-N].
// A long or double takes two slots, and its bits are in the second, at the lower address.
// The callee's first locals are the caller's arguments where they lay, so these are not counted in the caller's depth.
typedef struct {
    uint64_t tag;
    Method *method;
    const CodeUnit *pc;       // the instruction being executed; NULL for a native method, or before the first
    uint32_t caller_distance; // in words
    uint16_t depth;           // operand slots in use
    uint16_t lock_count; // monitors entered by monitorenter and not left; a synchronized method's own is not counted
} InterpretedFrame;

// Where C called Java. The arguments follow below it, as the callee's locals.
typedef struct {
    uint64_t tag;
    uint64_t caller_distance; // in words; 0 at the bottom of the stack
} EntryFrame;

// Where the interpreter called compiled code.
typedef struct {
    const void *return_address; // compiled_return_stub
    uint64_t caller_distance;   // in words
} LinkFrame;

enum { INTERPRETED_FRAME_WORDS = sizeof(InterpretedFrame) / sizeof(Value) };

static inline Value *frame_locals(const InterpretedFrame *frame) {
    return (Value *)frame + INTERPRETED_FRAME_WORDS + frame->method->max_locals - 1;
}
static inline Value *frame_operands(const InterpretedFrame *frame) { return (Value *)frame - 1; }
static inline uint32_t frame_bci(const InterpretedFrame *frame) {
    return frame->pc ? (uint32_t)(frame->pc - frame->method->code) : 0;
}

typedef enum { FRAME_INTERPRETED, FRAME_ENTRY, FRAME_LINK, FRAME_COMPILED } FrameKind;

FrameKind frame_kind(const Value *frame);
// NULL at the bottom of the stack.
Value *frame_caller(const Value *frame);
// The lowest word that the thread's frames use; a new frame goes below it.
Value *frame_stack_end(const Thread *thread);

void frame_visit_roots(Thread *thread, Value *frame, RefVisitor *visit, void *context);
void frames_visit_roots(Thread *thread, RefVisitor *visit, void *context);
void interpreted_frame_visit_roots(const InterpretedFrame *frame, RefVisitor *visit, void *context);
// See GcHost.visit_frame_metadata.
void frames_visit_metadata(Thread *thread, RefVisitor *visit, void *context);
// Drops the cached reference maps, before methods are freed.
void frames_forget_maps(void);

// Java methods from the top down, inlined and native ones too. Holds no objects, and stays valid across polls.
// for (MethodWalk walk = method_walk(thread); method_walk_next(&walk);) use(walk.method, walk.bci);
typedef struct {
    Method *method;
    uint32_t bci;
    Value *frame;   // the physical frame that holds the method
    uint32_t scope; // in a compiled frame, counting from the innermost method
    ScopeCursor scopes;
    bool started;
    const Value *limit; // the frame to stop at, or NULL
} MethodWalk;

static inline MethodWalk method_walk(const Thread *thread) {
    return (MethodWalk){.frame = thread->top, .limit = thread->walk_limit};
}
bool method_walk_next(MethodWalk *walk);
// The entries that the method's activation has on the lock stack.
uint32_t method_walk_lock_count(const MethodWalk *walk);
// A local that is live and holds a reference, in a method that is making a call.
Object *method_walk_local_object(const MethodWalk *walk, uint32_t local);
