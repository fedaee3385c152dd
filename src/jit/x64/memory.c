// memory.c: code that touches the heap: accesses and their barrier, allocation, monitors and polls.
#include "gc/barrier.h"
#include "gc/heap.h"
#include "jit/x64/barriers.h"

static Width access_width(const Instruction *instruction) { return type_log2_size(instruction->access->access.type); }

void x64_global(Emitter *e, const Instruction *instruction) {
    asm_load(e->a, W64, result_of(instruction), x64_function_operand(e, (void (*)(void))instruction->node->bits));
}

void x64_address_of(Emitter *e, const Instruction *instruction) {
    asm_op(e->a, X64_LEA, W64, result_of(instruction), in_object(register_of(instruction, USE_FIRST), 0));
}

void x64_load(Emitter *e, const Instruction *instruction) {
    BasicType type = instruction->access->access.type;
    Operand address = x64_address(e, instruction, SCRATCH);
    x64_before_access(e, instruction);
    if (instruction->variant == VARIANT_SIGNED_LOAD)
        asm_op(e->a, X64_MOVSXD, W64, result_of(instruction), address);
    else if ((type == TYPE_BYTE || type == TYPE_SHORT) && instruction->variant == VARIANT_PLAIN)
        asm_op(e->a, type == TYPE_BYTE ? X64_MOVSX8 : X64_MOVSX16, W32, result_of(instruction), address);
    else
        asm_load(e->a, access_width(instruction), result_of(instruction), address);
    x64_after_load(e, instruction);
}

// Follows the store of USE_FIRST at `address`, and overwrites `scratch`. One cache line of cards serves 32 KB, so code
// that runs on several threads leaves a dirty card alone: writing would take the line from the others.
static void emit_barrier(Emitter *e, const Instruction *instruction, Operand address, Register scratch) {
    const Node *node = instruction->node;
    if (node->access.type != TYPE_REFERENCE || (node->flags & NODE_NO_BARRIER) || node->inputs[2]->op == IR_CONSTANT ||
        node->inputs[0]->type != VALUE_REF || barriers.is_concurrent)
        return;
    asm_op(e->a, X64_LEA, W64, scratch, address);
    asm_shift_imm(e->a, X64_SHR, W64, scratch, CARD_SHIFT);
    Operand card = at(scratch, (int32_t)(uintptr_t)barriers.card_table);
    const int32_t table_place = -(int32_t)(sizeof(uint32_t) + 1);
    Label done = e->has_atomics ? asm_label(e->a) : (Label){0};
    if (e->has_atomics) {
        asm_op_imm(e->a, X64_CMP, W8, card, CARD_DIRTY);
        x64_relocation_at(e, RELOCATION_CARD_TABLE, table_place);
        asm_jump_if(e->a, CC_EQUAL, done);
    }
    asm_store_imm(e->a, W8, card, CARD_DIRTY);
    x64_relocation_at(e, RELOCATION_CARD_TABLE, table_place);
    if (e->has_atomics)
        asm_bind(e->a, done);
}

void x64_store(Emitter *e, const Instruction *instruction) {
    x64_before_store(e, instruction);
    const Use *value = &instruction->uses[USE_FIRST];
    Width width = access_width(instruction);
    Operand address = x64_address(e, instruction, SCRATCH);
    bool updates = instruction->variant == VARIANT_UPDATE;
    x64_before_access(e, instruction);
    if (value->reg == AT_HOME && updates)
        asm_op_imm(e->a, X64_ADD, width, address, (int32_t)value->value->node->bits);
    else if (value->reg == AT_HOME)
        asm_store_imm(e->a, width, address, (int32_t)value->value->node->bits);
    else if (updates)
        asm_op(e->a, X64_ADD_TO, width, value->reg, address);
    else
        asm_store(e->a, width, address, value->reg);
    emit_barrier(e, instruction, address, SCRATCH);
}

void x64_atomic(Emitter *e, const Instruction *instruction) {
    x64_before_store(e, instruction);
    const Use *value = &instruction->uses[USE_FIRST];
    Register result = result_of(instruction);
    Width width = access_width(instruction);
    if (instruction->node->op == IR_COMPARE_EXCHANGE) {
        Operand address = x64_address(e, instruction, result);
        x64_load_use(e, RAX, &instruction->uses[USE_SECOND]);
        asm_lock(e->a);
        asm_op(e->a, X64_CMPXCHG, width, value->reg, address);
        emit_barrier(e, instruction, address, result);
        asm_move(e->a, width, result, RAX);
        return;
    }
    Operand address = x64_address(e, instruction, SCRATCH);
    x64_load_use(e, result, value);
    if (instruction->node->op == IR_FETCH_ADD)
        asm_lock(e->a);
    asm_op(e->a, instruction->node->op == IR_FETCH_ADD ? X64_XADD : X64_XCHG, width, result, address);
    emit_barrier(e, instruction, address, SCRATCH);
}

