// control.c: code for tests and for what they decide: branches, guards, selections and switches.
#include "jit/x64/generate.h"

enum { RECENT_EXITS = 4, SMALLEST_JUMP_TABLE = 5, JUMP_TABLE_SPARSENESS = 6, LONGEST_CASE_CHAIN = 3 };
#define DOMINANT_CASE 0.5F

// How the flags give a test's answer.
typedef struct {
    ConditionCode code;
    bool parity_decides; // NaN sets the zero flag too, so the answer is then `if_unordered`
} Verdict;

static Verdict emit_float_compare(Emitter *e, const Instruction *instruction, Operand second) {
    static const ConditionCode codes[] = {CC_EQUAL, CC_NOT_EQUAL, CC_BELOW, CC_ABOVE_EQUAL, CC_ABOVE, CC_BELOW_EQUAL};
    Test test = instruction->test;
    X64Opcode opcode = width_of(instruction->node->inputs[0]) == W64 ? X64_UCOMISD : X64_UCOMISS;
    asm_op(e->a, opcode, W32, register_of(instruction, USE_FIRST), second);
    return (Verdict){codes[test.condition], test.condition == (test.if_unordered ? COND_NOT_EQUAL : COND_EQUAL)};
}

static void emit_integer_compare(Emitter *e, const Instruction *instruction, Operand second) {
    const Use *first = &instruction->uses[USE_FIRST];
    Width width =
        instruction->access ? type_log2_size(instruction->access->access.type) : width_of(instruction->node->inputs[0]);
    int32_t immediate;
    bool is_immediate = use_is_immediate(first, &immediate);
    if (instruction->variant == VARIANT_PLAIN)
        asm_op(e->a, X64_CMP, width, first->reg, second);
    else if (instruction->variant == VARIANT_BIT_TEST && is_immediate)
        asm_test_imm(e->a, immediate >= 0 && immediate <= INT8_MAX ? W8 : width, second, immediate);
    else if (instruction->variant == VARIANT_BIT_TEST)
        asm_op(e->a, X64_TEST, width, first->reg, second);
    else if (!is_immediate)
        x64_compare_metadata(e, second, first->value->node);
    else if (immediate == 0 && second.kind == OPERAND_REGISTER)
        asm_op(e->a, X64_TEST, width, second.base, second);
    else
        asm_op_imm(e->a, X64_CMP, width, second, immediate);
}

static Verdict emit_compare(Emitter *e, const Instruction *instruction) {
    static const ConditionCode codes[] = {CC_EQUAL,   CC_NOT_EQUAL,  CC_LESS,  CC_GREATER_EQUAL,
                                          CC_GREATER, CC_LESS_EQUAL, CC_BELOW, CC_ABOVE_EQUAL,
                                          CC_ABOVE,   CC_BELOW_EQUAL};
    Operand second = x64_second_operand(e, instruction);
    x64_before_access(e, instruction);
    if (instruction->uses[USE_FIRST].value->is_float)
        return emit_float_compare(e, instruction, second);
    emit_integer_compare(e, instruction, second);
    return (Verdict){codes[instruction->test.condition], false};
}

// The two ends of a decision. The code falls through to `next`, if that is one of them.
typedef struct {
    Label yes, no, next;
    bool yes_is_likely;
} Fork;

static void emit_fork(Emitter *e, ConditionCode code, Fork fork) {
    bool jumps_on_yes = fork.no.id == fork.next.id || (fork.yes.id != fork.next.id && fork.yes_is_likely);
    asm_jump_if(e->a, jumps_on_yes ? code : cc_negated(code), jumps_on_yes ? fork.yes : fork.no);
    Label rest = jumps_on_yes ? fork.no : fork.yes;
    if (rest.id != fork.next.id)
        asm_jump(e->a, rest);
}

