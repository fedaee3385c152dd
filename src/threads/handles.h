// handles.h: references that C code holds across a collection. A JNI reference is the address of such a slot.
#pragma once

#include "threads/thread.h"

// `slot` is never NULL; the reference in it may be null.
typedef struct {
    Ref *slot;
} Handle;

static inline Object *deref(Handle handle) { return ref_object(*handle.slot); }
static inline void handle_set(Handle handle, const Object *object) { *handle.slot = object_ref(object); }
// Holds null, and must not be set.
extern const Handle null_handle;

// Lives until the innermost scope ends. Never polls.
static inline Handle handle_new(Thread *t, const Object *object) {
    if (UNLIKELY(t->handle_top >= t->handle_end))
        memory_exhausted("a thread's local references");
    *t->handle_top = object_ref(object);
    return (Handle){t->handle_top++};
}
// A live class's mirror needs no new handle. Holding this one doesn't keep the class alive.
static inline Handle mirror_handle(const Class *cls) { return (Handle){&class_mirrors[cls->index]}; }

typedef struct {
    Thread *thread;
    Ref *top;
} HandleScope;
static inline void handle_scope_end(const HandleScope *scope) { scope->thread->handle_top = scope->top; }
#define HANDLE_SCOPE(t) \
    ON_SCOPE_EXIT(handle_scope_end) UNUSED HandleScope JOIN(scope_, __LINE__) = {(t), (t)->handle_top}

// Global handles last until they are freed. A weak one is cleared when its object dies, as a phantom reference is.
// Thread-safe, for RUNNING threads; they never poll.
typedef enum { GLOBAL_STRONG, GLOBAL_WEAK } GlobalKind;
Handle global_handle_new(GlobalKind kind, const Object *object);
void global_handle_free(Handle handle);
bool global_handle_is(const Ref *slot, GlobalKind kind);
// At a safepoint. Slots may hold null.
void global_handles_visit(GlobalKind kind, RefVisitor *visit, void *context);
