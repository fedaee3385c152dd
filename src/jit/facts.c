#include "jit/facts.h"
#include "jit/broker.h"
#include "jit/graph.h"

// The ways in which two integers can compare, signed and unsigned. A relation is the set of those that remain possible.
// Between classes, "equal" stands for "is a subtype of".
enum {
    EQUAL = 1,
    LESS_BELOW = 2,
    LESS_ABOVE = 4,
    GREATER_BELOW = 8,
    GREATER_ABOVE = 16,
    LESS = LESS_BELOW | LESS_ABOVE,
    GREATER = GREATER_BELOW | GREATER_ABOVE,
    ANY_ORDER = EQUAL | LESS | GREATER,
};

struct Fact {
    Fact *next; // newest first, so the first stamp that holds is the sharpest
    Block *block;
    Node *other; // NULL if the fact is a stamp
    uint32_t relation;
    Stamp stamp;
};

static uint32_t relation_of(TestCondition condition) {
    static const uint8_t of_pair[] = {
        [COND_EQUAL / 2] = EQUAL,
        [COND_LESS / 2] = LESS,
        [COND_GREATER / 2] = GREATER,
        [COND_BELOW / 2] = LESS_BELOW | GREATER_BELOW,
        [COND_ABOVE / 2] = LESS_ABOVE | GREATER_ABOVE,
        [COND_SUBTYPE / 2] = EQUAL,
    };
    return of_pair[condition / 2] ^ (condition & 1 ? ANY_ORDER : 0);
}

static Answer answer_of(bool yes) { return yes ? ANSWER_YES : ANSWER_NO; }

Stamp stamp_of_type(BasicType type, Class *klass) {
    switch (type) {
    case TYPE_BOOLEAN: return stamp_of_range(0, 1);
    case TYPE_BYTE: return stamp_of_range(INT8_MIN, INT8_MAX);
    case TYPE_CHAR: return stamp_of_range(0, UINT16_MAX);
    case TYPE_SHORT: return stamp_of_range(INT16_MIN, INT16_MAX);
    case TYPE_REFERENCE: return (Stamp){.klass = klass, .exact = klass && broker_is_final(klass)};
    default: return stamp_of_range(INT32_MIN, INT32_MAX);
    }
}

Stamp stamp_at(const Block *block, const Node *node) {
    for (const Fact *fact = node->facts; fact; fact = fact->next)
        if (!fact->other && block_dominates(fact->block, block))
            return fact->stamp;
    return node->stamp;
}

Stamp stamp_of_phi(const Node *phi) {
    Stamp all = {.non_null = true, .exact = true, .low = INT32_MAX, .high = INT32_MIN};
    bool has_object = false;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_resolve(phi->inputs[i]);
        if (input == phi)
            continue;
        Stamp one = stamp_at(phi->block->predecessors.items[i], input);
        all.low = MIN(all.low, one.low);
        all.high = MAX(all.high, one.high);
        all.non_null &= one.non_null;
        if (phi->type != VALUE_REF || input->op == IR_CONSTANT)
            continue;
        all.exact &= one.exact && (!has_object || all.klass == one.klass);
        all.klass = has_object ? broker_common_class(all.klass, one.klass) : one.klass;
        has_object = true;
    }
    all.exact &= all.klass != NULL;
    return all;
}

static void add_fact(Graph *graph, Node *node, Fact fact) {
    if (node_is(node, IS_CONSTANT))
        return;
    fact.next = node->facts;
    node->facts = arena_copy(graph->arena, &fact, sizeof fact);
}

static uint32_t recorded_relation(const Block *block, const Node *a, const Node *b) {
    uint32_t relation = a == b ? EQUAL : ANY_ORDER;
    for (const Fact *fact = a->facts; fact; fact = fact->next)
        if (fact->other == b && block_dominates(fact->block, block))
            relation &= fact->relation;
    return relation;
}

static uint32_t relation_of_ranges(Stamp a, Stamp b) {
    uint32_t relation = a.low <= b.high && b.low <= a.high ? EQUAL : 0;
    if ((a.high >= 0 && b.high > MAX(a.low, 0)) || (b.low < 0 && a.low < MIN(b.high, -1)))
        relation |= LESS_BELOW;
    if ((b.high >= 0 && a.high > MAX(b.low, 0)) || (a.low < 0 && b.low < MIN(a.high, -1)))
        relation |= GREATER_ABOVE;
    if (a.low < 0 && b.high >= 0)
        relation |= LESS_ABOVE;
    if (a.high >= 0 && b.low < 0)
        relation |= GREATER_BELOW;
    return relation;
}

