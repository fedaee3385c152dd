// generate.c: walks the laid-out blocks, and adds the prologue, the detours and the constant pool.
#include "jit/x64/generate.h"
#include "archive/archive.h"

// A frame up to this size may reach into the slack below the stack's limit.
#define UNCHECKED_REACH (4 * KB)
enum { LOOP_ALIGNMENT = 32, LOOP_PADDING = 15 };

Detour *x64_detour(Emitter *e, const Instruction *instruction, DetourEmitter *emit) {
    LIST_PUSH_IN(e->lir->arena, e->detours, ((Detour){emit, instruction, asm_label(e->a), asm_label(e->a)}));
    return &e->detours.items[e->detours.count - 1];
}

PendingSite *x64_site(Emitter *e, const Instruction *instruction, Site site) {
    LIST_PUSH_IN(e->lir->arena, e->sites,
                 ((PendingSite){.label = asm_here(e->a), .site = site, .instruction = instruction}));
    return &e->sites.items[e->sites.count - 1];
}

void x64_goto(Emitter *e, Label target) {
    if (target.id != e->next_block.id)
        asm_jump(e->a, target);
}

static void adjust_stack(Emitter *e, X64Opcode opcode) {
    if (e->lir->slot_count)
        asm_op_imm(e->a, opcode, W64, in_register(RSP), (int32_t)(e->lir->slot_count * sizeof(Value)));
}

void x64_leave_frame(Emitter *e) { adjust_stack(e, X64_ADD); }

static void emit_prologue(Emitter *e) {
    // A loop's code takes the place of a frame that has passed the check.
    if (e->lir->graph->osr_bci == NOT_OSR) {
        size_t reach = MAX(e->lir->slot_count, e->lir->interpreted_words) * sizeof(Value);
        if (reach > UNCHECKED_REACH)
            asm_op(e->a, X64_LEA, W64, R11, at(RSP, -(int32_t)reach));
        asm_op(e->a, X64_CMP, W64, reach > UNCHECKED_REACH ? R11 : RSP, THREAD_MEMBER(stack_limit));
        asm_jump_outside_if(e->a, CC_BELOW, target_stubs.stack_check_failed);
    }
    adjust_stack(e, X64_SUB);
}

static void emit_edge(Emitter *e, const Instruction *instruction) {
    const Block *block = instruction->node->block;
    const LirBlock *lowered = lir_block(e->lir, block);
    Copy *copies = ARENA_ARRAY(e->lir->arena, Copy, lowered->edge_moves.count);
    uint32_t count = 0;
    FOR_EACH_ITEM(move, lowered->edge_moves) {
        copies[count++] = (Copy){move->source, place_of(move->source, move->from), place_of(move->target, move->to)};
    }
    x64_parallel_copy(e, copies, count);
    x64_goto(e, block_label(e, block->successors.items[0]));
}

static void emit_nothing(UNUSED Emitter *e, UNUSED const Instruction *instruction) {}
static void emit_trap(Emitter *e, UNUSED const Instruction *instruction) { asm_trap(e->a); }

static InstructionEmitter *const emitters[IR_OP_COUNT] = {
    [IR_PARAMETER] = x64_parameter,
    [IR_OSR_VALUE] = x64_loop_local,
    [IR_CATCH] = x64_catch,

    [IR_GLOBAL] = x64_global,
    [IR_ADDRESS_OF] = x64_address_of,
    [IR_MIN] = x64_extreme,
    [IR_MAX] = x64_extreme,
    [IR_FMA] = x64_fused_multiply_add,
    [IR_ADD] = x64_binary,
    [IR_SUB] = x64_binary,
    [IR_MUL] = x64_binary,
    [IR_MUL_HIGH] = x64_multiply_high,
    [IR_DIV] = x64_divide,
    [IR_REM] = x64_divide,
    [IR_NEG] = x64_negate,
    [IR_AND] = x64_binary,
    [IR_OR] = x64_binary,
    [IR_XOR] = x64_binary,
    [IR_SHL] = x64_shift,
    [IR_SHR] = x64_shift,
    [IR_USHR] = x64_shift,
    [IR_ROTATE_LEFT] = x64_shift,
    [IR_ABS] = x64_absolute,
    [IR_SQRT] = x64_float_function,
    [IR_FLOOR] = x64_float_function,
    [IR_CEIL] = x64_float_function,
    [IR_RINT] = x64_float_function,
    [IR_BIT_COUNT] = x64_bit_function,
    [IR_LEADING_ZEROS] = x64_bit_function,
    [IR_TRAILING_ZEROS] = x64_bit_function,
    [IR_BYTE_SWAP] = x64_bit_function,
    [IR_CONVERT] = x64_convert,
    [IR_NARROW] = x64_narrow,
    [IR_BIT_CAST] = x64_bit_cast,
    [IR_COMPARE] = x64_three_way_compare,
    [IR_SELECT] = x64_select,
    [IR_INDEX_OF_CLASS] = x64_class_lookup,
    [IR_CLASS_AT] = x64_class_lookup,
    [IR_MIRROR_AT] = x64_class_lookup,
    [IR_VTABLE_AT] = x64_class_lookup,
    [IR_LOAD] = x64_load,
    [IR_STORE] = x64_store,
    [IR_EXCHANGE] = x64_atomic,
    [IR_FETCH_ADD] = x64_atomic,
    [IR_COMPARE_EXCHANGE] = x64_atomic,
    [IR_FENCE] = x64_fence,
    [IR_KEEP_ALIVE] = emit_nothing,
    [IR_GUARD] = x64_guard,
    [IR_POLL] = x64_poll,
    [IR_NEW] = x64_new,
    [IR_NEW_ARRAY] = x64_new,
    [IR_MONITOR_ENTER] = x64_monitor_enter,
    [IR_MONITOR_EXIT] = x64_monitor_exit,
    [IR_CALL_DIRECT] = x64_call,
    [IR_CALL_VIRTUAL] = x64_call,
    [IR_CALL_INTERFACE] = x64_call,
    [IR_CALL_COMPUTED] = x64_call,
    [IR_CALL_RUNTIME] = x64_call,
    [IR_VECTOR_LOOP] = x64_call,
    [IR_CALL_LEAF] = x64_call,
    [IR_GOTO] = emit_edge,
    [IR_IF] = x64_if,
    [IR_SWITCH] = x64_switch,
    [IR_CALLED] = emit_edge,
    [IR_RETURN] = x64_return,
    [IR_UNWIND] = x64_unwind,
    [IR_DEOPTIMIZE] = x64_deoptimize,
    [IR_UNREACHABLE] = emit_trap,
};