// A locked instruction is cheaper than mfence. This one touches a word that the frame doesn't use.
void x64_fence(Emitter *e, const Instruction *instruction) {
    if (instruction->node->number == FENCE_SPIN)
        asm_pause(e->a);
    if (instruction->node->number != FENCE_FULL)
        return;
    asm_lock(e->a);
    asm_op_imm(e->a, X64_ADD, W32, at(RSP, -64), 0);
}

void x64_class_lookup(Emitter *e, const Instruction *instruction) {
    Register result = result_of(instruction);
    if (instruction->node->op == IR_INDEX_OF_CLASS) {
        x64_before_access(e, instruction);
        load_class_index(e->a, result, register_of(instruction, USE_BASE));
    } else if (instruction->node->op == IR_MIRROR_AT) {
        x64_load_class_row(e, result, class_mirrors, register_of(instruction, USE_FIRST), W32);
    } else {
        const void *table = instruction->node->op == IR_CLASS_AT ? (const void *)class_table : class_vtables;
        x64_load_class_row(e, result, table, register_of(instruction, USE_FIRST), W64);
    }
}

// Ends a detour whose argument is in SCRATCH.
static void emit_slow_path(Emitter *e, const Detour *detour, const void *stub) {
    const Instruction *instruction = detour->instruction;
    asm_call_outside(e->a, stub);
    if (instruction->node->state)
        x64_site(e, instruction, describe_site(&e->describer, instruction, instruction->node, SITE_SLOW_PATH));
    if (instruction->result)
        asm_move(e->a, W32, result_of(instruction), SCRATCH);
    asm_jump(e->a, detour->back);
}

static void emit_slow_allocation(Emitter *e, const Detour *detour) {
    const Instruction *instruction = detour->instruction;
    bool is_array = instruction->node->op == IR_NEW_ARRAY;
    if (is_array) {
        x64_load_use(e, SCRATCH, &instruction->uses[USE_FIRST]);
        asm_store(e->a, W32, thread_argument(0), SCRATCH);
    }
    x64_load_metadata(e, SCRATCH, instruction->node->klass, RELOCATION_CLASS);
    emit_slow_path(e, detour, is_array ? target_stubs.new_array : target_stubs.new_instance);
}

// Puts the end of the new object, which starts at `start`, in SCRATCH.
static void emit_object_end(Emitter *e, const Instruction *instruction, Register start) {
    const Class *cls = instruction->node->klass;
    const Use *length = &instruction->uses[USE_FIRST];
    int32_t fixed_length = 0;
    if (length->value && !use_is_immediate(length, &fixed_length)) {
        uint32_t scale = type_log2_size(cls->element_type);
        asm_op(e->a, X64_LEA, W64, SCRATCH,
               at_index(start, length->reg, scale, ARRAY_DATA_OFFSET + OBJECT_ALIGNMENT - 1));
        asm_op_imm(e->a, X64_AND, W64, in_register(SCRATCH), -OBJECT_ALIGNMENT);
        return;
    }
    size_t size = length->value ? array_size(cls->element_type, MAX(fixed_length, 0)) : cls->instance_size;
    // No buffer is as large as the limit here.
    asm_op(e->a, X64_LEA, W64, SCRATCH, at(start, (int32_t)MIN(size, (size_t)INT32_MAX)));
}

void x64_new(Emitter *e, const Instruction *instruction) {
    const Use *length = &instruction->uses[USE_FIRST];
    const Detour *detour = x64_detour(e, instruction, emit_slow_allocation);
    Register result = result_of(instruction);
    asm_load(e->a, W64, result, THREAD_MEMBER(tlab.top));
    emit_object_end(e, instruction, result);
    asm_op(e->a, X64_CMP, W64, SCRATCH, THREAD_MEMBER(tlab.end));
    asm_jump_if(e->a, CC_ABOVE, detour->entry);
    asm_store(e->a, W64, THREAD_MEMBER(tlab.top), SCRATCH);
    asm_store_imm(e->a, W32, at(result, 0), (int32_t)(instruction->node->klass->index << HEADER_CLASS_SHIFT));
    x64_relocation(e, RELOCATION_HEADER);
    int32_t fixed_length;
    if (use_is_immediate(length, &fixed_length))
        asm_store_imm(e->a, W32, at(result, ARRAY_LENGTH_OFFSET), fixed_length);
    else if (length->value)
        asm_store(e->a, W32, at(result, ARRAY_LENGTH_OFFSET), length->reg);
    asm_shift_imm(e->a, X64_SHR, W64, result, REF_SHIFT);
    asm_bind(e->a, detour->back);
}