static void emit_subtype_search(Emitter *e, const Detour *detour) {
    const Instruction *instruction = detour->instruction;
    x64_load_use(e, SCRATCH, &instruction->uses[USE_SECOND]);
    asm_shift_imm(e->a, X64_SHL, W64, SCRATCH, 32);
    asm_op(e->a, X64_OR, W64, SCRATCH, in_register(register_of(instruction, USE_FIRST)));
    asm_call_outside(e->a, target_stubs.subtype);
    asm_op(e->a, X64_TEST, W32, SCRATCH, in_register(SCRATCH));
    emit_fork(e, CC_NOT_EQUAL, (Fork){.yes = detour->back, .no = detour->other, .yes_is_likely = true});
}

static Label subtype_search(Emitter *e, const Instruction *instruction, Fork fork) {
    Detour *detour = x64_detour(e, instruction, emit_subtype_search);
    detour->back = fork.yes;
    detour->other = fork.no;
    return detour->entry;
}

// The class of an object has an itable, and is no interface.
static bool is_class_of_object(const Node *node) {
    return node->op == IR_CLASS_AT && node->inputs[0]->op == IR_INDEX_OF_CLASS;
}

// The first probe of the itable usually decides.
static void emit_interface_test(Emitter *e, const Instruction *instruction, Fork fork) {
    const Node *target = instruction->node->inputs[1];
    Label search = subtype_search(e, instruction, fork);
    asm_move_imm(e->a, SCRATCH, target->klass->name->hash);
    load_itable_entry(e->a, SCRATCH, register_of(instruction, USE_FIRST));
    x64_compare_metadata(e, MEMBER(SCRATCH, ItableEntry, interface), target);
    if (fork.yes.id == fork.next.id && fork.yes_is_likely) {
        asm_jump_if(e->a, CC_NOT_EQUAL, search);
        return;
    }
    asm_jump_if(e->a, CC_EQUAL, fork.yes);
    asm_op_imm(e->a, X64_CMP, W32, MEMBER(SCRATCH, ItableEntry, interface), 0);
    emit_fork(e, CC_NOT_EQUAL, (Fork){.yes = search, .no = fork.no, .next = fork.next});
}

static void emit_subtype_test(Emitter *e, const Instruction *instruction, Fork fork) {
    const Node *target = instruction->node->inputs[1];
    Register candidate = register_of(instruction, USE_FIRST);
    if (target->op != IR_CLASS) {
        // NO_DISPLAY_SLOT reads the word after the display, which is no class.
        Register wanted = register_of(instruction, USE_SECOND);
        asm_load(e->a, W8, SCRATCH, MEMBER(wanted, Class, display_slot));
        asm_op(e->a, X64_CMP, W32, wanted, at_index(candidate, SCRATCH, W32, offsetof(Class, display)));
    } else if (target->klass->display_slot != NO_DISPLAY_SLOT) {
        x64_compare_metadata(
            e, at(candidate, (int32_t)(offsetof(Class, display) + target->klass->display_slot * sizeof(MetaPointer))),
            target);
        emit_fork(e, CC_EQUAL, fork);
        return;
    } else if (class_is_interface(target->klass) && is_class_of_object(instruction->node->inputs[0])) {
        emit_interface_test(e, instruction, fork);
        return;
    } else {
        x64_compare_metadata(e, in_register(candidate), target);
    }
    emit_fork(e, CC_EQUAL, (Fork){fork.yes, subtype_search(e, instruction, fork), fork.next, true});
}

static void emit_test(Emitter *e, const Instruction *instruction, Fork fork) {
    if (instruction->test.condition == COND_SUBTYPE) {
        emit_subtype_test(e, instruction, fork);
    } else if (instruction->test.condition == COND_NOT_SUBTYPE) {
        emit_subtype_test(e, instruction, (Fork){fork.no, fork.yes, fork.next, !fork.yes_is_likely});
    } else {
        Verdict verdict = emit_compare(e, instruction);
        if (verdict.parity_decides)
            asm_jump_if(e->a, CC_PARITY, instruction->test.if_unordered ? fork.yes : fork.no);
        emit_fork(e, verdict.code, fork);
    }
}

