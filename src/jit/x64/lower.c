// lower.c: instruction selection. Each block is walked backwards, so that a node's one user can fold it in as a memory
// operand, part of an address or a bit test before the node itself is reached.
#include "code/compiled_code.h"
#include "code/frame.h"
#include "jit/x64/barriers.h"

typedef struct {
    uint32_t use_count; // frame states count too
    uint32_t epoch;     // changes at each block, and after each node that may write memory
    bool is_folded;
} NodeInfo;

typedef struct {
    Lir *lir;
    NodeInfo *infos;
    Instruction *instruction; // being made
} Lowering;

static NodeInfo *info_of(const Lowering *lowering, const Node *node) { return &lowering->infos[node->id]; }

static void count_use(Node *node, void *context) {
    Lowering *lowering = context;
    info_of(lowering, node)->use_count++;
}

static void measure_state(Lir *lir, const FrameState *state) {
    uint32_t words = 0, locks = 0;
    for (; state; state = state->caller) {
        words += state->method->max_locals + state->method->max_stack + INTERPRETED_FRAME_WORDS;
        locks += state->lock_count;
    }
    lir->interpreted_words = MAX(lir->interpreted_words, words);
    lir->lock_count = MAX(lir->lock_count, locks);
}

static bool writes_nothing(const Node *node) {
    return node_is(node, IS_PURE | HAS_TEST) || (node_is(node, IS_REMOVABLE) && !node_is(node, IS_SAFEPOINT));
}

static void survey(Lowering *lowering) {
    Lir *lir = lowering->lir;
    uint32_t epoch = 0, mark = ++lir->graph->last_mark;
    FOR_EACH_BLOCK(block, lir->graph->blocks) {
        epoch++;
        for (Node *node = block->first; node; node = node->next) {
            info_of(lowering, node)->epoch = epoch;
            epoch += !writes_nothing(node);
            for (uint32_t i = 0; i < node->input_count; i++)
                if (node->inputs[i])
                    count_use(node->inputs[i], lowering);
            if (node->state && node->state->mark != mark)
                measure_state(lir, node->state);
            if (node->state)
                state_visit_new(node->state, mark, count_use, lowering);
            if (node_is(node, IS_CALL) && node_is(node, IS_SAFEPOINT))
                lir->slot_count = RETURN_ADDRESS_SLOT + 1;
        }
    }
}

static bool is_integer_constant(const Node *node) { return node->op == IR_CONSTANT && !value_is_float(node->type); }
static bool is_immediate(const Node *node) { return is_integer_constant(node) && fits_int32(node->bits); }
static bool is_zero(const Node *node) { return is_integer_constant(node) && node->bits == 0; }
static bool is_single_bit(const Node *node) {
    return is_integer_constant(node) && __builtin_popcountll((uint64_t)node->bits) == 1;
}
static bool names_metadata(const Node *node) { return node->op == IR_CLASS || node->op == IR_CLASS_INDEX; }

// Whether the instruction being made is all that needs the node.
static bool can_fold(const Lowering *lowering, const Node *node, IrOp op) {
    return node->op == op && info_of(lowering, node)->use_count == 1 &&
           node->block == lowering->instruction->node->block;
}

static void fold(const Lowering *lowering, const Node *node) { info_of(lowering, node)->is_folded = true; }

static void use(Lowering *lowering, uint32_t role, Node *node, Need need) {
    if (need == NEEDS_OPERAND && (names_metadata(node) || node->op == IR_THREAD))
        need = NEEDS_REGISTER;
    Instruction *instruction = lowering->instruction;
    instruction->uses[role] = (Use){.value = lir_value(lowering->lir, node), .need = need};
    instruction->use_count = MAX(instruction->use_count, role + 1);
}

