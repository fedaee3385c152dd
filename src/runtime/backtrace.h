// backtrace.h: records of a thread's frames, for throwables and for other threads to read.
// A record names methods by address, so it also keeps alive every class of theirs that could be unloaded.
#pragma once

#include "code/frame.h"
#include "threads/handles.h"

typedef struct {
    MetaPointer method;
    uint16_t bci;
    bool is_below_hidden; // only in a throwable's first frame: a hidden one was above it
} TraceFrame;

static inline Method *trace_frame_method(TraceFrame frame) { return meta_address(frame.method); }
// Stack traces leave these out.
static inline bool method_is_hidden(const Method *method) {
    return method->annotations & ANNOTATION_HIDDEN || method->holder->is_hidden;
}

// Records the thread's frames in the throwable, leaving out fillInStackTrace, its own constructors and hidden frames.
// Runs no Java code. False if the heap is full, with OutOfMemoryError pending.
MUST_CHECK bool backtrace_fill(Thread *t, Handle throwable);
// The same in two steps, for a full heap: the first allocates room for the top frames, and the second never polls.
MUST_CHECK bool backtrace_reserve(Thread *t, Handle throwable);
void backtrace_fill_reserved(const Thread *t, Object *throwable);
// A frame of a throwable or of its record, counting from the top. False if there are no more. Never polls.
bool backtrace_frame(const Object *source, int32_t number, TraceFrame *frame);
// The first recorded frame. False if there is none, or if a hidden one was above it. Never polls.
bool backtrace_top(const Object *throwable, Method **method, uint32_t *bci);

// Any thread's frames, hidden ones too, kept outside the heap. All zeros is an empty capture.
typedef struct {
    LIST_OF(TraceFrame) frames; // from the top
    LIST_OF(Handle) mirrors;
} StackCapture;

// The walk is of the caller's frames, or of frames that stand still. Neither polls.
void stack_capture(StackCapture *capture, MethodWalk walk, uint32_t max_depth);
void stack_capture_free(StackCapture *capture);
