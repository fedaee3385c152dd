// escape.c: escape analysis and scalar replacement.
// An allocation that is only loaded from, stored into, locked and named in frame states is left out. Its fields become
// SSA values, and each state that names it gets their values, so that deoptimisation can make the object after all. An
// object that was stored into a replaced one is free in the next round.
// Objects may meet at a phi, if their old names are dead from there on. The phi is then replaced as well, by a phi for
// each field.
#include "jit/broker.h"
#include "jit/graph.h"
#include "jit/memory.h"
#include "jit/passes.h"

enum { MAX_REPLACED_LENGTH = 16 };

// An allocation, or a phi of candidates. Those that meet at phis form a family, whose leader has the fields and the
// verdict.
typedef struct Candidate {
    Node *node;
    Class *klass;
    int32_t length;
    struct Candidate *leader; // NULL for itself
    bool escapes;
    LIST_OF(Access) fields; // those that are accessed
    uint32_t first_slot;    // of its fields, in an array of values
    uint32_t last_use;      // the id of a block; phis don't count
    const Node *merged_by;  // the phi that takes it
    const Node *listed_at;  // the last node whose state it was added to
} Candidate;

typedef struct {
    Node *phi;
    uint32_t slot;
    Node **objects; // if not NULL, the slot counts from the first of each input's object
} FieldPhi;

typedef struct {
    Graph *graph;
    uint32_t known_nodes;
    Candidate **by_id;
    LIST_OF(Candidate *) candidates;
    uint32_t slot_count;
    Node ***values_after; // by block id. A slot is NULL where its object doesn't exist
    Node **values;
    bool owns_values;
    LIST_OF(FieldPhi) phis;
    Node *user; // whose state is being rewritten
    LIST_OF(VirtualObject) listed;
} Escape;

static Candidate *family_of(Candidate *candidate) {
    while (candidate->leader)
        candidate = candidate->leader;
    return candidate;
}

static Candidate *candidate_of(const Escape *s, const Node *node) {
    Candidate *candidate = node && node->id < s->known_nodes ? s->by_id[node->id] : NULL;
    return candidate && !family_of(candidate)->escapes ? candidate : NULL;
}

static void add_candidate(Escape *s, Node *node, Class *klass, int32_t length) {
    Candidate *candidate = ARENA_NEW(s->graph->arena, Candidate);
    *candidate = (Candidate){.node = node, .klass = klass, .length = length};
    s->by_id[node->id] = candidate;
    LIST_PUSH_IN(s->graph->arena, s->candidates, candidate);
}

static void note_definition(Escape *s, Node *node) {
    const Node *first = node->input_count ? node->inputs[0] : NULL;
    if (node->op == IR_NEW && node->klass->reference_kind == REFERENCE_NONE)
        add_candidate(s, node, node->klass, 0);
    else if (node->op == IR_NEW_ARRAY && first->op == IR_CONSTANT && first->bits <= MAX_REPLACED_LENGTH)
        add_candidate(s, node, node->klass, (int32_t)first->bits);
    else if (node->op == IR_PHI && candidate_of(s, first))
        add_candidate(s, node, candidate_of(s, first)->klass, candidate_of(s, first)->length);
}

static void join_inputs(Escape *s, Candidate *merged) {
    const Node *phi = merged->node;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Candidate *input = s->by_id[phi->inputs[i]->id];
        Candidate *family = family_of(merged);
        if (!input || input->klass != merged->klass || input->length != merged->length ||
            (input->merged_by && input->merged_by != phi))
            family->escapes = true;
        if (!input)
            continue;
        input->merged_by = phi;
        if (family_of(input) != family) {
            family->escapes |= family_of(input)->escapes;
            family_of(input)->leader = family;
        }
    }
}

static uint32_t field_number(const Candidate *candidate, int32_t offset) {
    uint32_t number = 0;
    while (number < candidate->fields.count && candidate->fields.items[number].offset != offset)
        number++;
    return number;
}

static bool note_access(Escape *s, Candidate *candidate, const Node *node) {
    Access access = node->access;
    Class *klass = candidate->klass;
    TRY(!node->inputs[1] && access.alias >= ALIAS_FIRST_ARRAY);
    if (class_is_array(klass)) {
        uint32_t log2_size = type_log2_size(klass->element_type);
        TRY(type_log2_size(access.type) == log2_size && access.alias == alias_of_array(klass->element_type) &&
            (uint32_t)(access.offset - ARRAY_DATA_OFFSET) >> log2_size < (uint32_t)candidate->length);
    }
    if (field_number(candidate, access.offset) == candidate->fields.count)
        LIST_PUSH_IN(s->graph->arena, candidate->fields, access);
    return true;
}