// Narrower indexes wrap around, so only a long's additions and shifts can go into the address.
static Node *fold_into_address(Lowering *lowering, Node *part, bool may_scale) {
    Instruction *instruction = lowering->instruction;
    while (part->type == VALUE_I64 && (part->op == IR_ADD || part->op == IR_SHL) && is_immediate(part->inputs[1])) {
        int64_t amount = part->inputs[1]->bits;
        int64_t offset = instruction->offset + amount * (may_scale ? 1 << instruction->scale : 1);
        if (can_fold(lowering, part, IR_ADD) && fits_int32(offset))
            instruction->offset = (int32_t)offset;
        else if (may_scale && can_fold(lowering, part, IR_SHL) && amount >= 0 && instruction->scale + amount <= 3)
            instruction->scale += (uint8_t)amount;
        else
            break;
        fold(lowering, part);
        part = part->inputs[0];
    }
    return part;
}

static void use_address(Lowering *lowering, Node *access) {
    Instruction *instruction = lowering->instruction;
    instruction->access = access;
    instruction->offset = access->access.offset;
    instruction->scale = access->access.scale;
    Node *base = access->inputs[0], *index = access->inputs[1];
    // Without a base, the thread's register is meant.
    if (base->op != IR_THREAD)
        use(lowering, USE_BASE, fold_into_address(lowering, base, false), NEEDS_REGISTER);
    if (index)
        use(lowering, USE_INDEX, fold_into_address(lowering, index, true), NEEDS_REGISTER);
}

// A reference that is about to move is no more null than its copy.
static bool needs_barrier(const Node *load, const Node *user) {
    bool is_null_test = (user->op == IR_IF || user->op == IR_GUARD || user->op == IR_SELECT) &&
                        user->inputs[0] == load && user->inputs[1]->op == IR_CONSTANT;
    return x64_has_barrier(load) && (!is_null_test || x64_may_load_referent(load));
}

static bool is_foldable_load(const Lowering *lowering, const Node *node) {
    const Instruction *instruction = lowering->instruction;
    return can_fold(lowering, node, IR_LOAD) && !(node->flags & NODE_ORDERED) &&
           !needs_barrier(node, instruction->node) && !instruction->access &&
           info_of(lowering, node)->epoch == info_of(lowering, instruction->node)->epoch;
}

static bool is_memory_operand(const Lowering *lowering, const Node *node) {
    return is_foldable_load(lowering, node) && type_log2_size(node->access.type) >= W32;
}

static void use_memory(Lowering *lowering, Node *load) {
    fold(lowering, load);
    use_address(lowering, load);
}

// A second operand that is missing is the memory operand.
static void use_second(Lowering *lowering, Node *node) {
    if (is_memory_operand(lowering, node))
        use_memory(lowering, node);
    else
        use(lowering, USE_SECOND, node, NEEDS_OPERAND);
}

// The result takes the place of the first operand, so that had better be where the result should be.
static void use_as_accumulator(Lowering *lowering, Node *node) {
    use(lowering, USE_FIRST, node, NEEDS_OPERAND);
    LirValue *value = lowering->instruction->uses[USE_FIRST].value;
    if (!value->partner && !value->is_constant && info_of(lowering, node)->use_count == 1)
        value->partner = lowering->instruction->result;
}

static bool is_small_shift(const Lowering *lowering, const Node *node) {
    return can_fold(lowering, node, IR_SHL) && is_immediate(node->inputs[1]) && (uint64_t)node->inputs[1]->bits <= 3;
}

static bool lower_scaled_add(Lowering *lowering, Node *first, Node *second) {
    Instruction *instruction = lowering->instruction;
    if (is_immediate(second) && can_fold(lowering, first, IR_ADD) && !node_is(first->inputs[1], IS_CONSTANT) &&
        !is_memory_operand(lowering, first->inputs[0]) && !is_memory_operand(lowering, first->inputs[1])) {
        fold(lowering, first);
        instruction->offset = (int32_t)second->bits;
        second = first->inputs[1];
        first = first->inputs[0];
    } else if (!is_small_shift(lowering, first) && !is_small_shift(lowering, second)) {
        return false;
    }
    bool first_is_scaled = is_small_shift(lowering, first);
    Node *base = first_is_scaled ? second : first, *index = first_is_scaled ? first : second;
    if (is_small_shift(lowering, index)) {
        fold(lowering, index);
        instruction->scale = (uint8_t)index->inputs[1]->bits;
        index = index->inputs[0];
    }
    instruction->variant = VARIANT_SCALED;
    if (is_immediate(base) && !instruction->offset)
        instruction->offset = (int32_t)base->bits;
    else
        use(lowering, USE_FIRST, base, NEEDS_REGISTER);
    use(lowering, USE_SECOND, index, NEEDS_REGISTER);
    return true;
}