// An object that is on the lock stack already needs only another entry.
static void emit_slow_enter(Emitter *e, const Detour *detour) {
    Register object = register_of(detour->instruction, USE_FIRST), top = detour->instruction->temporaries[0];
    Label not_held = asm_label(e->a);
    asm_load(e->a, W64, top, THREAD_MEMBER(lock_top));
    asm_op(e->a, X64_CMP, W64, top, THREAD_MEMBER(lock_end));
    asm_jump_if(e->a, CC_ABOVE_EQUAL, not_held);
    asm_move(e->a, W64, SCRATCH, top);
    Label search = asm_here(e->a);
    asm_op(e->a, X64_CMP, W64, SCRATCH, THREAD_MEMBER(lock_base));
    asm_jump_if(e->a, CC_EQUAL, not_held);
    asm_op_imm(e->a, X64_SUB, W64, in_register(SCRATCH), sizeof(LockEntry));
    asm_op(e->a, X64_CMP, W32, object, MEMBER(SCRATCH, LockEntry, object));
    asm_jump_if(e->a, CC_NOT_EQUAL, search);
    asm_store_imm(e->a, W32, MEMBER(top, LockEntry, is_nested), 1);
    asm_op_imm(e->a, X64_ADD, W64, THREAD_MEMBER(lock_top), sizeof(LockEntry));
    asm_jump(e->a, detour->back);
    asm_bind(e->a, not_held);
    asm_move(e->a, W32, SCRATCH, object);
    emit_slow_path(e, detour, target_stubs.monitor_enter);
}

// Changes the header of `object` by `change`, unless `obstacle` is set in it or it changes meanwhile.
static void emit_header_update(Emitter *e, Register object, Register temporary, int32_t obstacle, int32_t change,
                               Label failed) {
    asm_load(e->a, W32, RAX, in_object(object, 0));
    asm_test_imm(e->a, W8, in_register(RAX), obstacle);
    asm_jump_if(e->a, CC_NOT_EQUAL, failed);
    asm_op(e->a, X64_LEA, W32, temporary, at(RAX, change));
    asm_lock(e->a);
    asm_op(e->a, X64_CMPXCHG, W32, temporary, in_object(object, 0));
    asm_jump_if(e->a, CC_NOT_EQUAL, failed);
}

void x64_monitor_enter(Emitter *e, const Instruction *instruction) {
    Register object = register_of(instruction, USE_FIRST);
    const Detour *detour = x64_detour(e, instruction, emit_slow_enter);
    asm_load(e->a, W64, SCRATCH, THREAD_MEMBER(lock_top));
    asm_op(e->a, X64_CMP, W64, SCRATCH, THREAD_MEMBER(lock_end));
    asm_jump_if(e->a, CC_ABOVE_EQUAL, detour->entry);
    // The zero upper half says "not nested".
    asm_store(e->a, W64, at(SCRATCH, 0), object);
    emit_header_update(e, object, instruction->temporaries[0], HEADER_LOCKED, HEADER_LOCKED, detour->entry);
    asm_op_imm(e->a, X64_ADD, W64, THREAD_MEMBER(lock_top), sizeof(LockEntry));
    asm_bind(e->a, detour->back);
}

static void emit_slow_exit(Emitter *e, const Detour *detour) { emit_slow_path(e, detour, target_stubs.monitor_exit); }

void x64_monitor_exit(Emitter *e, const Instruction *instruction) {
    Register object = instruction->temporaries[0];
    const Detour *detour = x64_detour(e, instruction, emit_slow_exit);
    Label released = asm_label(e->a);
    int32_t entry = -(int32_t)sizeof(LockEntry);
    asm_load(e->a, W64, SCRATCH, THREAD_MEMBER(lock_top));
    asm_op_imm(e->a, X64_CMP, W32, at(SCRATCH, entry + (int32_t)offsetof(LockEntry, is_nested)), 0);
    asm_jump_if(e->a, CC_NOT_EQUAL, released);
    asm_load(e->a, W32, object, at(SCRATCH, entry + (int32_t)offsetof(LockEntry, object)));
    emit_header_update(e, object, instruction->temporaries[1], HEADER_CONTENDED, -HEADER_LOCKED, detour->entry);
    asm_bind(e->a, released);
    asm_op_imm(e->a, X64_ADD, W64, THREAD_MEMBER(lock_top), entry);
    asm_bind(e->a, detour->back);
}

static void emit_slow_poll(Emitter *e, const Detour *detour) { emit_slow_path(e, detour, target_stubs.poll); }

void x64_poll(Emitter *e, const Instruction *instruction) {
    const Detour *detour = x64_detour(e, instruction, emit_slow_poll);
    asm_op(e->a, X64_CMP, W64, RSP, THREAD_MEMBER(stack_limit));
    asm_jump_if(e->a, CC_BELOW, detour->entry);
    asm_bind(e->a, detour->back);
}
