// intrinsics_hash.c: the identity hash. In a loop, one that has been asked for before is found without a call.
#include "gc/identity.h"
#include "gc/regions.h"
#include "jit/helpers.h"
#include "jit/intrinsics.h"

// For each entry to the code.
static const float MIN_FREQUENCY_IN_LINE = 2;

static Node *load_int(Builder *b, Node *base, Node *index, int32_t offset) {
    return emit_load(&b->emitter, base, index, (Access){.offset = offset, .type = TYPE_INT}, 0,
                     stamp_of_type(TYPE_INT, NULL));
}

static Node *with_constant(Builder *b, IrOp op, Node *x, uint64_t bits) {
    bool is_count = op == IR_SHL || op == IR_USHR;
    return emit_binary(&b->emitter, op, x, constant_of(b->graph, is_count ? VALUE_I32 : x->type, (int64_t)bits));
}

// As identity_address_hash, but it may be 0.
static Node *address_hash(Builder *b, Node *object) {
    Emitter *e = &b->emitter;
    Node *address = emit_unary(e, IR_ADDRESS_OF, VALUE_I64, object);
    Node *row = with_constant(b, IR_MUL, with_constant(b, IR_USHR, address, REGION_SHIFT), sizeof(Region));
    Node *salt = emit_unary(e, IR_CONVERT, VALUE_I64,
                            load_int(b, intrinsic_global(b, regions.table), row, offsetof(Region, salt)));
    Node *bits =
        emit_binary(e, IR_OR, with_constant(b, IR_SHL, salt, 32), with_constant(b, IR_USHR, address, REF_SHIFT));
    bits = with_constant(b, IR_MUL, bits, IDENTITY_FIRST_FACTOR);
    bits = emit_binary(e, IR_XOR, bits, with_constant(b, IR_USHR, bits, 32));
    bits = with_constant(b, IR_MUL, bits, IDENTITY_SECOND_FACTOR);
    return emit_unary(e, IR_CONVERT, VALUE_I32, with_constant(b, IR_USHR, bits, 33));
}

static Fork fork_on_bits(Builder *b, Node *value, float probability) {
    return build_fork(b, comparison(COND_NOT_EQUAL, value, constant_int(b->graph, 0)), probability);
}

// Goes on where the value is not 0.
static void require_bits(Builder *b, Node *value, Outcome **others) {
    Fork fork = fork_on_bits(b, value, 0.98F);
    build_enter(b, fork.no);
    build_outcome(b, others, NULL);
    build_enter(b, fork.yes);
}

// Leaves the emitter where the hash was not found.
static void find_known_hash(Builder *b, const Call *call, Node *object) {
    Emitter *e = &b->emitter;
    Outcome *others = NULL;
    Node *header = load_int(b, object, NULL, 0);
    Fork stored = fork_on_bits(b, with_constant(b, IR_AND, header, HEADER_HASH_STORED), 0.5F);
    build_enter(b, stored.yes);
    Node *klass = emit_unary(e, IR_CLASS_AT, VALUE_I64, emit_class_index(e, object));
    Node *offset = build_fixed_load(b, klass, offsetof(Class, hash_offset), TYPE_CHAR);
    require_bits(b, offset, &others);
    intrinsic_result(b, call, load_int(b, object, offset, 0));

    build_enter(b, stored.no);
    require_bits(b, with_constant(b, IR_AND, header, HEADER_HASHED), &others);
    Node *hash = address_hash(b, object);
    require_bits(b, hash, &others);
    intrinsic_result(b, call, hash);
    build_merge(b, others, VALUE_NONE);
}

bool intrinsic_identity_hash(Builder *b, const Call *call, UNUSED int variant) {
    Node *object = call->arguments[0];
    const Block *block = b->emitter.block;
    if (block->frequency >= MIN_FREQUENCY_IN_LINE && stamp_at(block, object).non_null && object->op != IR_NEW)
        find_known_hash(b, call, object);
    return intrinsic_result(b, call, LEAF_CALL(b, helper_identity_hash, 0, VALUE_I32, object));
}