static bool is_better_second(const Lowering *lowering, const Node *first, const Node *second) {
    if (node_is(second, IS_CONSTANT) || is_memory_operand(lowering, second))
        return false;
    return node_is(first, IS_CONSTANT) || is_memory_operand(lowering, first) ||
           (info_of(lowering, second)->use_count == 1 && info_of(lowering, first)->use_count > 1);
}

// Whether `mask` keeps exactly the bits that a byte or short has in memory.
static bool is_masked_load(const Lowering *lowering, const Node *load, const Node *mask) {
    return is_immediate(mask) && is_foldable_load(lowering, load) && type_log2_size(load->access.type) < W32 &&
           mask->bits == (type_log2_size(load->access.type) == W8 ? UINT8_MAX : UINT16_MAX);
}

static void lower_load_variant(Lowering *lowering, Node *load, uint8_t variant) {
    lowering->instruction->variant = variant;
    use_memory(lowering, load);
}

static void lower_conversion(Lowering *lowering, Node *node) {
    Node *input = node->inputs[0];
    bool widens = node->op == IR_CONVERT && input->type == VALUE_I32 && node->type == VALUE_I64;
    if ((widens || node->op == IR_BIT_CAST) && is_memory_operand(lowering, input))
        lower_load_variant(lowering, input, widens ? VARIANT_SIGNED_LOAD : VARIANT_UNSIGNED_LOAD);
    else
        use(lowering, USE_FIRST, input, NEEDS_REGISTER);
}

static void lower_binary(Lowering *lowering, Node *node) {
    if (node->op == IR_AND && is_masked_load(lowering, node->inputs[0], node->inputs[1])) {
        lower_load_variant(lowering, node->inputs[0], VARIANT_UNSIGNED_LOAD);
        return;
    }
    bool swaps = node_is(node, IS_COMMUTATIVE) && is_better_second(lowering, node->inputs[0], node->inputs[1]);
    Node *first = node->inputs[swaps], *second = node->inputs[!swaps];
    if (node->op == IR_ADD && !value_is_float(node->type) && lower_scaled_add(lowering, first, second))
        return;
    use_as_accumulator(lowering, first);
    use_second(lowering, second);
}

static void lower_wide_arithmetic(Lowering *lowering, Node *node) {
    lowering->instruction->clobbers = register_bit(RDX);
    use(lowering, USE_FIRST, node->inputs[0], NEEDS_OPERAND);
    use(lowering, USE_SECOND, node->inputs[1], node_is(node->inputs[1], IS_CONSTANT) ? NEEDS_REGISTER : NEEDS_OPERAND);
}

static void lower_shift(Lowering *lowering, Node *node) {
    Node *count = node->inputs[1];
    bool is_three_operand = !is_immediate(count) && node->op != IR_ROTATE_LEFT && cpu_features()->has_bmi2;
    if (!is_immediate(count) && !is_three_operand)
        lowering->instruction->clobbers = register_bit(RCX);
    use_as_accumulator(lowering, node->inputs[0]);
    use(lowering, USE_SECOND, count, is_three_operand ? NEEDS_REGISTER : NEEDS_OPERAND);
}

// ucomisd sets the flags as an unsigned comparison does, and says "below" for NaN.
static void lower_float_test(Lowering *lowering, Node *first, Node *second) {
    Test test = lowering->instruction->test;
    bool is_less = test.condition == COND_LESS || test.condition == COND_LESS_EQUAL;
    bool swaps = test.condition > COND_NOT_EQUAL && is_less != test.if_unordered;
    if (swaps)
        lowering->instruction->test = test_swapped(test);
    use(lowering, USE_FIRST, swaps ? second : first, NEEDS_REGISTER);
    use_second(lowering, swaps ? first : second);
}

