// escape.c: escape analysis and scalar replacement.
// An allocation that is only loaded from, stored into, locked and named in frame states is left out. Its fields become
// SSA values, and each state that names it gets their values, so that deoptimisation can make the object after all. An
// object that was stored into a replaced one is free in the next round.
#include "jit/broker.h"
#include "jit/graph.h"
#include "jit/memory.h"
#include "jit/passes.h"

enum { MAX_REPLACED_LENGTH = 16 };

typedef struct {
    Node *allocation;
    int32_t length;
    bool escapes;
    LIST_OF(Access) fields; // those that are accessed
    uint32_t first_slot;    // of its fields, in an array of values
    const Node *listed_at;  // the last node whose state it was added to
} Candidate;

typedef struct {
    Node *phi;
    uint32_t slot;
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

static Candidate *candidate_of(const Escape *s, const Node *node) {
    Candidate *candidate = node && node->id < s->known_nodes ? s->by_id[node->id] : NULL;
    return candidate && !candidate->escapes ? candidate : NULL;
}

static void note_allocation(Escape *s, Node *node) {
    Node *length = node->op == IR_NEW_ARRAY ? node->inputs[0] : NULL;
    if (length ? length->op != IR_CONSTANT || length->bits > MAX_REPLACED_LENGTH
               : node->klass->reference_kind != REFERENCE_NONE)
        return;
    Candidate *candidate = ARENA_NEW(s->graph->arena, Candidate);
    *candidate = (Candidate){.allocation = node, .length = length ? (int32_t)length->bits : 0};
    s->by_id[node->id] = candidate;
    LIST_PUSH_IN(s->graph->arena, s->candidates, candidate);
}

static uint32_t field_number(const Candidate *candidate, int32_t offset) {
    uint32_t number = 0;
    while (number < candidate->fields.count && candidate->fields.items[number].offset != offset)
        number++;
    return number;
}

static bool note_access(Escape *s, Candidate *candidate, const Node *node) {
    Access access = node->access;
    Class *klass = candidate->allocation->klass;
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

static bool is_harmless_use(Escape *s, Candidate *candidate, const Node *user, uint32_t input) {
    if (user->op == IR_LOAD || user->op == IR_STORE)
        return input == 0 && note_access(s, candidate, user);
    return user->op == IR_MONITOR_ENTER || user->op == IR_MONITOR_EXIT || user->op == IR_KEEP_ALIVE;
}

// Says whether any candidate is left.
static bool analyse(Escape *s) {
    FOR_EACH_BLOCK(block, s->graph->blocks)
    for (Node *node = block->first; node; node = node->next)
        if (node->op == IR_NEW || node->op == IR_NEW_ARRAY)
            note_allocation(s, node);
    TRY(s->candidates.count);
    FOR_EACH_BLOCK(block, s->graph->blocks) {
        for (Node *node = block->first; node; node = node->next) {
            for (uint32_t i = 0; i < node->input_count; i++) {
                Candidate *candidate = candidate_of(s, node->inputs[i]);
                if (candidate)
                    candidate->escapes = !is_harmless_use(s, candidate, node, i);
            }
        }
    }
    bool any = false;
    for (uint32_t i = 0; i < s->candidates.count; i++) {
        Candidate *candidate = s->candidates.items[i];
        candidate->first_slot = s->slot_count;
        s->slot_count += candidate->escapes ? 0 : candidate->fields.count;
        any |= !candidate->escapes;
    }
    return any;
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
    if (!differs)
        return;
    Node *phi = node_new(s->graph, IR_PHI, first->type, block->predecessors.count);
    block_prepend(block, phi);
    LIST_PUSH_IN(s->graph->arena, s->phis, ((FieldPhi){phi, slot}));
    set_slot(s, slot, phi);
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
    VirtualObject object = {candidate->allocation, candidate->length, 0,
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

static void replace_allocation(Escape *s, const Candidate *candidate) {
    for (uint32_t i = 0; i < candidate->fields.count; i++)
        set_slot(s, candidate->first_slot + i,
                 constant_of(s->graph, value_type_of(candidate->fields.items[i].type), 0));
    Node *node = candidate->allocation;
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
                replace_allocation(&s, candidate_of(&s, node));
            else if (node->input_count && candidate_of(&s, node->inputs[0]))
                replace_use(&s, candidate_of(&s, node->inputs[0]), node);
            else if (node->state)
                describe_objects(&s, node);
        }
        s.values_after[block->id] = s.values;
    }
    for (uint32_t i = 0; i < s.phis.count; i++) {
        FieldPhi field = s.phis.items[i];
        for (uint32_t j = 0; j < field.phi->input_count; j++)
            field.phi->inputs[j] = s.values_after[field.phi->block->predecessors.items[j]->id][field.slot];
    }
    return true;
}