static void emit_spill(Emitter *e, const LirValue *value, Register from) {
    asm_store(e->a, width_of(value->node), slot_operand(value->slot), from);
}

static void emit_definition(Emitter *e, const LirValue *value) {
    if (value && value_is_stored_when_defined(value))
        emit_spill(e, value, value->defined_in);
}

static void emit_block(Emitter *e, const LirBlock *block) {
    if (block->starts_loop)
        asm_align(e->a, LOOP_ALIGNMENT, LOOP_PADDING);
    asm_bind(e->a, (Label){block->label});
    FOR_EACH_ITEM(phi, block->phis) emit_definition(e, *phi);
    FOR_EACH_ITEM(instruction, block->instructions) {
        FOR_EACH_ITEM(move, instruction->moves) {
            if (move->to != AT_HOME)
                x64_load_value_briefly(e, move->to, move->value, move->from);
            else if (!move->value->stored_at_definition)
                emit_spill(e, move->value, move->from);
        }
        bool is_load = instruction->variant == VARIANT_UNSIGNED_LOAD || instruction->variant == VARIANT_SIGNED_LOAD;
        emitters[is_load ? IR_LOAD : instruction->node->op](e, instruction);
        emit_definition(e, instruction->result);
    }
}

static void emit_pool(Emitter *e) {
    if (e->pool.count)
        asm_align(e->a, sizeof(uint64_t), sizeof(uint64_t));
    FOR_EACH_ITEM(entry, e->pool) {
        asm_bind(e->a, entry->label);
        if (entry->is_function)
            x64_relocation_at(e, RELOCATION_FUNCTION, 0);
        asm_data(e->a, &entry->bits, sizeof entry->bits);
    }
}

static void add_relocation(Emitter *e, RelocationKind kind, uint32_t offset) {
    Relocation relocation = {kind, offset};
    // Only code that may be archived needs the others.
    if (relocation_names_metadata(relocation) || archives.output_path)
        LIST_PUSH_IN(e->lir->arena, e->describer.description.relocations, relocation);
}

static void add_outside_word(uint32_t offset, bool is_in_table, void *context) {
    add_relocation(context, is_in_table ? RELOCATION_OBJECT : RELOCATION_STUB, offset);
}

static void finish_description(Emitter *e) {
    CodeDescription *description = &e->describer.description;
    description->method = e->lir->graph->method;
    description->loop_bci = e->lir->graph->osr_bci == NOT_OSR ? NOT_A_LOOP : e->lir->graph->osr_bci;
    description->frame_words = e->lir->slot_count;
    FOR_EACH_ITEM(pending, e->sites) {
        if (pending->landing_pad.id)
            pending->site.landing_pad = asm_offset_of(e->a, pending->landing_pad);
        describe_add_site(&e->describer, asm_offset_of(e->a, pending->label) + pending->bias, &pending->site,
                          pending->instruction);
    }
    FOR_EACH_ITEM(pending, e->relocations) {
        add_relocation(e, pending->kind, asm_offset_of(e->a, pending->label) + (uint32_t)pending->distance);
    }
    asm_visit_outside_words(e->a, add_outside_word, e);
}

uint32_t x64_generate(Emitter *e) {
    Lir *lir = e->lir;
    FOR_EACH_ITEM(block, lir->layout)(*block)->label = asm_label(e->a).id;
    emit_prologue(e);
    for (uint32_t i = 0; i < lir->layout.count; i++) {
        e->next_block = (Label){i + 1 < lir->layout.count ? lir->layout.items[i + 1]->label : 0};
        emit_block(e, lir->layout.items[i]);
    }
    FOR_EACH_ITEM(detour, e->detours) {
        asm_bind(e->a, detour->entry);
        detour->emit(e, detour);
    }
    emit_pool(e);
    uint32_t size = asm_layout(e->a);
    finish_description(e);
    return size;
}
