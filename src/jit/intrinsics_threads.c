// intrinsics_threads.c: the current thread, and the natives around a virtual thread's mounting.
#include "jit/intrinsics.h"
#include "model/library.h"

static Node *load_from_thread(Builder *b, Access access, uint32_t flags, Stamp stamp) {
    Node *thread = emit(&b->emitter, node_new(b->graph, IR_THREAD, VALUE_I64, 0));
    access.type = TYPE_REFERENCE;
    return emit_load(&b->emitter, thread, NULL, access, flags, stamp);
}

// Only calls change these, so the load is good until the next call.
static bool thread_member(Builder *b, const Call *call, int offset) {
    Stamp stamp = {0};
    if (offset != offsetof(Thread, scoped_value_cache))
        stamp = (Stamp){.klass = library.classes.Thread, .non_null = true};
    return intrinsic_result(b, call, load_from_thread(b, (Access){.offset = offset}, 0, stamp));
}

// Outside the methods that mount a virtual thread it cannot change, even if the frame moves to another carrier.
static bool current_thread_object(Builder *b, const Call *call, int offset) {
    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        if (scope->method->annotations & ANNOTATION_CHANGES_CURRENT_THREAD)
            return thread_member(b, call, offset);
    Stamp stamp = {.klass = library.classes.Thread, .non_null = true};
    return intrinsic_result(
        b, call, load_from_thread(b, (Access){.offset = offset, .alias = ALIAS_FIXED}, NODE_IMMUTABLE, stamp));
}

static bool nothing(Builder *b, const Call *call, UNUSED int variant) { return intrinsic_result(b, call, NULL); }

#define THREAD "java/lang/Thread"
#define VIRTUAL_THREAD "java/lang/VirtualThread"
const Intrinsic thread_intrinsics[] = {
    {THREAD, "currentThread", "()", current_thread_object, offsetof(Thread, current_object)},
    {THREAD, "currentCarrierThread", "()", thread_member, offsetof(Thread, object)},
    {THREAD, "scopedValueCache", "()", thread_member, offsetof(Thread, scoped_value_cache)},
    {VIRTUAL_THREAD, "notifyJvmtiStart", "(", nothing, 0},
    {VIRTUAL_THREAD, "notifyJvmtiEnd", "(", nothing, 0},
    {VIRTUAL_THREAD, "notifyJvmtiMount", "(", nothing, 0},
    {VIRTUAL_THREAD, "notifyJvmtiUnmount", "(", nothing, 0},
    {VIRTUAL_THREAD, "notifyJvmtiHideFrames", "(", nothing, 0},
    {VIRTUAL_THREAD, "notifyJvmtiDisableSuspend", "(", nothing, 0},
    {0},
};
