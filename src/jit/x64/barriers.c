#include "jit/x64/barriers.h"

enum { USUAL_BARRIER_BYTES = 46 }; // with its detour

static Operand state(void) { return in_low_table(&barriers.tables->state, NO_REGISTER, 0); }

static void emit_test(Emitter *e, const Instruction *instruction, int32_t bits, DetourEmitter *emit) {
    if (!x64_has_barrier(instruction->node) || !bits)
        return;
    e->describer.description.barrier_bytes += USUAL_BARRIER_BYTES;
    const Detour *detour = x64_detour(e, instruction, emit);
    asm_test_imm(e->a, W8, state(), bits);
    asm_jump_if(e->a, CC_NOT_EQUAL, detour->entry);
    asm_bind(e->a, detour->back);
}

static void call_with_slot(Emitter *e, const Instruction *instruction, const void *stub) {
    asm_op(e->a, X64_LEA, W64, SCRATCH, x64_address(e, instruction, SCRATCH));
    asm_call_outside(e->a, stub);
}

// Goes to `done` unless SCRATCH holds a reference into the collection set.
static void skip_unless_evacuating(Assembler *a, Label done) {
    asm_shift_imm(a, X64_SHR, W32, SCRATCH, BARRIER_REGION_SHIFT);
    asm_op_imm(a, X64_CMP, W8, in_low_table(barriers.tables->is_evacuating, SCRATCH, 0), 0);
    asm_jump_if(a, CC_EQUAL, done);
}

static void emit_healing(Emitter *e, const Detour *detour) {
    Register result = result_of(detour->instruction);
    Label slow = asm_label(e->a);
    if (x64_may_load_referent(detour->instruction->node)) {
        asm_test_imm(e->a, W8, state(), BARRIER_HIDES_DEAD);
        asm_jump_if(e->a, CC_NOT_EQUAL, slow);
    }
    asm_move(e->a, W32, SCRATCH, result);
    skip_unless_evacuating(e->a, detour->back);
    asm_bind(e->a, slow);
    call_with_slot(e, detour->instruction, target_stubs.heal);
    asm_move(e->a, W32, result, SCRATCH);
    asm_jump(e->a, detour->back);
}

void x64_after_load(Emitter *e, const Instruction *instruction) {
    emit_test(e, instruction, x64_may_load_referent(instruction->node) ? BARRIER_LOADS : BARRIER_HEALS, emit_healing);
}

static void emit_logging(Emitter *e, const Detour *detour) {
    const Instruction *instruction = detour->instruction;
    // An atomic operation compares or returns what the slot holds, so that must be current.
    if (instruction->node->op != IR_STORE) {
        Label healed = asm_label(e->a);
        asm_load(e->a, W32, SCRATCH, x64_address(e, instruction, SCRATCH));
        skip_unless_evacuating(e->a, healed);
        call_with_slot(e, instruction, target_stubs.heal);
        asm_bind(e->a, healed);
        asm_test_imm(e->a, W8, state(), BARRIER_LOGS);
        asm_jump_if(e->a, CC_EQUAL, detour->back);
    }
    x64_load_use(e, SCRATCH, &instruction->uses[USE_FIRST]);
    asm_store(e->a, W32, THREAD_MEMBER(store_log.value), SCRATCH);
    call_with_slot(e, instruction, target_stubs.log_store);
    asm_jump(e->a, detour->back);
}

void x64_before_store(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node;
    if (node->op != IR_STORE) {
        emit_test(e, instruction, BARRIER_HEALS | BARRIER_LOGS, emit_logging);
        return;
    }
    // A slot needs no log if it gets null, or if the marker has yet to come to its object. If both hold, neither do the
    // values: an old one was logged when it was stored.
    bool is_null = node->inputs[2]->op == IR_CONSTANT, is_unpublished = node->flags & NODE_UNPUBLISHED;
    int32_t bits = is_null || is_unpublished ? BARRIER_LOGS_VALUES : BARRIER_LOGS;
    emit_test(e, instruction, is_null && is_unpublished ? 0 : bits, emit_logging);
}

void x64_jump_if_healing(Assembler *a, Label target) {
    if (!barriers.is_concurrent)
        return;
    asm_test_imm(a, W8, state(), BARRIER_HEALS);
    asm_jump_if(a, CC_NOT_EQUAL, target);
}

void x64_emit_log_store(Assembler *a, Label full) {
    Label has_room = asm_label(a), has_entry = asm_label(a);
    asm_push(a, RCX);
    asm_load(a, W64, RCX, THREAD_MEMBER(store_log.top));
    asm_op(a, X64_CMP, W64, RCX, THREAD_MEMBER(store_log.end));
    asm_jump_if(a, CC_BELOW, has_room);
    asm_pop(a, RCX);
    asm_jump(a, full);
    asm_bind(a, has_room);
    asm_store(a, W64, at(RCX, 0), RAX);
    asm_test_imm(a, W8, state(), BARRIER_LOGS_SLOTS);
    asm_jump_if(a, CC_NOT_EQUAL, has_entry);
    asm_load(a, W32, RAX, at(RAX, 0));
    asm_store(a, W32, at(RCX, 0), RAX);
    asm_load(a, W32, RAX, THREAD_MEMBER(store_log.value));
    asm_store(a, W32, at(RCX, sizeof(Ref)), RAX);
    asm_bind(a, has_entry);
    asm_op_imm(a, X64_ADD, W64, in_register(RCX), sizeof(uint64_t));
    asm_store(a, W64, THREAD_MEMBER(store_log.top), RCX);
    asm_pop(a, RCX);
    asm_return(a);
}