// Whether `index` is computed in a way that keeps it less than `length`: x - 1 for x <= length, x & (length - 1), and
// x % length.
static bool is_made_less(const Block *block, const Node *index, const Node *length) {
    if (index->op == IR_ADD) {
        return (index->flags & NODE_NO_OVERFLOW) && index->inputs[1]->stamp.high < 0 &&
               !(recorded_relation(block, index->inputs[0], length) & GREATER);
    }
    if (stamp_at(block, length).low <= 0)
        return false;
    if (index->op == IR_AND) {
        for (uint32_t i = 0; i < 2; i++) {
            const Node *mask = index->inputs[i];
            if (mask->op == IR_ADD && mask->inputs[0] == length && node_is_constant(mask->inputs[1], -1))
                return true;
        }
    }
    return index->op == IR_REM && index->inputs[1] == length;
}

static uint32_t relation_of_longs(int64_t a, int64_t b) {
    bool below = (uint64_t)a < (uint64_t)b;
    if (a == b)
        return EQUAL;
    return a < b ? (below ? LESS_BELOW : LESS_ABOVE) : (below ? GREATER_BELOW : GREATER_ABOVE);
}

static bool is_allocation(const Node *node) { return node->op == IR_NEW || node->op == IR_NEW_ARRAY; }
static bool has_own_identity(const Node *node) { return is_allocation(node) || node->op == IR_OBJECT; }

// For two different nodes.
static bool refs_differ(const Block *block, const Node *a, const Node *b) {
    Stamp of_a = stamp_at(block, a);
    if (b->op == IR_CONSTANT)
        return of_a.non_null;
    if (has_own_identity(a) && has_own_identity(b))
        return true;
    Stamp of_b = stamp_at(block, b);
    return of_b.non_null && of_b.exact && of_a.klass && !broker_is_subtype(of_b.klass, of_a.klass);
}

Answer facts_decide_instance(const Block *block, const Node *object, Class *klass) {
    Stamp stamp = stamp_at(block, object);
    if (broker_is_root(klass) || (stamp.klass && broker_is_subtype(stamp.klass, klass)))
        return ANSWER_YES;
    return stamp.klass && (stamp.exact || broker_are_disjoint(stamp.klass, klass)) ? ANSWER_NO : ANSWER_UNKNOWN;
}

// The object whose Class pointer `node` is, or NULL.
static Node *object_of_class(const Node *node) {
    return node->op == IR_CLASS_AT && node->inputs[0]->op == IR_INDEX_OF_CLASS ? node->inputs[0]->inputs[0] : NULL;
}

static Answer decide_subtype(const Block *block, const Node *a, const Node *b) {
    if (b->op != IR_CLASS)
        return ANSWER_UNKNOWN;
    if (a->op == IR_CLASS)
        return answer_of(broker_is_subtype(a->klass, b->klass));
    Node *object = object_of_class(a);
    return object ? facts_decide_instance(block, object, b->klass) : ANSWER_UNKNOWN;
}

static Answer decide_class_index(const Block *block, const Node *a, const Node *b) {
    if (a->op == IR_CLASS_INDEX)
        return answer_of(a == b);
    if (a->op != IR_INDEX_OF_CLASS)
        return ANSWER_UNKNOWN;
    Stamp stamp = stamp_at(block, a->inputs[0]);
    if (stamp.exact)
        return answer_of(stamp.klass == b->klass);
    return stamp.klass && !broker_is_subtype(b->klass, stamp.klass) ? ANSWER_NO : ANSWER_UNKNOWN;
}

static uint32_t known_relation(const Block *block, Comparison c) {
    static const uint8_t of_answer[] = {
        [ANSWER_UNKNOWN] = ANY_ORDER, [ANSWER_NO] = LESS | GREATER, [ANSWER_YES] = EQUAL};
    uint32_t relation = recorded_relation(block, c.a, c.b);
    if (c.test.condition >= COND_SUBTYPE)
        return relation & of_answer[decide_subtype(block, c.a, c.b)];
    if (c.b->op == IR_CLASS_INDEX)
        return relation & of_answer[decide_class_index(block, c.a, c.b)];
    if (c.a->type == VALUE_REF)
        return c.a != c.b && refs_differ(block, c.a, c.b) ? LESS | GREATER : relation;
    if (c.a->type == VALUE_I64)
        return c.a->op == IR_CONSTANT && c.b->op == IR_CONSTANT ? relation_of_longs(c.a->bits, c.b->bits) : relation;
    if (is_made_less(block, c.a, c.b))
        relation &= LESS;
    return relation & relation_of_ranges(stamp_at(block, c.a), stamp_at(block, c.b));
}