void x64_if(Emitter *e, const Instruction *instruction) {
    Block *const *successors = instruction->node->block->successors.items;
    emit_test(e, instruction,
              (Fork){block_label(e, successors[0]), block_label(e, successors[1]), e->next_block,
                     successors[0]->frequency >= successors[1]->frequency});
}

static void emit_exit_call(Emitter *e, const Instruction *instruction, Site site) {
    asm_call_outside(e->a, stubs.deoptimize);
    x64_site(e, instruction, site);
}

static void emit_exit(Emitter *e, const Detour *detour) { emit_exit_call(e, detour->instruction, detour->site); }

// Guards that would rebuild the same frames from the same places share an exit.
static Label exit_for(Emitter *e, const Instruction *instruction) {
    Site site = describe_site(&e->describer, instruction, instruction->node, SITE_EXIT);
    for (uint32_t i = e->detours.count; i-- > 0 && i + RECENT_EXITS >= e->detours.count;) {
        const Detour *old = &e->detours.items[i];
        if (old->emit == emit_exit && old->site.scope == site.scope && old->site.reason == site.reason &&
            old->site.virtual_objects == site.virtual_objects)
            return old->entry;
    }
    Detour *detour = x64_detour(e, instruction, emit_exit);
    detour->site = site;
    return detour->entry;
}

void x64_guard(Emitter *e, const Instruction *instruction) {
    Label passed = asm_label(e->a);
    emit_test(e, instruction, (Fork){passed, exit_for(e, instruction), passed, true});
    asm_bind(e->a, passed);
}

void x64_deoptimize(Emitter *e, const Instruction *instruction) {
    emit_exit_call(e, instruction, describe_site(&e->describer, instruction, instruction->node, SITE_EXIT));
}

static bool is_number(const Use *use, int32_t number) {
    int32_t immediate;
    return use_is_immediate(use, &immediate) && immediate == number;
}

static Operand emit_source_of_move(Emitter *e, const Use *use) {
    if (use->reg != AT_HOME || use->value->node->op != IR_CONSTANT)
        return x64_operand(e, use);
    x64_load_use(e, SCRATCH, use);
    return in_register(SCRATCH);
}

void x64_select(Emitter *e, const Instruction *instruction) {
    const Use *yes = &instruction->uses[USE_THIRD], *no = &instruction->uses[USE_FOURTH];
    Register result = result_of(instruction);
    Width width = width_of(instruction->node);
    Verdict verdict = emit_compare(e, instruction);
    if (verdict.parity_decides) {
        // Either flag on its own picks the same side.
        const Use *usual = instruction->test.if_unordered ? no : yes,
                  *other = instruction->test.if_unordered ? yes : no;
        x64_load_use(e, SCRATCH, usual);
        asm_move_if(e->a, CC_NOT_EQUAL, width, SCRATCH, x64_operand(e, other));
        asm_move_if(e->a, CC_PARITY, width, SCRATCH, x64_operand(e, other));
        asm_move(e->a, width, result, SCRATCH);
    } else if ((is_number(yes, 1) && is_number(no, 0)) || (is_number(yes, 0) && is_number(no, 1))) {
        asm_move_imm(e->a, result, 0);
        asm_set(e->a, is_number(yes, 1) ? verdict.code : cc_negated(verdict.code), result);
    } else {
        bool starts_with_yes = yes->reg == result || (no->reg != result && yes->value->is_constant);
        x64_load_use(e, result, starts_with_yes ? yes : no);
        asm_move_if(e->a, starts_with_yes ? cc_negated(verdict.code) : verdict.code, width, result,
                    emit_source_of_move(e, starts_with_yes ? no : yes));
    }
}

static Label case_label(const Emitter *e, const Node *node, uint32_t successor) {
    return block_label(e, node->block->successors.items[successor]);
}

static void emit_jump_table(Emitter *e, const Detour *detour) {
    const Node *node = detour->instruction->node;
    const IrCase *next = node->cases.items + detour->cases.first, *end = next + detour->cases.count;
    for (int64_t key = next->key; next < end; key++)
        asm_label_distance(e->a, case_label(e, node, next->key == key ? next++->successor : 0), detour->entry);
}