// Whether a byte or short can be compared where it lies.
static bool is_narrow_operand(const Lowering *lowering, const Node *node, const Node *constant, bool is_equality) {
    return is_equality && is_foldable_load(lowering, node) && is_immediate(constant) && constant->bits >= 0 &&
           constant->bits <= INT8_MAX;
}

static void lower_immediate_test(Lowering *lowering, Node *value, Node *constant) {
    Instruction *instruction = lowering->instruction;
    bool is_equality = instruction->test.condition <= COND_NOT_EQUAL;
    instruction->variant = VARIANT_IMMEDIATE_FIRST;
    if (is_equality && can_fold(lowering, value, IR_AND) &&
        (is_zero(constant) || (is_single_bit(constant) && constant == value->inputs[1]))) {
        fold(lowering, value);
        if (!is_zero(constant))
            instruction->test = test_negated(instruction->test);
        instruction->variant = VARIANT_BIT_TEST;
        constant = value->inputs[1];
        value = value->inputs[0];
    }
    bool is_immediate_operand = is_immediate(constant) || instruction->variant != VARIANT_BIT_TEST;
    use(lowering, USE_FIRST, constant, is_immediate_operand ? NEEDS_NOTHING : NEEDS_REGISTER);
    if (node_is(value, IS_CONSTANT))
        use(lowering, USE_SECOND, value, NEEDS_REGISTER);
    else if (is_narrow_operand(lowering, value, constant, is_equality))
        use_memory(lowering, value);
    else
        use_second(lowering, value);
}

static void lower_test(Lowering *lowering, Node *node) {
    Instruction *instruction = lowering->instruction;
    Node *first = node->inputs[0], *second = node->inputs[1];
    instruction->test = node->test;
    if (node->test.condition >= COND_SUBTYPE) {
        use(lowering, USE_FIRST, first, NEEDS_REGISTER);
        use(lowering, USE_SECOND, second, second->op == IR_CLASS ? NEEDS_NOTHING : NEEDS_REGISTER);
        return;
    }
    if (value_is_float(first->type)) {
        lower_float_test(lowering, first, second);
        return;
    }
    if (!node_is(second, IS_CONSTANT) &&
        (node_is(first, IS_CONSTANT) || (is_memory_operand(lowering, first) && !is_memory_operand(lowering, second)))) {
        instruction->test = test_swapped(node->test);
        first = node->inputs[1];
        second = node->inputs[0];
    }
    if (is_immediate(second) || names_metadata(second)) {
        lower_immediate_test(lowering, first, second);
    } else {
        use(lowering, USE_FIRST, first, NEEDS_REGISTER);
        use_second(lowering, second);
    }
}

static bool is_same_place(const Node *load, const Node *store) {
    return load->inputs[0] == store->inputs[0] && load->inputs[1] == store->inputs[1] &&
           load->access.type == store->access.type && load->access.offset == store->access.offset &&
           load->access.scale == store->access.scale;
}

static void lower_store(Lowering *lowering, Node *node) {
    Node *value = node->inputs[2];
    if (can_fold(lowering, value, IR_ADD) && !value_is_float(value->type) &&
        is_memory_operand(lowering, value->inputs[0]) && is_same_place(value->inputs[0], node)) {
        lowering->instruction->variant = VARIANT_UPDATE;
        fold(lowering, value);
        fold(lowering, value->inputs[0]);
        value = value->inputs[1];
    }
    bool is_direct = value->op == IR_CONSTANT && (value->type == VALUE_F32 || fits_int32(value->bits));
    use(lowering, USE_FIRST, value, is_direct ? NEEDS_NOTHING : NEEDS_REGISTER);
    use_address(lowering, node);
}

static void lower_atomic(Lowering *lowering, Node *node) {
    Instruction *instruction = lowering->instruction;
    instruction->result_is_early = true;
    use_address(lowering, node);
    bool compares = node->op == IR_COMPARE_EXCHANGE;
    use(lowering, USE_FIRST, node->inputs[2], compares ? NEEDS_REGISTER : NEEDS_NOTHING);
    if (compares)
        use(lowering, USE_SECOND, node->inputs[3], NEEDS_NOTHING);
}

