#include "jit/emit.h"
#include "jit/broker.h"
#include "jit/fold.h"

// An entry of the value-numbering table: in the blocks that `block` dominates, what `key` computes or accesses is
// `value`.
struct KnownValue {
    KnownValue *next;
    Node *key, *value;
    Block *block;
    uint32_t hash, version;
};

void emitter_init(Emitter *e, Graph *graph, uint32_t expected_nodes) {
    uint32_t buckets = 64;
    while (buckets < expected_nodes / 2)
        buckets *= 2;
    *e = (Emitter){
        .graph = graph, .buckets = ARENA_ARRAY(graph->arena, KnownValue *, buckets), .bucket_mask = buckets - 1};
}

void emitter_resume(Emitter *e, Block *block) {
    e->block = block;
    e->reachable = true;
    e->owns_memory = false;
}

void emitter_enter(Emitter *e, Block *block, uint32_t forward_count) {
    emitter_resume(e, block);
    if (!forward_count) {
        block->memory = ARENA_NEW(e->graph->arena, MemoryState);
        return;
    }
    Block *dominator = block->predecessors.items[0];
    block->memory = dominator->memory;
    uint64_t differing = 0;
    for (uint32_t i = 1; i < forward_count; i++) {
        Block *predecessor = block->predecessors.items[i];
        dominator = block_common_dominator(dominator, predecessor);
        for (uint32_t alias = 0; predecessor->memory != block->memory && alias < ALIAS_COUNT; alias++)
            if (predecessor->memory->versions[alias] != block->memory->versions[alias])
                differing |= alias_bit(alias);
    }
    block_set_dominator(block, dominator);
    emitter_forget_memory(e, differing);
}

void emitter_abandon(Emitter *e) {
    Block *nowhere = block_new(e->graph);
    block_set_dominator(nowhere, e->block);
    nowhere->memory = e->block->memory;
    emitter_resume(e, nowhere);
    e->reachable = false;
}

void emitter_forget_memory(Emitter *e, uint64_t aliases) {
    if (!aliases)
        return;
    if (!e->owns_memory)
        e->block->memory = arena_copy(e->graph->arena, e->block->memory, sizeof(MemoryState));
    e->owns_memory = true;
    uint32_t *versions = e->block->memory->versions;
    uint32_t version = ++e->last_version;
    if (aliases == ALL_ALIASES) {
        for (uint32_t alias = 0; alias < ALIAS_COUNT; alias++)
            versions[alias] = version;
        return;
    }
    for (; aliases; aliases &= aliases - 1)
        versions[__builtin_ctzll(aliases)] = version;
}

static uint32_t hash_of(const Node *node, uint32_t version) {
    bool is_access = node_is(node, HAS_ADDRESS);
    uint32_t hash = is_access ? (uint32_t)node->access.offset + version * 977 : node->op;
    for (uint32_t i = 0; i < MIN(node->input_count, 2U); i++)
        hash = (hash ^ (node->inputs[i] ? node->inputs[i]->id : 0)) * 0x9e3779b1;
    return hash ^ hash >> 15;
}

// A load matches a store to the same place.
static bool same_key(const Node *a, const Node *b) {
    if (node_is(a, HAS_ADDRESS)) {
        return node_is(b, HAS_ADDRESS) && a->inputs[0] == b->inputs[0] && a->inputs[1] == b->inputs[1] &&
               a->access.offset == b->access.offset && a->access.scale == b->access.scale &&
               a->access.type == b->access.type && a->access.alias == b->access.alias;
    }
    TRY(a->op == b->op && a->type == b->type && a->bits == b->bits && a->test.condition == b->test.condition &&
        a->test.if_unordered == b->test.if_unordered);
    for (uint32_t i = 0; i < a->input_count; i++)
        TRY(a->inputs[i] == b->inputs[i]);
    return true;
}

static uint32_t version_of(const Emitter *e, const Node *node) {
    bool can_change = node_is(node, HAS_ADDRESS) && !(node->flags & NODE_IMMUTABLE);
    return can_change ? e->block->memory->versions[node->access.alias] : 0;
}

static KnownValue *find_known(const Emitter *e, const Node *node) {
    uint32_t version = version_of(e, node);
    uint32_t hash = hash_of(node, version);
    for (KnownValue *known = e->buckets[hash & e->bucket_mask]; known; known = known->next)
        if (known->hash == hash && known->version == version && same_key(known->key, node) &&
            block_dominates(known->block, e->block))
            return known;
    return NULL;
}

static void remember(Emitter *e, Node *key, Node *value) {
    uint32_t version = version_of(e, key);
    uint32_t hash = hash_of(key, version);
    KnownValue **bucket = &e->buckets[hash & e->bucket_mask];
    KnownValue *known = ARENA_NEW(e->graph->arena, KnownValue);
    *known = (KnownValue){*bucket, key, value, e->block, hash, version};
    *bucket = known;
}

