// compiled_frame.h: what the frame walker and the collector need to know of compiled code.
// `frame` points at the return address that describes a compiled frame.
#pragma once

#include "threads/thread.h"

extern const void *compiled_return_stub;

Value *compiled_frame_caller(const Value *frame);
// The methods that a frame holds, from the innermost out. It is good for as long as the frame is there.
typedef struct {
    const CompiledCode *code;
    uint32_t record;
    Value *caller;
} ScopeCursor;
ScopeCursor compiled_frame_scopes(const Value *frame);
bool compiled_scope_next(ScopeCursor *scopes, Method **method, uint32_t *bci);
// A reference among a scope's locals, in a frame that is at a call. NULL if it is dead or was never allocated.
Object *compiled_frame_local_object(const Value *frame, uint32_t scope, uint32_t local);
// The scope's entries on the lock stack, a synchronized method's own included.
uint32_t compiled_frame_lock_count(const Value *frame, uint32_t scope);
// `is_top` frames may have registers saved in the thread or below the frame.
void compiled_frame_visit_roots(Thread *thread, Value *frame, bool is_top, RefVisitor *visit, void *context);
// The code's constants and the mirrors of the classes it names. See GcHost.visit_frame_metadata.
void compiled_frame_visit_metadata(const Value *frame, RefVisitor *visit, void *context);
// The lowest word in use when this frame is the thread's top one.
Value *compiled_frame_stack_end(const Thread *thread, Value *frame);

// The constants of all code. See GcHost.visit_metadata.
void code_cache_visit_constants(RefVisitor *visit, void *context);
// In a full collection's pause, while the dead classes (those with a null mirror) can still be read:
// frees all code that names one or has lost a constant. None of it is running.
void code_cache_unload(void);