static void lower_call(Lowering *lowering, Node *node) {
    Instruction *instruction = lowering->instruction;
    instruction->clobbers = node->op == IR_CALL_LEAF ? ~REGISTERS_KEPT_BY_C : ~0U;
    ArgumentCursor cursor = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        use(lowering, i, node->inputs[i], NEEDS_NOTHING);
        LirValue *value = instruction->uses[i].value;
        value->preferred = x64_next_argument(node, i, &cursor);
    }
}

static void lower_operands(Lowering *lowering, Node *node) {
    Instruction *instruction = lowering->instruction;
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR: lower_binary(lowering, node); break;
    case IR_DIV: (value_is_float(node->type) ? lower_binary : lower_wide_arithmetic)(lowering, node); break;
    case IR_REM:
    case IR_MUL_HIGH: lower_wide_arithmetic(lowering, node); break;
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
    case IR_ROTATE_LEFT: lower_shift(lowering, node); break;
    case IR_NEG:
    case IR_ABS:
    case IR_BYTE_SWAP: use_as_accumulator(lowering, node->inputs[0]); break;
    case IR_CONVERT:
    case IR_BIT_CAST: lower_conversion(lowering, node); break;
    case IR_FMA: use(lowering, USE_THIRD, node->inputs[2], NEEDS_REGISTER); // fall through
    case IR_MIN:
    case IR_MAX:
    case IR_COMPARE:
        use(lowering, USE_FIRST, node->inputs[0], NEEDS_REGISTER);
        use(lowering, USE_SECOND, node->inputs[1], NEEDS_REGISTER);
        break;
    case IR_SELECT:
        lower_test(lowering, node);
        use(lowering, USE_THIRD, node->inputs[2], NEEDS_OPERAND);
        use(lowering, USE_FOURTH, node->inputs[3], NEEDS_OPERAND);
        break;
    case IR_GUARD:
    case IR_IF: lower_test(lowering, node); break;
    case IR_INDEX_OF_CLASS:
        instruction->access = node;
        use(lowering, USE_BASE, node->inputs[0], NEEDS_REGISTER);
        break;
    case IR_LOAD:
        instruction->result_is_early = x64_has_barrier(node);
        use_address(lowering, node);
        break;
    case IR_STORE: lower_store(lowering, node); break;
    case IR_EXCHANGE:
    case IR_FETCH_ADD:
    case IR_COMPARE_EXCHANGE: lower_atomic(lowering, node); break;
    case IR_NEW_ARRAY:
        instruction->result_is_early = true;
        use(lowering, USE_FIRST, node->inputs[0], is_immediate(node->inputs[0]) ? NEEDS_NOTHING : NEEDS_REGISTER);
        break;
    case IR_MONITOR_ENTER:
        instruction->temporary_count = 1;
        use(lowering, USE_FIRST, node->inputs[0], NEEDS_REGISTER);
        break;
    case IR_MONITOR_EXIT: instruction->temporary_count = 2; break;
    case IR_SWITCH:
        instruction->temporary_count = 1;
        use(lowering, USE_FIRST, node->inputs[0], NEEDS_REGISTER);
        break;
    case IR_KEEP_ALIVE:
    case IR_RETURN:
        if (node->input_count && node->inputs[0])
            use(lowering, USE_FIRST, node->inputs[0], NEEDS_NOTHING);
        break;
    default:
        if (node_is(node, IS_CALL))
            lower_call(lowering, node);
        else if (node->input_count)
            use(lowering, USE_FIRST, node->inputs[0], NEEDS_REGISTER);
    }
}

// The last argument slot of parameter `number`.
static uint32_t parameter_slot(const Method *method, uint32_t number) {
    uint32_t slots = !method_is_static(method), count = slots;
    for (Parameters p = parameters_of(symbol_text(method->descriptor)); count <= number && parameters_next(&p); count++)
        slots += type_slots(p.type);
    return slots - 1;
}

