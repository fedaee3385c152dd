// operands.c: names values and memory accesses as machine operands.
#include "jit/x64/generate.h"

bool use_is_immediate(const Use *use, int32_t *immediate) {
    const Node *node = use->value ? use->value->node : NULL;
    if (!node || node->op != IR_CONSTANT || use->value->is_float || !fits_int32(node->bits))
        return false;
    *immediate = (int32_t)node->bits;
    return true;
}

static Operand pool_operand(Emitter *e, uint64_t bits, bool is_function) {
    FOR_EACH_ITEM(entry, e->pool) {
        if (entry->bits == bits && entry->is_function == is_function)
            return at_label(entry->label);
    }
    Label label = asm_label(e->a);
    LIST_PUSH_IN(e->lir->arena, e->pool, ((PoolEntry){bits, is_function, label}));
    return at_label(label);
}

Operand x64_pool_operand(Emitter *e, uint64_t bits) { return pool_operand(e, bits, false); }
Operand x64_function_operand(Emitter *e, void (*function)(void)) { return pool_operand(e, (uintptr_t)function, true); }

static Operand home_operand(Emitter *e, const LirValue *value) {
    if (!value->is_constant) {
        ASSERT(value->needs_slot);
        return slot_operand(value->slot);
    }
    if (value->node->op == IR_OBJECT)
        return at_table((int32_t)(value->node->object->number * sizeof(Ref)));
    REQUIRE(value->node->op == IR_CONSTANT);
    return x64_pool_operand(e, (uint64_t)value->node->bits);
}

Operand x64_operand(Emitter *e, const Use *use) {
    return use->reg == AT_HOME ? home_operand(e, use->value) : in_register(use->reg);
}

Operand x64_address(Emitter *e, const Instruction *instruction, Register scratch) {
    const Use *base = &instruction->uses[USE_BASE];
    Register index = instruction->uses[USE_INDEX].value ? register_of(instruction, USE_INDEX) : NO_REGISTER;
    if (!base->value || base->value->node->type != VALUE_REF)
        return at_index(base->value ? base->reg : THREAD_REGISTER, index, instruction->scale, instruction->offset);
    if (index == NO_REGISTER || instruction->scale == 0)
        return at_index(index, base->reg, REF_SHIFT, instruction->offset);
    asm_op(e->a, X64_LEA, W64, scratch, in_object(base->reg, instruction->offset));
    return at_index(scratch, index, instruction->scale, 0);
}

Operand x64_second_operand(Emitter *e, const Instruction *instruction) {
    const Use *second = &instruction->uses[USE_SECOND];
    return second->value ? x64_operand(e, second) : x64_address(e, instruction, SCRATCH);
}

void x64_before_access(Emitter *e, const Instruction *instruction) {
    if (instruction->null_check)
        x64_site(e, instruction, describe_site(&e->describer, instruction, instruction->null_check, SITE_EXIT))->bias =
            1;
}

void x64_relocation_at(Emitter *e, RelocationKind kind, int32_t distance) {
    LIST_PUSH_IN(e->lir->arena, e->relocations, ((PendingRelocation){asm_here(e->a), distance, kind}));
}

void x64_load_class_row(Emitter *e, Register to, const void *table, Register index, uint32_t log2_size) {
    asm_load(e->a, W32, to, in_low_table(table, index, log2_size));
    x64_relocation(e, RELOCATION_CLASS_TABLES);
}

void x64_load_metadata(Emitter *e, Register to, const void *metadata, RelocationKind kind) {
    asm_move_imm(e->a, to, meta_pointer(metadata).bits);
    x64_relocation(e, kind);
}

static uint32_t metadata_bits(const Node *constant) {
    return constant->op == IR_CLASS ? meta_pointer(constant->klass).bits : constant->klass->index;
}

static RelocationKind relocation_of(const Node *constant) {
    return constant->op == IR_CLASS ? RELOCATION_CLASS : RELOCATION_CLASS_INDEX;
}

void x64_compare_metadata(Emitter *e, Operand operand, const Node *constant) {
    asm_op_imm32(e->a, X64_CMP, operand, (int32_t)metadata_bits(constant));
    x64_relocation(e, relocation_of(constant));
}

void x64_load_value(Emitter *e, Register to, const LirValue *value, uint32_t from) {
    const Node *node = value->node;
    Width width = width_of(node);
    if (from != AT_HOME) {
        asm_move(e->a, width, to, from);
    } else if (node->op == IR_THREAD) {
        asm_move(e->a, W64, to, THREAD_REGISTER);
    } else if (node->op == IR_CLASS || node->op == IR_CLASS_INDEX) {
        asm_move_imm(e->a, to, metadata_bits(node));
        x64_relocation(e, relocation_of(node));
    } else if (node->op == IR_CONSTANT && !register_is_vector(to)) {
        asm_move_imm(e->a, to, width == W64 ? node->bits : (uint32_t)node->bits);
    } else if (node->op == IR_CONSTANT && node->bits == 0) {
        asm_op(e->a, X64_XORPS, W32, to, in_register(to));
    } else {
        asm_load(e->a, width, to, home_operand(e, value));
    }
}

void x64_load_value_briefly(Emitter *e, Register to, const LirValue *value, uint32_t from) {
    if (!register_is_vector(to) && value->node->op == IR_CONSTANT && value->node->bits == 0)
        asm_op(e->a, X64_XOR, W32, to, in_register(to));
    else
        x64_load_value(e, to, value, from);
}
