#include "jit/lir/lir.h"

LirValue *lir_value(Lir *lir, Node *node) {
    LirValue *value = lir->value_of_node[node->id];
    if (value)
        return value;
    value = lir->value_of_node[node->id] = ARENA_NEW(lir->arena, LirValue);
    value->node = node;
    // The thread must not be kept in a slot: a virtual thread's frames move from one to another.
    value->is_constant = node_is(node, IS_CONSTANT) || node->op == IR_THREAD;
    value->is_float = value_is_float(node->type);
    value->is_root = node->type == VALUE_REF && !value->is_constant;
    value->reg = value->preferred = value->defined_in = AT_HOME;
    LIST_PUSH_IN(lir->arena, lir->values, value);
    return value;
}

uint32_t state_find(const RegisterState *state, const LirValue *value) {
    FOR_EACH_REGISTER(reg, state->used) {
        if (state->holders[reg] == value)
            return reg;
    }
    return AT_HOME;
}

bool lir_block_is_bare(const LirBlock *block) {
    TRY(block->instructions.count == 1 && !block->instructions.items->moves.count && !block->edge_moves.count);
    FOR_EACH_ITEM(phi, block->phis) TRY(!value_is_stored_when_defined(*phi));
    return block->block->id && !block_is_loop_header(block->block);
}

static void visit_variable(Node *value, void (*visit)(Node *value, void *context), void *context) {
    if (value && !node_is(value, IS_CONSTANT))
        visit(value, context);
}

void state_visit_new(FrameState *state, uint32_t mark, void (*visit)(Node *value, void *context), void *context) {
    for (uint32_t i = 0; i < state->object_count; i++)
        for (uint32_t field = 0; field < state->objects[i].field_count; field++)
            visit_variable(state->objects[i].fields[field].value, visit, context);
    for (; state && state->mark != mark; state = state->caller) {
        state->mark = mark;
        for (uint32_t i = 0, count = state_value_count(state); i < count; i++)
            visit_variable(state->values[i], visit, context);
    }
}
