#include "jit/lir/describe.h"

#include "code/stubs.h"

static uint32_t slots_of(ValueType type) {
    return type == VALUE_NONE ? 0 : type == VALUE_I64 || type == VALUE_F64 ? 2 : 1;
}

// Sets LirValue.reg for the values in registers.
static void show_registers(const RegisterState *state, bool is_shown) {
    FOR_EACH_REGISTER(reg, state->used) state->holders[reg]->reg = is_shown ? (uint8_t)reg : AT_HOME;
}

static Source source_of(const Lir *lir, const Node *node) {
    if (!node)
        return (Source){SOURCE_NONE, 0};
    bool is_wide = slots_of(node->type) == 2;
    switch (node->op) {
    case IR_CONSTANT: return (Source){SOURCE_CONSTANT, is_wide ? (uint64_t)node->bits : (uint32_t)node->bits};
    case IR_OBJECT: return (Source){SOURCE_OBJECT, node->object->number};
    case IR_VIRTUAL: return (Source){SOURCE_VIRTUAL, node->id};
    default: break;
    }
    const LirValue *value = lir->value_of_node[node->id];
    REQUIRE(value && (value->reg != AT_HOME || value->needs_slot));
    if (value->reg != AT_HOME)
        return (Source){is_wide ? SOURCE_WIDE_REGISTER : SOURCE_REGISTER, value->reg};
    return (Source){is_wide ? SOURCE_WIDE_SLOT : SOURCE_SLOT, value->slot};
}

// Sets `number` to the item's place in the list, to which it is added if need be.
#define FIND_NUMBER(number, arena, list, item)                                         \
    do {                                                                               \
        for ((number) = 0; (number) < (list).count && (list).items[number] != (item);) \
            (number)++;                                                                \
        if ((number) == (list).count)                                                  \
            LIST_PUSH_IN(arena, list, item);                                           \
    } while (0)

// A state's mark is the record that it last had, which is shared if nothing has moved since.
static uint32_t write_scope(Describer *describer, FrameState *state) {
    ScopeHeader header = {.caller = state->caller ? write_scope(describer, state->caller) : 0,

                          .bci = state->bci,
                          .in_call = state->in_call,
                          .local_count = state->local_count,
                          .stack_count = state->stack_count,
                          .lock_count = state->lock_count};
    FIND_NUMBER(header.method, describer->lir->arena, describer->description.methods, state->method);
    RecordWriter *writer = &describer->writer;
    uint32_t record = record_begin(writer);
    record_write_scope(writer, &header);
    for (uint32_t i = 0, count = state_value_count(state); i < count; i++) {
        const Node *value = state->values[i];
        // The interpreter keeps a long or double in the second of its slots.
        if (value && slots_of(value->type) == 2) {
            record_write_source(writer, source_of(describer->lir, NULL));
            i++;
        }
        record_write_source(writer, source_of(describer->lir, value));
    }
    state->mark = record_end(writer, record, state->mark);
    return state->mark;
}

static uint32_t write_virtual_objects(Describer *describer, const FrameState *state) {
    if (!state->object_count)
        return 0;
    RecordWriter *writer = &describer->writer;
    uint32_t record = record_begin(writer);
    record_write_number(writer, state->object_count);
    for (const VirtualObject *object = state->objects; object < state->objects + state->object_count; object++) {
        VirtualHeader header = {
            .name = object->identity->id, .length = object->length, .field_count = object->field_count};
        FIND_NUMBER(header.cls, writer->arena, describer->description.classes, object->identity->klass);
        record_write_virtual(writer, &header);
        for (const VirtualField *field = object->fields; field < object->fields + object->field_count; field++) {
            record_write_number(writer, field->offset);
            record_write_number(writer, field->type);
            record_write_source(writer, source_of(describer->lir, field->value));
        }
    }
    describer->last_virtual_objects = record_end(writer, record, describer->last_virtual_objects);
    return describer->last_virtual_objects;
}

Site describe_site(Describer *describer, const Instruction *instruction, const Node *node, SiteKind kind) {
    Site site = {.kind = kind,
                 .reason = node->reason,
                 .deoptimizes_on_throw = node->flags & NODE_DEOPT_ON_THROW,
                 .result_slots = slots_of(node->type)};
    show_registers(instruction->state, true);
    site.scope = write_scope(describer, node->state);
    site.virtual_objects = write_virtual_objects(describer, node->state);
    show_registers(instruction->state, false);
    return site;
}

static void write_roots(RecordWriter *writer, const Site *site, const Instruction *instruction) {
    uint32_t first_slot = site->kind == SITE_CALL ? 1 : SAVED_REGISTER_WORDS + 2;
    show_registers(instruction->state, true);
    FOR_EACH_ITEM(root, instruction->roots) {
        const LirValue *value = *root;
        if (value->reg != AT_HOME)
            record_write_number(writer, 1 + (uint32_t)value->reg);
        if (value->stored_at_definition || !(instruction->state->unsaved & register_bit(value->reg)))
            record_write_number(writer, first_slot + value->slot);
    }
    show_registers(instruction->state, false);
    record_write_number(writer, 0);
}

void describe_add_site(Describer *describer, uint32_t code_offset, const Site *site, const Instruction *instruction) {
    RecordWriter *writer = &describer->writer;
    LIST_PUSH_IN(writer->arena, describer->description.sites, ((SiteIndex){code_offset, record_begin(writer)}));
    record_write_site(writer, site);
    if (site->kind != SITE_EXIT)
        write_roots(writer, site, instruction);
    describer->description.records = (Bytes){writer->bytes.items, writer->bytes.count};
}
