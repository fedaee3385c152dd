// intrinsics_threads.c: the current thread, the natives around a virtual thread's mounting, and downcalls.
#include "base/options.h"
#include "jit/intrinsics.h"
#include "model/library.h"
#include "runtime/foreign_stubs.h"

static Node *load_from_thread(Builder *b, Access access, uint32_t flags, Stamp stamp) {
    Node *thread = emit(&b->emitter, node_new(b->graph, IR_THREAD, VALUE_I64, 0));
    access.type = TYPE_REFERENCE;
    return emit_load(&b->emitter, thread, NULL, access, flags, stamp);
}

static void store_to_thread(Builder *b, size_t offset, BasicType type, Node *value) {
    Node *thread = emit(&b->emitter, node_new(b->graph, IR_THREAD, VALUE_I64, 0));
    emit_store(&b->emitter, thread, NULL, (Access){.offset = (int32_t)offset, .type = (uint8_t)type}, value);
}

static bool set_thread_member(Builder *b, const Call *call, int offset) {
    store_to_thread(b, (size_t)offset, TYPE_REFERENCE, call->arguments[call->count - 1]);
    return intrinsic_result(b, call, NULL);
}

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

static Node *as_word(Builder *b, Node *value) {
    if (value_is_float(value->type))
        value = emit_unary(&b->emitter, IR_BIT_CAST, value->type == VALUE_F32 ? VALUE_I32 : VALUE_I64, value);
    return value->type == VALUE_I32 ? emit_unary(&b->emitter, IR_CONVERT, VALUE_I64, value) : value;
}

// It saves the native method's frame, and the search for what that is bound to.
static bool link_to_native(Builder *b, const Call *call, UNUSED int variant) {
    TRY(options.jdk_version >= 21);
    Node *entry_point = call->arguments[call->count - 1];
    for (uint32_t i = 0; i + 1 < call->count; i++)
        store_to_thread(b, offsetof(Thread, arguments) + i * sizeof(Value),
                        call->arguments[i]->type == VALUE_REF ? TYPE_REFERENCE : TYPE_LONG,
                        as_word(b, call->arguments[i]));
    Node *result =
        RUNTIME_CALL(b, foreign_link_to_native, build_state_in_call(b), value_type_of(call->result_type), entry_point);
    if (!node_is(entry_point, IS_CONSTANT))
        emit(&b->emitter, NODE(b->graph, IR_KEEP_ALIVE, VALUE_NONE, entry_point));
    return intrinsic_result(b, call, call->result_type == TYPE_VOID ? NULL : result);
}

#define THREAD "java/lang/Thread"
#define VIRTUAL_THREAD "java/lang/VirtualThread"
const Intrinsic thread_intrinsics[] = {
    {THREAD, "currentThread", "()", current_thread_object, offsetof(Thread, current_object)},
    {THREAD, "currentCarrierThread", "()", thread_member, offsetof(Thread, object)},
    {THREAD, "scopedValueCache", "()", thread_member, offsetof(Thread, scoped_value_cache)},
    {THREAD, "setCurrentThread", "(", set_thread_member, offsetof(Thread, current_object)},
    {THREAD, "setScopedValueCache", "(", set_thread_member, offsetof(Thread, scoped_value_cache)},
    {"java/lang/invoke/MethodHandle", "linkToNative", "(", link_to_native, 0},
    {VIRTUAL_THREAD, "notifyJvmtiStart", "(", nothing, 0},
    {VIRTUAL_THREAD, "notifyJvmtiEnd", "(", nothing, 0},
    {VIRTUAL_THREAD, "notifyJvmtiMount", "(", nothing, 0},
    {VIRTUAL_THREAD, "notifyJvmtiUnmount", "(", nothing, 0},
    {VIRTUAL_THREAD, "notifyJvmtiHideFrames", "(", nothing, 0},
    {VIRTUAL_THREAD, "notifyJvmtiDisableSuspend", "(", nothing, 0},
    {0},
};