// Returns whether an instruction must fetch the parameter from the thread.
static bool lower_parameter(Lowering *lowering, Node *node) {
    Lir *lir = lowering->lir;
    uint32_t slot = parameter_slot(lir->graph->method, (uint32_t)node->number);
    lowering->instruction->offset = (int32_t)slot;
    if (slot >= REGISTER_ARGUMENT_SLOTS)
        return true;
    LirValue *value = lir_value(lir, node);
    value->defined_in = value->is_float ? XMM0 + slot : argument_registers[slot];
    LIST_PUSH_IN(lir->arena, lir->blocks[0].phis, value);
    return false;
}

static void lower_phi(Lir *lir, LirBlock *block, Node *node) {
    LirValue *phi = lir_value(lir, node);
    LIST_PUSH_IN(lir->arena, block->phis, phi);
    for (uint32_t i = 0; i < node->input_count; i++) {
        LirValue *input = lir_value(lir, node->inputs[i]);
        bool is_back_edge = i > 0 && block_is_loop_header(node->block);
        if (!input->is_constant && input != phi && (!input->partner || is_back_edge))
            input->partner = phi;
    }
}

static bool is_null_check(const Node *node) {
    return node->op == IR_GUARD && node->test.condition == COND_NOT_EQUAL && node->inputs[0]->type == VALUE_REF &&
           is_zero(node->inputs[1]) && !node_is(node->inputs[0], IS_CONSTANT);
}

// Lets the next instruction that touches memory make the check, if it faults on null before it has any effect.
static bool make_null_check_implicit(Node *guard, Instruction *next) {
    while (node_is(next->node, IS_PURE) && !next->access)
        next++;
    bool is_simple = next->access && (next->access->op == IR_LOAD || next->access->op == IR_STORE ||
                                      next->access->op == IR_INDEX_OF_CLASS);
    if (!is_simple || next->null_check || next->uses[USE_INDEX].value || next->offset < 0 ||
        next->offset >= NULL_PAGE_SIZE)
        return false;
    if (!next->uses[USE_BASE].value || next->uses[USE_BASE].value->node != guard->inputs[0])
        return false;
    if (next->access->op == IR_STORE && x64_has_barrier(next->access))
        return false;
    next->null_check = guard;
    return true;
}

static void lower_block(Lowering *lowering, Block *block) {
    Lir *lir = lowering->lir;
    LirBlock *lowered = lir_block(lir, block);
    uint32_t count = 0;
    for (Node *node = block->first; node; node = node->next)
        count += node->op != IR_PHI;
    Instruction *end = ARENA_ARRAY(lir->arena, Instruction, count) + count, *first = end;
    for (Node *node = block->last; node; node = node->previous) {
        const NodeInfo *info = info_of(lowering, node);
        if (node->op == IR_PHI) {
            lower_phi(lir, lowered, node);
            continue;
        }
        if (info->is_folded || node->op == IR_THREAD || (is_null_check(node) && make_null_check_implicit(node, first)))
            continue;
        Instruction *instruction = lowering->instruction = first - 1;
        *instruction = (Instruction){.node = node, .result = node->type == VALUE_NONE ? NULL : lir_value(lir, node)};
        instruction->uses = ARENA_ARRAY(lir->arena, Use, node_is(node, IS_CALL) ? node->input_count : USE_LIMIT);
        if (node->op == IR_PARAMETER && !lower_parameter(lowering, node))
            continue;
        lower_operands(lowering, node);
        first--;
    }
    lowered->block = block;
    lowered->instructions.items = first;
    lowered->instructions.count = (uint32_t)(end - first);
}

void x64_lower(Lir *lir) {
    Graph *graph = lir->graph;
    lir->allocatable[0] = INTEGER_REGISTERS;
    lir->allocatable[1] = FLOAT_REGISTERS;
    lir->blocks = ARENA_ARRAY(lir->arena, LirBlock, graph->blocks.count);
    lir->value_of_node = ARENA_ARRAY(lir->arena, LirValue *, graph->node_count);
    Lowering lowering = {.lir = lir, .infos = ARENA_ARRAY(lir->arena, NodeInfo, graph->node_count)};
    survey(&lowering);
    for (uint32_t id = graph->blocks.count; id-- > 0;)
        lower_block(&lowering, graph->blocks.items[id]);
}