static bool is_null_check(const Node *node) {
    return node->op == IR_GUARD && node->test.condition == COND_NOT_EQUAL && node->inputs[1]->op == IR_CONSTANT;
}

static bool is_harmless_use(Escape *s, Candidate *family, const Node *user, uint32_t input) {
    switch (user->op) {
    case IR_LOAD:
    case IR_STORE: return input == 0 && note_access(s, family, user);
    case IR_PHI: return s->by_id[user->id] != NULL;
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT:
    case IR_KEEP_ALIVE:
    case IR_INDEX_OF_CLASS: return true;
    default: return is_null_check(user);
    }
}

static void note_last_use(Node **place, void *context) {
    Escape *s = context;
    Candidate *candidate = candidate_of(s, *place);
    if (candidate)
        candidate->last_use = s->user->block->id;
}

static void find_last_uses(Escape *s) {
    FOR_EACH_BLOCK(block, s->graph->blocks) {
        for (s->user = block->first; s->user; s->user = s->user->next) {
            for (uint32_t i = 0; s->user->op != IR_PHI && i < s->user->input_count; i++)
                note_last_use(&s->user->inputs[i], s);
            if (s->user->state)
                state_visit_values(s->user->state, note_last_use, s);
        }
    }
}

// Whether nothing can reach the object by its old name once it has gone into the phi.
static bool ends_at_phi(const Candidate *candidate) {
    const Node *phi = candidate->merged_by;
    const Block *home = candidate->node->block;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        const Block *from = phi->block->predecessors.items[i];
        if (phi->inputs[i] != candidate->node)
            continue;
        TRY(!from->loop || loop_contains(from->loop, home));
        bool goes_back = from->id >= phi->block->id;
        TRY(goes_back || !block_dominates(home, phi->block) || candidate->last_use < phi->block->id);
    }
    return true;
}

static void check_merges(Escape *s) {
    bool has_last_uses = false;
    for (uint32_t i = 0; i < s->candidates.count; i++) {
        Candidate *candidate = s->candidates.items[i];
        if (!candidate->merged_by || family_of(candidate)->escapes)
            continue;
        if (!has_last_uses)
            find_last_uses(s);
        has_last_uses = true;
        family_of(candidate)->escapes = !ends_at_phi(candidate);
    }
}

// Says whether any candidate is left.
static bool analyse(Escape *s) {
    FOR_EACH_BLOCK(block, s->graph->blocks)
    for (Node *node = block->first; node; node = node->next)
        note_definition(s, node);
    TRY(s->candidates.count);
    for (uint32_t i = 0; i < s->candidates.count; i++)
        if (s->candidates.items[i]->node->op == IR_PHI)
            join_inputs(s, s->candidates.items[i]);
    FOR_EACH_BLOCK(block, s->graph->blocks) {
        for (Node *node = block->first; node; node = node->next) {
            for (uint32_t i = 0; i < node->input_count; i++) {
                Candidate *candidate = candidate_of(s, node->inputs[i]);
                if (candidate)
                    family_of(candidate)->escapes = !is_harmless_use(s, family_of(candidate), node, i);
            }
        }
    }
    check_merges(s);
    bool any = false;
    for (uint32_t i = 0; i < s->candidates.count; i++) {
        Candidate *candidate = s->candidates.items[i];
        if (family_of(candidate)->escapes)
            continue;
        candidate->fields = family_of(candidate)->fields;
        candidate->first_slot = s->slot_count;
        s->slot_count += candidate->fields.count;
        any = true;
    }
    return any;
}

static Node *add_phi(Escape *s, Block *block, ValueType type, uint32_t slot, Node **objects) {
    Node *phi = node_new(s->graph, IR_PHI, type, block->predecessors.count);
    block_prepend(block, phi);
    LIST_PUSH_IN(s->graph->arena, s->phis, ((FieldPhi){phi, slot, objects}));
    return phi;
}

static void set_slot(Escape *s, uint32_t slot, Node *value) {
    if (!s->owns_values)
        s->values = arena_copy(s->graph->arena, s->values, s->slot_count * sizeof(Node *));
    s->owns_values = true;
    s->values[slot] = value;
}

static void merge_slot(Escape *s, Block *block, uint32_t slot) {
    Node *first = s->values[slot];
    bool differs = block_is_loop_header(block);
    for (uint32_t i = 1; !block_is_loop_header(block) && i < block->predecessors.count; i++) {
        Node *other = s->values_after[block->predecessors.items[i]->id][slot];
        if (!other) {
            set_slot(s, slot, NULL);
            return;
        }
        differs |= other != first;
    }
    if (differs)
        set_slot(s, slot, add_phi(s, block, first->type, slot, NULL));
}

