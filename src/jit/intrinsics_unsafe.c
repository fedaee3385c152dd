// intrinsics_unsafe.c: jdk.internal.misc.Unsafe. Arguments are the Unsafe, a base, an offset, and then any values.
// The compiler never moves a store and x86-64 keeps them in order, so a releasing store is a plain one.
#include "jit/intrinsics.h"

enum { PLAIN, ORDERED, SEQUENTIAL };

static BasicType stored_type(const Method *method) {
    Parameters parameters = parameters_of(symbol_text(method->descriptor));
    while (parameters_next(&parameters)) {
    }
    return parameters.type;
}

static Node *access_node(Builder *b, const Call *call, IrOp op, BasicType type, uint32_t input_count) {
    Node *base = call->arguments[1];
    Node *node = node_new(b->graph, op, op == IR_STORE ? VALUE_NONE : value_type_of(type), input_count);
    node->inputs[0] = base;
    node->inputs[1] = call->arguments[2];
    node->access = (Access){.type = (uint8_t)type};
    node->stamp = stamp_of_type(type == TYPE_BOOLEAN ? TYPE_INT : type, NULL);
    // Memory outside the heap overlaps no field, so any array's alias will do for it.
    Class *klass = base->op == IR_CONSTANT ? library.arrays[TYPE_BYTE] : stamp_at(b->emitter.block, base).klass;
    bool is_in_array = klass && class_is_array(klass) &&
                       (klass == library.arrays[TYPE_BYTE] || stamp_at(b->emitter.block, base).non_null);
    if (is_in_array && (type == TYPE_REFERENCE) == (klass->element_type == TYPE_REFERENCE))
        node->access.alias = alias_of_array(klass->element_type);
    return node;
}

static bool get(Builder *b, const Call *call, int order) {
    Node *load = access_node(b, call, IR_LOAD, call->result_type, 2);
    load->flags = order == PLAIN ? 0 : NODE_ORDERED;
    Node *value = emit(&b->emitter, load);
    if (call->result_type == TYPE_BOOLEAN) {
        Node *zero = constant_int(b->graph, 0);
        value = emit_select(&b->emitter, comparison(COND_EQUAL, value, zero), zero, constant_int(b->graph, 1));
    }
    return intrinsic_result(b, call, value);
}

static bool put(Builder *b, const Call *call, int order) {
    Node *store = access_node(b, call, IR_STORE, stored_type(call->method), 3);
    store->inputs[2] = call->arguments[3];
    emit(&b->emitter, store);
    if (order == SEQUENTIAL)
        build_fence(b, FENCE_FULL);
    return intrinsic_result(b, call, NULL);
}

static bool update(Builder *b, const Call *call, int op) {
    Node *node = access_node(b, call, (IrOp)op, call->result_type, 3);
    node->inputs[2] = call->arguments[3];
    return intrinsic_result(b, call, emit(&b->emitter, node));
}

static bool compare_and_set(Builder *b, const Call *call, UNUSED int variant) {
    Node *expected = call->arguments[3];
    Node *node = access_node(b, call, IR_COMPARE_EXCHANGE, stored_type(call->method), 4);
    node->inputs[2] = call->arguments[4];
    node->inputs[3] = expected;
    Node *found = emit(&b->emitter, node);
    if (call->result_type == TYPE_BOOLEAN)
        found = emit_select(&b->emitter, comparison(COND_EQUAL, found, expected), constant_int(b->graph, 1),
                            constant_int(b->graph, 0));
    return intrinsic_result(b, call, found);
}

static bool fence(Builder *b, const Call *call, int kind) {
    if (kind != FENCE_RELEASE)
        build_fence(b, (FenceKind)kind);
    return intrinsic_result(b, call, NULL);
}

static bool allocate_instance(Builder *b, const Call *call, UNUSED int variant) {
    Class *klass = intrinsic_constant_class(call->arguments[1]);
    TRY(klass && klass->kind == CLASS_INSTANCE && !(klass->flags & (ACC_ABSTRACT | ACC_INTERFACE)) &&
        klass != library.classes.Class && broker_is_initialized(klass));
    return intrinsic_result(b, call, build_new(b, klass));
}

#define UNSAFE "jdk/internal/misc/Unsafe"
#define AT "(Ljava/lang/Object;J"
#define ACCESSES(Type)                                                                       \
    {UNSAFE, "get" Type, AT, get, PLAIN}, {UNSAFE, "get" Type "Volatile", AT, get, ORDERED}, \
        {UNSAFE, "put" Type, AT, put, PLAIN}, {UNSAFE, "put" Type "Opaque", AT, put, PLAIN}, \
        {UNSAFE, "put" Type "Release", AT, put, PLAIN}, {                                    \
        UNSAFE, "put" Type "Volatile", AT, put, SEQUENTIAL                                   \
    }
#define UNALIGNED(Type, letter) \
    {UNSAFE, "get" Type "Unaligned", AT ")", get, PLAIN}, { UNSAFE, "put" Type "Unaligned", AT letter ")", put, PLAIN }
#define ATOMICS(Type)                                                  \
    {UNSAFE, "compareAndSet" Type, AT, compare_and_set, 0},            \
        {UNSAFE, "compareAndExchange" Type, AT, compare_and_set, 0}, { \
        UNSAFE, "getAndSet" Type, AT, update, IR_EXCHANGE              \
    }

const Intrinsic unsafe_intrinsics[] = {
    ACCESSES("Boolean"),
    ACCESSES("Byte"),
    ACCESSES("Short"),
    ACCESSES("Char"),
    ACCESSES("Int"),
    ACCESSES("Long"),
    ACCESSES("Float"),
    ACCESSES("Double"),
    ACCESSES("Reference"),
    UNALIGNED("Short", "S"),
    UNALIGNED("Char", "C"),
    UNALIGNED("Int", "I"),
    UNALIGNED("Long", "J"),
    ATOMICS("Int"),
    ATOMICS("Long"),
    ATOMICS("Reference"),
    {UNSAFE, "getAndAddInt", AT, update, IR_FETCH_ADD},
    {UNSAFE, "getAndAddLong", AT, update, IR_FETCH_ADD},
    {UNSAFE, "loadFence", "()", fence, FENCE_ACQUIRE},
    {UNSAFE, "storeFence", "()", fence, FENCE_RELEASE},
    {UNSAFE, "fullFence", "()", fence, FENCE_FULL},
    {"java/lang/Thread", "onSpinWait", "()", fence, FENCE_SPIN},
    {UNSAFE, "allocateInstance", "(", allocate_instance, 0},
    {0},
};
