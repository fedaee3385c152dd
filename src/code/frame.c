#include "code/frame.h"

#include "code/compiled_frame.h"

FrameKind frame_kind(const Value *frame) {
    if (frame->bits == FRAME_TAG_INTERPRETED)
        return FRAME_INTERPRETED;
    if (frame->bits == FRAME_TAG_ENTRY)
        return FRAME_ENTRY;
    return frame->bits == (uintptr_t)compiled_return_stub ? FRAME_LINK : FRAME_COMPILED;
}

Value *frame_caller(const Value *frame) {
    uint64_t distance = 0;
    switch (frame_kind(frame)) {
    case FRAME_INTERPRETED: distance = ((const InterpretedFrame *)frame)->caller_distance; break;
    case FRAME_ENTRY: distance = ((const EntryFrame *)frame)->caller_distance; break;
    case FRAME_LINK: distance = ((const LinkFrame *)frame)->caller_distance; break;
    case FRAME_COMPILED: return compiled_frame_caller(frame);
    }
    return distance ? (Value *)frame + distance : NULL;
}

Value *frame_stack_end(const Thread *thread) {
    Value *top = thread->top;
    if (!top)
        return thread->stack_base;
    switch (frame_kind(top)) {
    case FRAME_INTERPRETED: return top - ((InterpretedFrame *)top)->depth;
    case FRAME_COMPILED: return compiled_frame_stack_end(thread, top);
    default: return top;
    }
}

bool method_walk_next(MethodWalk *walk) {
    if (walk->started)
        walk->scope++;
    walk->started = true;
    for (; walk->frame && walk->frame != walk->limit; walk->scope = 0) {
        FrameKind kind = frame_kind(walk->frame);
        if (kind == FRAME_INTERPRETED && walk->scope == 0) {
            const InterpretedFrame *frame = (InterpretedFrame *)walk->frame;
            walk->method = frame->method;
            walk->bci = frame_bci(frame);
            return true;
        }
        if (kind == FRAME_COMPILED && walk->scope == 0)
            walk->scopes = compiled_frame_scopes(walk->frame);
        if (kind == FRAME_COMPILED && compiled_scope_next(&walk->scopes, &walk->method, &walk->bci))
            return true;
        walk->frame = kind == FRAME_COMPILED ? walk->scopes.caller : frame_caller(walk->frame);
    }
    return false;
}

uint32_t method_walk_lock_count(const MethodWalk *walk) {
    if (frame_kind(walk->frame) == FRAME_COMPILED)
        return compiled_frame_lock_count(walk->frame, walk->scope);
    return ((const InterpretedFrame *)walk->frame)->lock_count + !!(walk->method->flags & ACC_SYNCHRONIZED);
}

Object *method_walk_local_object(const MethodWalk *walk, uint32_t local) {
    if (frame_kind(walk->frame) == FRAME_COMPILED)
        return compiled_frame_local_object(walk->frame, walk->scope, local);
    return value_object(frame_locals((InterpretedFrame *)walk->frame)[-(int32_t)local]);
}