static void emit_table_jump(Emitter *e, const Instruction *instruction, uint32_t first, uint32_t count) {
    const IrCase *cases = instruction->node->cases.items + first;
    Register table = instruction->temporaries[0];
    Detour *detour = x64_detour(e, instruction, emit_jump_table);
    detour->cases.first = first;
    detour->cases.count = count;
    asm_op(e->a, X64_LEA, W32, SCRATCH, at(register_of(instruction, USE_FIRST), (int32_t)(0U - (uint32_t)cases->key)));
    asm_op_imm(e->a, X64_CMP, W32, in_register(SCRATCH), cases[count - 1].key - cases->key);
    asm_jump_if(e->a, CC_ABOVE, case_label(e, instruction->node, 0));
    asm_op(e->a, X64_LEA, W64, table, at_label(detour->entry));
    asm_op(e->a, X64_MOVSXD, W64, SCRATCH, at_index(table, SCRATCH, W32, 0));
    asm_op(e->a, X64_ADD, W64, SCRATCH, in_register(table));
    asm_unary(e->a, X64_JMP, W32, in_register(SCRATCH));
}

static void emit_key_comparison(Emitter *e, const Instruction *instruction, const IrCase *one) {
    asm_op_imm(e->a, X64_CMP, W32, in_register(register_of(instruction, USE_FIRST)), one->key);
}

static void emit_case(Emitter *e, const Instruction *instruction, const IrCase *one) {
    emit_key_comparison(e, instruction, one);
    asm_jump_if(e->a, CC_EQUAL, case_label(e, instruction->node, one->successor));
}

// With `is_last`, the next block follows this code.
static void emit_cases(Emitter *e, const Instruction *instruction, uint32_t first, uint32_t count, bool is_last) {
    const Node *node = instruction->node;
    const IrCase *cases = node->cases.items + first;
    if (count >= SMALLEST_JUMP_TABLE &&
        (int64_t)cases[count - 1].key - cases->key < (int64_t)count * JUMP_TABLE_SPARSENESS) {
        emit_table_jump(e, instruction, first, count);
    } else if (count == 0) {
        asm_jump(e->a, case_label(e, node, 0));
    } else if (count <= LONGEST_CASE_CHAIN) {
        for (uint32_t i = 0; i + 1 < count; i++)
            emit_case(e, instruction, &cases[i]);
        emit_key_comparison(e, instruction, &cases[count - 1]);
        emit_fork(e, CC_EQUAL,
                  (Fork){case_label(e, node, cases[count - 1].successor), case_label(e, node, 0),
                         is_last ? e->next_block : (Label){0}, true});
    } else {
        uint32_t half = count / 2;
        Label above = asm_label(e->a);
        emit_case(e, instruction, &cases[half]);
        asm_jump_if(e->a, CC_GREATER, above);
        emit_cases(e, instruction, first, half, false);
        asm_bind(e->a, above);
        emit_cases(e, instruction, first + half + 1, count - half - 1, is_last);
    }
}

// The one key that leads to a successor which most runs go to, or NULL.
static const IrCase *dominant_case(const Node *node) {
    const IrCase *found = NULL;
    for (const IrCase *one = node->cases.items; one < node->cases.items + node->cases.count; one++) {
        if (!one->successor ||
            node->block->successors.items[one->successor]->frequency <= node->block->frequency * DOMINANT_CASE)
            continue;
        if (found)
            return NULL;
        found = one;
    }
    return found;
}

void x64_switch(Emitter *e, const Instruction *instruction) {
    const Node *node = instruction->node;
    const IrCase *dominant = node->cases.count > LONGEST_CASE_CHAIN ? dominant_case(node) : NULL;
    if (dominant)
        emit_case(e, instruction, dominant);
    emit_cases(e, instruction, 0, node->cases.count, true);
}
