// ir.c: the table of operations, and the few functions that both ends of the compiler use.
#include "jit/ir.h"

#define AS_INFO(name, flags) [IR_##name] = {#name, flags},
const IrOpInfo ir_op_info[IR_OP_COUNT] = {IR_OPS(AS_INFO)};

Test test_swapped(Test test) {
    static const uint8_t swapped[] = {
        [COND_EQUAL] = COND_EQUAL,  [COND_NOT_EQUAL] = COND_NOT_EQUAL,
        [COND_LESS] = COND_GREATER, [COND_GREATER_EQUAL] = COND_LESS_EQUAL,
        [COND_GREATER] = COND_LESS, [COND_LESS_EQUAL] = COND_GREATER_EQUAL,
        [COND_BELOW] = COND_ABOVE,  [COND_ABOVE_EQUAL] = COND_BELOW_EQUAL,
        [COND_ABOVE] = COND_BELOW,  [COND_BELOW_EQUAL] = COND_ABOVE_EQUAL,
    };
    ASSERT(test.condition < COND_SUBTYPE);
    return (Test){swapped[test.condition], test.if_unordered};
}

ValueType value_type_of(BasicType type) {
    switch (type) {
    case TYPE_VOID: return VALUE_NONE;
    case TYPE_LONG: return VALUE_I64;
    case TYPE_FLOAT: return VALUE_F32;
    case TYPE_DOUBLE: return VALUE_F64;
    case TYPE_REFERENCE: return VALUE_REF;
    default: return VALUE_I32;
    }
}

uint32_t block_predecessor_index(const Block *block, const Block *predecessor) {
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        if (block->predecessors.items[i] == predecessor)
            return i;
    FATAL("block %u does not follow block %u", block->id, predecessor->id);
}

void state_visit_values(FrameState *state, void (*visit)(Node **place, void *context), void *context) {
    for (uint32_t i = 0; i < state->object_count; i++)
        for (uint32_t j = 0; j < state->objects[i].field_count; j++)
            visit(&state->objects[i].fields[j].value, context);
    for (FrameState *frame = state; frame; frame = frame->caller)
        for (uint32_t i = 0, count = state_value_count(frame); i < count; i++)
            if (frame->values[i])
                visit(&frame->values[i], context);
}