static Answer decide_reals(Comparison c) {
    if (c.a->op != IR_CONSTANT || c.b->op != IR_CONSTANT)
        return ANSWER_UNKNOWN;
    double a = constant_real_value(c.a);
    double b = constant_real_value(c.b);
    if (__builtin_isunordered(a, b))
        return answer_of(c.test.if_unordered);
    return answer_of(relation_of(c.test.condition) & (a < b ? LESS : a > b ? GREATER : EQUAL));
}

Answer facts_decide(const Block *block, Comparison c) {
    if (value_is_float(c.a->type))
        return decide_reals(c);
    uint32_t possible = known_relation(block, c);
    uint32_t wanted = relation_of(c.test.condition);
    if (!(possible & ~wanted))
        return ANSWER_YES;
    return possible & wanted ? ANSWER_UNKNOWN : ANSWER_NO;
}

void facts_assume_class(Graph *graph, Block *block, Node *object, Class *klass, bool exact) {
    Stamp stamp = stamp_at(block, object);
    bool sharper = exact || !stamp.klass || broker_is_subtype(klass, stamp.klass) ||
                   (broker_is_interface(stamp.klass) && !broker_is_subtype(stamp.klass, klass));
    if (stamp.exact || !sharper)
        return;
    stamp.klass = klass;
    stamp.exact = exact || broker_is_final(klass);
    add_fact(graph, object, (Fact){.block = block, .stamp = stamp});
}

static void assume_range(Graph *graph, Block *block, Node *node, TestCondition condition, Stamp other) {
    Stamp stamp = stamp_at(block, node);
    int64_t low = stamp.low;
    int64_t high = stamp.high;
    uint32_t relation = relation_of(condition) & relation_of_ranges(stamp, other);
    int64_t gap = relation & EQUAL ? 0 : 1;
    if (!(relation & GREATER))
        high = MIN(high, other.high - gap);
    if (!(relation & LESS))
        low = MAX(low, other.low + gap);
    if (other.low >= 0 && !(relation & LESS_ABOVE))
        low = MAX(low, 0);
    if (gap && other.low == other.high) {
        low += low == other.low;
        high -= high == other.low;
    }
    if (low <= high && (low != stamp.low || high != stamp.high))
        add_fact(graph, node, (Fact){.block = block, .stamp = stamp_of_range((int32_t)low, (int32_t)high)});
}

// What `a` gains from the comparison.
static void assume_of_first(Graph *graph, Block *block, Comparison c) {
    TestCondition condition = c.test.condition;
    if (c.a->type == VALUE_REF && c.b->op == IR_CONSTANT && condition == COND_NOT_EQUAL) {
        Stamp stamp = stamp_at(block, c.a);
        stamp.non_null = true;
        add_fact(graph, c.a, (Fact){.block = block, .stamp = stamp});
        return;
    }
    add_fact(graph, c.a, (Fact){.block = block, .other = c.b, .relation = relation_of(condition)});
    if (condition == COND_SUBTYPE && c.b->op == IR_CLASS && object_of_class(c.a))
        facts_assume_class(graph, block, object_of_class(c.a), c.b->klass, false);
    else if (condition == COND_EQUAL && c.b->op == IR_CLASS_INDEX && c.a->op == IR_INDEX_OF_CLASS)
        facts_assume_class(graph, block, c.a->inputs[0], c.b->klass, true);
    else if (condition == COND_EQUAL && c.b->op == IR_OBJECT)
        add_fact(graph, c.a, (Fact){.block = block, .stamp = c.b->stamp});
    else if (c.a->type == VALUE_I32)
        assume_range(graph, block, c.a, condition, stamp_at(block, c.b));
}

void facts_assume(Graph *graph, Block *block, Comparison c) {
    if (value_is_float(c.a->type))
        return;
    assume_of_first(graph, block, c);
    if (c.test.condition < COND_SUBTYPE && !node_is(c.b, IS_CONSTANT))
        assume_of_first(graph, block, (Comparison){test_swapped(c.test), c.b, c.a});
}
