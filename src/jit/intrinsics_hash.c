// intrinsics_hash.c: the identity hash. On a hot path, one that the object holds is read without a call.
#include "jit/helpers.h"
#include "jit/intrinsics.h"

// For each entry to the code.
static const float MIN_FREQUENCY_IN_LINE = 0.5F;

static Node *load_int(Builder *b, Node *object, Node *offset) {
    return emit_load(&b->emitter, object, offset, (Access){.type = TYPE_INT}, 0, stamp_of_type(TYPE_INT, NULL));
}

// Goes on where the value is not 0.
static void require_bits(Builder *b, Node *value, Outcome **others) {
    Fork fork = build_fork(b, comparison(COND_NOT_EQUAL, value, constant_int(b->graph, 0)), 0.97F);
    build_enter(b, fork.no);
    build_outcome(b, others, NULL);
    build_enter(b, fork.yes);
}

// Leaves the emitter where the hash was not found.
static void read_stored_hash(Builder *b, const Call *call, Node *object) {
    Emitter *e = &b->emitter;
    Outcome *others = NULL;
    require_bits(b, emit_binary(e, IR_AND, load_int(b, object, NULL), constant_int(b->graph, HEADER_HASH_STORED)),
                 &others);
    Node *klass = emit_unary(e, IR_CLASS_AT, VALUE_I64, emit_class_index(e, object));
    Node *offset = build_fixed_load(b, klass, offsetof(Class, hash_offset), TYPE_CHAR);
    require_bits(b, offset, &others);
    intrinsic_result(b, call, load_int(b, object, offset));
    build_merge(b, others, VALUE_NONE);
}

bool intrinsic_identity_hash(Builder *b, const Call *call, UNUSED int variant) {
    Node *object = call->arguments[0];
    const Block *block = b->emitter.block;
    if (block->frequency >= MIN_FREQUENCY_IN_LINE && stamp_at(block, object).non_null && object->op != IR_NEW)
        read_stored_hash(b, call, object);
    return intrinsic_result(b, call, LEAF_CALL(b, helper_identity_hash, 0, VALUE_I32, object));
}
