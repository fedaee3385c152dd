// calls.c: code for entering and leaving methods, and for calling C.
#include "jit/x64/generate.h"

static void emit_arguments(Emitter *e, const Instruction *instruction) {
    Copy *copies = ARENA_ARRAY(e->lir->arena, Copy, instruction->use_count);
    ArgumentCursor cursor = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < instruction->use_count; i++) {
        const Use *use = &instruction->uses[i];
        Register reg = x64_next_argument(instruction->node, i, &cursor);
        if (reg != NO_REGISTER) {
            copies[count++] = (Copy){use->value, place_of(use->value, use->reg), reg};
        } else {
            x64_load_use(e, SCRATCH, use);
            asm_store(e->a, W64, thread_argument(cursor.slots - 1), SCRATCH);
        }
    }
    x64_parallel_copy(e, copies, count);
    if (!node_is(instruction->node, IS_SAFEPOINT))
        return;
    for (const Copy *copy = copies; copy < copies + count; copy++)
        if (copy->value->is_float)
            asm_move(e->a, width_of(copy->value->node), argument_registers[copy->to - XMM0], copy->to);
}

static void emit_call_site(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node;
    PendingSite *site = x64_site(e, instruction, describe_site(&e->describer, instruction, node, SITE_CALL));
    if (node->next->op == IR_CALLED)
        site->landing_pad = block_label(e, node->block->successors.items[1]);
}

static void emit_call_of_entry(Emitter *e, const Instruction *instruction) {
    asm_unary(e->a, X64_CALL, W32, MEMBER(RAX, Method, entry));
    emit_call_site(e, instruction);
}

static void emit_uncached_interface_call(Emitter *e, const Detour *detour) {
    x64_load_metadata(e, RAX, detour->instruction->node->call.method, RELOCATION_METHOD);
    asm_call_outside(e->a, target_stubs.call_interface);
    emit_call_site(e, detour->instruction);
    asm_jump(e->a, detour->back);
}

static void emit_interface_call(Emitter *e, const Instruction *instruction) {
    const Method *method = instruction->node->call.method;
    const Detour *detour = x64_detour(e, instruction, emit_uncached_interface_call);
    load_class_index(e->a, RAX, argument_registers[0]);
    asm_load(e->a, W64, RAX, in_low_table(dispatch_cache + dispatch_cache_bias(method), RAX, W64));
    x64_relocation(e, RELOCATION_DISPATCH_CACHE);
    asm_op_imm32(e->a, X64_CMP, in_register(RAX), (int32_t)meta_pointer(method).bits);
    x64_relocation(e, RELOCATION_METHOD);
    asm_jump_if(e->a, CC_NOT_EQUAL, detour->entry);
    asm_shift_imm(e->a, X64_SHR, W64, RAX, 32);
    emit_call_of_entry(e, instruction);
    asm_bind(e->a, detour->back);
}

static void emit_java_call(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node;
    const Method *method = node->call.method;
    if (node->op == IR_CALL_COMPUTED) {
        asm_move(e->a, W32, RAX, R11);
    } else if (node->op == IR_CALL_DIRECT || method->dispatch_index == NO_DISPATCH_INDEX) {
        x64_load_metadata(e, RAX, method, RELOCATION_METHOD);
    } else if (class_is_interface(method->holder)) {
        emit_interface_call(e, instruction);
        return;
    } else {
        load_class_index(e->a, RAX, argument_registers[0]);
        x64_load_class_row(e, RAX, class_vtables, RAX, W64);
        asm_load(e->a, W32, RAX, at(RAX, (int32_t)(method->dispatch_index * sizeof(Method *))));
    }
    emit_call_of_entry(e, instruction);
}

static void emit_runtime_call(Emitter *e, const Instruction *instruction) {
    asm_load(e->a, W64, RAX, x64_function_operand(e, instruction->node->call.function));
    asm_call_outside(e->a, target_stubs.call_runtime);
    emit_call_site(e, instruction);
}

static void emit_leaf_call(Emitter *e, const Instruction *instruction) {
    asm_store(e->a, W64, THREAD_MEMBER(leaf_stack_pointer), RSP);
    asm_load(e->a, W64, RSP, THREAD_MEMBER(os_stack_pointer));
    asm_unary(e->a, X64_CALL, W32, x64_function_operand(e, instruction->node->call.function));
    asm_load(e->a, W64, RSP, THREAD_MEMBER(leaf_stack_pointer));
}

void x64_call(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node;
    emit_arguments(e, instruction);
    if (node->op == IR_CALL_LEAF)
        emit_leaf_call(e, instruction);
    else if (node->op == IR_VECTOR_LOOP)
        x64_vector_loop(e->a, node);
    else if (node->op == IR_CALL_RUNTIME)
        emit_runtime_call(e, instruction);
    else
        emit_java_call(e, instruction);
    if (instruction->result && instruction->result_next_use != NEVER_USED)
        asm_move(e->a, width_of(node), result_of(instruction), instruction->result->is_float ? XMM0 : RAX);
}

void x64_parameter(Emitter *e, const Instruction *instruction) {
    asm_load(e->a, width_of(instruction->node), result_of(instruction), thread_argument((uint32_t)instruction->offset));
}

void x64_loop_local(Emitter *e, const Instruction *instruction) {
    Width width = width_of(instruction->node);
    int32_t slot = instruction->node->number + (width == W64);
    asm_load(e->a, W64, SCRATCH, THREAD_MEMBER(loop_locals));
    asm_load(e->a, width, result_of(instruction), at(SCRATCH, slot * (int32_t)sizeof(Value)));
}

void x64_catch(Emitter *e, const Instruction *instruction) {
    asm_load(e->a, W32, result_of(instruction), THREAD_MEMBER(exception));
    asm_store_imm(e->a, W32, THREAD_MEMBER(exception), 0);
}

void x64_return(Emitter *e, const Instruction *instruction) {
    const Use *result = &instruction->uses[USE_FIRST];
    if (result->value) {
        Register reg = result->value->is_float ? XMM0 : RAX;
        x64_load_value_briefly(e, reg, result->value, result->reg);
        asm_move(e->a, width_of(result->value->node), RAX, reg);
    }
    x64_leave_frame(e);
    asm_return(e->a);
}

void x64_unwind(Emitter *e, const Instruction *instruction) {
    asm_store(e->a, W32, THREAD_MEMBER(exception), register_of(instruction, USE_FIRST));
    x64_leave_frame(e);
    asm_jump_outside_if(e->a, CC_ALWAYS, target_stubs.unwind);
}