static void enter_block(Escape *s, Block *block) {
    s->values = block->id ? s->values_after[block->predecessors.items[0]->id]
                          : ARENA_ARRAY(s->graph->arena, Node *, s->slot_count + 1);
    s->owns_values = false;
    for (uint32_t slot = 0; block->predecessors.count > 1 && slot < s->slot_count; slot++)
        if (s->values[slot])
            merge_slot(s, block, slot);
}

static void list_if_replaced(Node **place, void *context) {
    Escape *s = context;
    Candidate *candidate = candidate_of(s, *place);
    if (!candidate || candidate->listed_at == s->user)
        return;
    candidate->listed_at = s->user;
    VirtualObject object = {candidate->node, candidate->length, 0,
                            ARENA_ARRAY(s->graph->arena, VirtualField, candidate->fields.count)};
    for (uint32_t i = 0; i < candidate->fields.count; i++) {
        Access access = candidate->fields.items[i];
        Node *value = s->values[candidate->first_slot + i];
        if (!node_is_constant(value, 0))
            object.fields[object.field_count++] = (VirtualField){(uint32_t)access.offset, access.type, value};
    }
    LIST_PUSH_IN(s->graph->arena, s->listed, object);
}

static void describe_objects(Escape *s, Node *node) {
    s->user = node;
    s->listed.count = 0;
    state_visit_values(node->state, list_if_replaced, s);
    if (!s->listed.count)
        return;
    for (uint32_t i = 0; i < node->state->object_count; i++)
        LIST_PUSH_IN(s->graph->arena, s->listed, node->state->objects[i]);
    node->state = arena_copy(s->graph->arena, node->state, sizeof(FrameState));
    node->state->object_count = s->listed.count;
    node->state->objects = arena_copy(s->graph->arena, s->listed.items, s->listed.count * sizeof(VirtualObject));
}

static void replace_definition(Escape *s, const Candidate *candidate) {
    Node *node = candidate->node;
    for (uint32_t i = 0; i < candidate->fields.count; i++) {
        ValueType type = value_type_of(candidate->fields.items[i].type);
        set_slot(s, candidate->first_slot + i,
                 node->op == IR_PHI ? add_phi(s, node->block, type, i, node->inputs) : constant_of(s->graph, type, 0));
    }
    node->klass = candidate->klass;
    node_remove(node);
    node->op = IR_VIRTUAL;
    node->input_count = 0;
    node->state = NULL;
}

static Node *stored_value(Escape *s, Node *store) {
    BasicType type = store->access.type;
    if (type != TYPE_BYTE && type != TYPE_CHAR && type != TYPE_SHORT)
        return store->inputs[2];
    Node *narrowed = NODE(s->graph, IR_NARROW, VALUE_I32, store->inputs[2]);
    narrowed->number = (int32_t)type;
    node_insert_before(store, narrowed);
    return narrowed;
}

static void replace_use(Escape *s, const Candidate *candidate, Node *node) {
    if (node->op == IR_LOAD)
        node->replacement = s->values[candidate->first_slot + field_number(candidate, node->access.offset)];
    else if (node->op == IR_INDEX_OF_CLASS)
        node->replacement = constant_class_index(s->graph, candidate->klass);
    else if (node->op == IR_STORE)
        set_slot(s, candidate->first_slot + field_number(candidate, node->access.offset), stored_value(s, node));
    node_remove(node);
}

bool escape_replace_objects(Graph *graph) {
    Escape s = {.graph = graph, .known_nodes = graph->node_count};
    s.by_id = ARENA_ARRAY(graph->arena, Candidate *, graph->node_count);
    TRY(analyse(&s));
    s.values_after = ARENA_ARRAY(graph->arena, Node **, graph->blocks.count);
    FOR_EACH_BLOCK(block, graph->blocks) {
        enter_block(&s, block);
        FOR_EACH_NODE(node, block) {
            if (candidate_of(&s, node))
                replace_definition(&s, candidate_of(&s, node));
            else if (node->input_count && candidate_of(&s, node->inputs[0]))
                replace_use(&s, candidate_of(&s, node->inputs[0]), node);
            else if (node->state)
                describe_objects(&s, node);
        }
        s.values_after[block->id] = s.values;
    }
    for (uint32_t i = 0; i < s.phis.count; i++) {
        FieldPhi field = s.phis.items[i];
        for (uint32_t j = 0; j < field.phi->input_count; j++) {
            uint32_t slot = field.slot + (field.objects ? candidate_of(&s, field.objects[j])->first_slot : 0);
            field.phi->inputs[j] = s.values_after[field.phi->block->predecessors.items[j]->id][slot];
        }
    }
    return true;
}
