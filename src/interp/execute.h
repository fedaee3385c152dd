// execute.h: the interpreter's loop.
#pragma once

#include "interp/operations.h"
#include "runtime/compiled.h"

// Runs the interpreted frame at t->top from its pc, and the interpreted methods that it calls and returns to,
// until it needs something else done. The arguments of a TRANSFER_CALL lie just below the top frame's operands.
Transfer execute(Thread *t);

// Ends the interpreted frame at t->top, and leaves its monitors. It throws if they were not balanced.
Transfer leave_frame(Thread *t, Value result);

// Where a callee's frame goes, given its first argument.
static inline InterpretedFrame *frame_for_call(const Method *method, Value *arguments) {
    return (InterpretedFrame *)(arguments + 1 - method->max_locals) - 1;
}

static inline uintptr_t frame_lowest_address(const InterpretedFrame *frame, const Method *method) {
    return (uintptr_t)frame - (size_t)method->max_stack * sizeof(Value);
}

static inline void frame_begin(InterpretedFrame *frame, Method *method, const Value *caller) {
    frame->tag = FRAME_TAG_INTERPRETED;
    frame->method = method;
    frame->caller_distance = (uint32_t)(caller - (Value *)frame);
    frame->lock_count = 0;
}