static bool is_shareable(const Node *node) {
    if (node->op == IR_LOAD)
        return load_is_plain(node);
    return node_is(node, IS_PURE) || node->op == IR_INDEX_OF_CLASS || node->op == IR_DIV || node->op == IR_REM;
}

Node *emit(Emitter *e, Node *node) {
    Node *folded = fold(e, node);
    if (folded)
        return folded;
    bool shareable = is_shareable(node);
    KnownValue *known = shareable ? find_known(e, node) : NULL;
    if (known)
        return known->key->op == IR_STORE ? emit_narrow(e, node->access.type, known->value) : known->value;
    block_append(e->block, node);
    emitter_forget_memory(e, node_writes(node));
    if (shareable)
        remember(e, node, node);
    else if (node->op == IR_STORE && node->access.alias != ALIAS_UNKNOWN)
        remember(e, node, node->inputs[2]);
    return node;
}

Node *emit_unary(Emitter *e, IrOp op, ValueType type, Node *x) { return emit(e, NODE(e->graph, op, type, x)); }
Node *emit_binary(Emitter *e, IrOp op, Node *a, Node *b) { return emit(e, NODE(e->graph, op, a->type, a, b)); }

Node *emit_add_constant(Emitter *e, Node *x, int64_t addend) {
    return emit_binary(e, IR_ADD, x, constant_of(e->graph, x->type, addend));
}

Node *emit_narrow(Emitter *e, BasicType type, Node *x) {
    if (type == TYPE_BOOLEAN)
        return emit_binary(e, IR_AND, x, constant_int(e->graph, 1));
    if (type != TYPE_BYTE && type != TYPE_CHAR && type != TYPE_SHORT)
        return x;
    Node *node = NODE(e->graph, IR_NARROW, VALUE_I32, x);
    node->number = (int32_t)type;
    return emit(e, node);
}

Node *emit_select(Emitter *e, Comparison c, Node *if_true, Node *if_false) {
    Node *node = NODE(e->graph, IR_SELECT, if_true->type, c.a, c.b, if_true, if_false);
    node->test = c.test;
    return emit(e, node);
}

Node *emit_load(Emitter *e, Node *base, Node *index, Access access, uint8_t flags, Stamp stamp) {
    Node *node = NODE(e->graph, IR_LOAD, value_type_of(access.type), base, index);
    node->access = access;
    node->flags = flags;
    node->stamp = stamp;
    return emit(e, node);
}

void emit_store(Emitter *e, Node *base, Node *index, Access access, Node *value) {
    Node *node = NODE(e->graph, IR_STORE, VALUE_NONE, base, index, value);
    node->access = access;
    emit(e, node);
}

void emitter_note_content(Emitter *e, Node *base, Access access, Node *value) {
    Node *key = NODE(e->graph, IR_LOAD, value->type, base, NULL);
    key->access = access;
    key->flags = NODE_IMMUTABLE;
    remember(e, key, value);
}

Node *emit_array_length(Emitter *e, Node *array) {
    Access access = {.offset = ARRAY_LENGTH_OFFSET, .type = TYPE_INT, .alias = ALIAS_FIXED};
    access.holder = library.classes.Object; // every object is at least this long
    return emit_load(e, array, NULL, access, NODE_IMMUTABLE, stamp_of_range(0, INT32_MAX - 2));
}

Node *emit_class_index(Emitter *e, Node *object) { return emit_unary(e, IR_INDEX_OF_CLASS, VALUE_I32, object); }

Comparison emit_instance_test(Emitter *e, Node *object, Class *klass) {
    Node *index = emit_class_index(e, object);
    if (broker_is_final(klass))
        return comparison(COND_EQUAL, index, constant_class_index(e->graph, klass));
    return comparison(COND_SUBTYPE, emit_unary(e, IR_CLASS_AT, VALUE_I64, index), constant_class(e->graph, klass));
}

Answer emit_decide(Emitter *e, Comparison *c) {
    *c = fold_comparison(e, *c);
    return facts_decide(e->block, *c);
}

void emit_guard(Emitter *e, Comparison c, DeoptReason reason, FrameState *state) {
    Answer answer = emit_decide(e, &c);
    if (answer == ANSWER_NO)
        emit_deoptimize(e, reason, state);
    if (answer != ANSWER_UNKNOWN)
        return;
    Node *guard = NODE(e->graph, IR_GUARD, VALUE_NONE, c.a, c.b);
    guard->test = c.test;
    guard->reason = (uint8_t)reason;
    guard->state = state;
    block_append(e->block, guard);
    facts_assume(e->graph, e->block, c);
}

void emit_deoptimize(Emitter *e, DeoptReason reason, FrameState *state) {
    Node *node = node_new(e->graph, IR_DEOPTIMIZE, VALUE_NONE, 0);
    node->reason = (uint8_t)reason;
    node->state = state;
    block_append(e->block, node);
    emitter_abandon(e);
}
