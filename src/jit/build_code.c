// build_code.c: the instructions for constants, locals, the operand stack, arithmetic and control flow.
#include "base/options.h"
#include "jit/builder.h"
#include "jit/helpers.h"

// A way that was never taken is left out only if the other ways were taken at least this often.
enum { MIN_COUNT_TO_PRUNE = 12 };
// A case that takes this share of a switch is tested first.
static const float MIN_SHARE_TO_PEEL = 0.6F;

static ValueType pushed_type(Opcode opcode) {
    char letter = opcode_info[opcode].pushes[0];
    return letter == 'A' ? VALUE_REF : value_type_of(type_of_letter(letter));
}

static Node *small_constant(Graph *graph, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    if (opcode == OP_aconst_null)
        return constant_null(graph);
    if (opcode <= OP_iconst_5)
        return constant_int(graph, (int32_t)opcode - OP_iconst_0);
    if (opcode <= OP_lconst_1)
        return constant_long(graph, opcode - OP_lconst_0);
    if (opcode <= OP_dconst_1)
        return constant_real(graph, pushed_type(opcode), opcode - (opcode <= OP_fconst_2 ? OP_fconst_0 : OP_dconst_0));
    return constant_int(graph, instruction->operand);
}

// Copies the top `count` slots to below the `skipped` slots under them.
static void duplicate(Scope *scope, uint32_t count, uint32_t skipped) {
    Node **top = scope->frame.values + scope->method->max_locals + scope->frame.depth;
    memmove(top - skipped, top - skipped - count, (count + skipped) * sizeof(Node *));
    memmove(top - skipped - count, top, count * sizeof(Node *));
    scope->frame.depth += count;
}

static void build_stack_instruction(Builder *b, Opcode opcode) {
    Scope *scope = b->scope;
    if (opcode <= OP_pop2) {
        scope->frame.depth -= opcode - OP_pop + 1;
    } else if (opcode == OP_swap) {
        duplicate(scope, 1, 1);
        scope->frame.depth--;
    } else {
        duplicate(scope, (opcode - OP_dup) / 3 + 1, (opcode - OP_dup) % 3);
    }
}

static Node *build_division(Builder *b, IrOp op, Node *x, Node *y) {
    if (!value_is_float(x->type))
        build_check(b, comparison(COND_NOT_EQUAL, y, constant_of(b->graph, y->type, 0)), DEOPT_RANGE_CHECK,
                    HELPER(helper_throw_division), NULL, NULL);
    else if (op == IR_REM)
        return x->type == VALUE_F32 ? LEAF_CALL(b, helper_float_remainder, 0, VALUE_F32, x, y)
                                    : LEAF_CALL(b, helper_double_remainder, 0, VALUE_F64, x, y);
    return emit_binary(&b->emitter, op, x, y);
}

// From iadd to lxor the opcodes come in fours, one for each type, and then in twos.
static Node *build_arithmetic(Builder *b, Opcode opcode) {
    static const uint8_t in_fours[] = {IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_REM, IR_NEG};
    static const uint8_t in_twos[] = {IR_SHL, IR_SHR, IR_USHR, IR_AND, IR_OR, IR_XOR};
    IrOp op = opcode < OP_ishl ? in_fours[(opcode - OP_iadd) / 4] : in_twos[(opcode - OP_ishl) / 2];
    Node *y = build_pop(b);
    if (op == IR_NEG)
        return emit_unary(&b->emitter, op, y->type, y);
    Node *x = build_pop(b);
    return op == IR_DIV || op == IR_REM ? build_division(b, op, x, y) : emit_binary(&b->emitter, op, x, y);
}

static Node *build_three_way_compare(Builder *b, Opcode opcode) {
    Node *y = build_pop(b);
    Node *x = build_pop(b);
    Node *node = NODE(b->graph, IR_COMPARE, VALUE_I32, x, y);
    node->number = opcode == OP_fcmpg || opcode == OP_dcmpg ? 1 : -1;
    return emit(&b->emitter, node);
}

static bool may_prune(const Builder *b, uint32_t trap_bci, uint64_t count, uint64_t total) {
    return count == 0 && total >= MIN_COUNT_TO_PRUNE &&
           !broker_has_trapped(b->scope->method, trap_bci, DEOPT_UNREACHED);
}

static float share(uint64_t count, uint64_t total) { return ((float)count + 0.1F) / ((float)total + 0.2F); }

static Comparison pop_comparison(Builder *b, Opcode opcode) {
    Node *y = build_pop(b);
    if (opcode == OP_ifnull || opcode == OP_ifnonnull)
        return comparison(opcode == OP_ifnull ? COND_EQUAL : COND_NOT_EQUAL, y, constant_null(b->graph));
    // The opcodes are in the order of the conditions.
    TestCondition condition = (opcode - OP_ifeq) % (OP_if_icmpeq - OP_ifeq);
    return opcode < OP_if_icmpeq ? comparison(condition, y, constant_int(b->graph, 0))
                                 : comparison(condition, build_pop(b), y);
}

// A way that is left out resumes after the branch, which keeps the operands out of the state.
static void build_branch(Builder *b, const Instruction *instruction) {
    Comparison c = pop_comparison(b, instruction->opcode);
    BranchProfile profile = broker_branch_counts(b->scope->method, instruction->bci);
    uint64_t total = (uint64_t)profile.taken + profile.not_taken;
    uint32_t counts[] = {profile.taken, profile.not_taken};
    uint32_t targets[] = {(uint32_t)instruction->operand, instruction->bci + instruction->length};
    for (uint32_t side = 0; side < 2; side++) {
        Comparison avoided = side ? c : comparison_negated(c);
        if (!may_prune(b, targets[side], counts[side], total))
            continue;
        Answer answer = emit_decide(&b->emitter, &avoided);
        if (answer == ANSWER_NO)
            b->scope->lost_frequency += b->emitter.block->frequency;
        if (answer != ANSWER_YES)
            emit_guard(&b->emitter, avoided, DEOPT_UNREACHED, build_state_at(b, targets[side], b->scope->frame.depth));
        build_jump(b, targets[!side]);
        return;
    }
    Fork fork = build_fork(b, c, share(profile.taken, total));
    build_enter(b, fork.yes);
    build_jump(b, targets[0]);
    build_enter(b, fork.no);
    build_jump(b, targets[1]);
}

enum { PRUNED_TARGET = UINT32_MAX };

typedef struct {
    uint32_t bci; // or PRUNED_TARGET
    uint64_t count;
} SwitchWay;
typedef LIST_OF(SwitchWay) SwitchWays;

static uint32_t add_way(Builder *b, SwitchWays *ways, uint32_t bci, uint64_t count) {
    uint32_t number = 0;
    while (number < ways->count && ways->items[number].bci != bci)
        number++;
    if (number == ways->count)
        LIST_PUSH_IN(b->graph->arena, *ways, ((SwitchWay){bci, 0}));
    ways->items[number].count += count;
    return number;
}

static uint32_t target_of(const Instruction *instruction, SwitchTarget target) {
    return instruction->bci + (uint32_t)target.distance;
}

static void take_way(Builder *b, SwitchWay way) {
    if (way.bci == PRUNED_TARGET)
        build_unreached(b);
    build_jump(b, way.bci);
}

static void emit_switch(Builder *b, Node *key, const SwitchTarget *targets, uint32_t case_count,
                        const SwitchWays *by_bci, uint64_t total) {
    const Instruction *instruction = &b->scope->instruction;
    Node *node = NODE(b->graph, IR_SWITCH, VALUE_NONE, key);
    node->cases.items = ARENA_ARRAY(b->graph->arena, IrCase, case_count);
    SwitchWays ways = {0};
    SwitchWays lookup = *by_bci;
    uint64_t left = 0;
    for (uint32_t i = 0; i <= case_count; i++) {
        uint32_t bci = target_of(instruction, targets[i]);
        bool is_pruned = may_prune(b, instruction->bci, lookup.items[add_way(b, &lookup, bci, 0)].count, total);
        uint32_t successor = add_way(b, &ways, is_pruned ? PRUNED_TARGET : bci, targets[i].count);
        if (successor)
            node->cases.items[node->cases.count++] = (IrCase){targets[i].key, successor};
        left += targets[i].count;
    }
    if (ways.count == 1) {
        take_way(b, ways.items[0]);
        return;
    }
    Block *from = b->emitter.block;
    block_append(from, node);
    for (uint32_t i = 0; i < ways.count; i++) {
        bool is_pruned = ways.items[i].bci == PRUNED_TARGET;
        build_successor(
            b, from, is_pruned ? RARE : ((float)ways.items[i].count + 0.1F) / ((float)left + 0.1F * (float)ways.count));
        take_way(b, ways.items[i]);
    }
}

static void build_switch(Builder *b, const Instruction *instruction) {
    Node *key = build_pop(b);
    const SwitchProfile *profile = broker_switch_counts(b->scope->method, instruction->bci);
    uint32_t case_count = profile->case_count;
    // A copy that stands still, with the default first.
    SwitchTarget *targets = ARENA_ARRAY(b->graph->arena, SwitchTarget, case_count + 1);
    SwitchWays by_bci = {0};
    uint64_t total = 0;
    uint32_t hottest = 0;
    uint32_t constant_case = 0;
    for (uint32_t i = 0; i <= case_count; i++) {
        targets[i] = i ? profile->cases[i - 1] : profile->otherwise;
        add_way(b, &by_bci, target_of(instruction, targets[i]), targets[i].count);
        total += targets[i].count;
        hottest = targets[i].count > targets[hottest].count ? i : hottest;
        constant_case = i && node_is_constant(key, targets[i].key) ? i : constant_case;
    }
    if (key->op == IR_CONSTANT) {
        build_jump(b, target_of(instruction, targets[constant_case]));
        return;
    }
    if (hottest && total && share(targets[hottest].count, total) >= MIN_SHARE_TO_PEEL) {
        Node *hot_key = constant_int(b->graph, targets[hottest].key);
        Fork fork = build_fork(b, comparison(COND_EQUAL, key, hot_key), share(targets[hottest].count, total));
        build_enter(b, fork.yes);
        build_jump(b, target_of(instruction, targets[hottest]));
        build_enter(b, fork.no);
        memmove(&targets[hottest], &targets[hottest + 1], (case_count-- - hottest) * sizeof *targets);
    }
    if (b->emitter.reachable)
        emit_switch(b, key, targets, case_count, &by_bci, total);
}

static void build_return(Builder *b, Opcode opcode) {
    Scope *scope = b->scope;
    Node *value = opcode == OP_return ? NULL : emit_narrow(&b->emitter, scope->method->result_type, build_pop(b));
    if (method_is_root_constructor(scope->method))
        build_finalizer_registration(b);
    build_leave_scope(b);
    if (scope->caller) {
        build_outcome(b, scope->returns, value);
        return;
    }
    block_append(b->emitter.block, node_with_inputs(b->graph, IR_RETURN, VALUE_NONE, value != NULL, &value));
    emitter_abandon(&b->emitter);
}

static void build_store_local(Builder *b, uint32_t slot) {
    Node *value = b->scope->frame.values[slot] = build_pop(b);
    if (value->type == VALUE_I64 || value->type == VALUE_F64)
        b->scope->frame.values[slot + 1] = NULL;
}

static void build_load_constant(Builder *b, uint32_t index) {
    Node *value = broker_pool_constant(b->broker, b->scope->method->pool, index);
    if (value)
        build_push(b, value);
    else
        build_unreached(b);
}

void build_instruction(Builder *b) {
    static const uint8_t narrow_types[] = {TYPE_BYTE, TYPE_CHAR, TYPE_SHORT};
    const Instruction *instruction = &b->scope->instruction;
    Opcode opcode = instruction->opcode;
    Emitter *e = &b->emitter;
    Node **locals = b->scope->frame.values;
    switch (opcode) {
    case OP_nop: break;
    case OP_aconst_null ... OP_sipush: build_push(b, small_constant(b->graph, instruction)); break;
    case OP_ldc: build_load_constant(b, (uint32_t)instruction->operand); break;
    case OP_iload ... OP_aload: build_push(b, locals[instruction->operand]); break;
    case OP_istore ... OP_astore: build_store_local(b, (uint32_t)instruction->operand); break;
    case OP_pop ... OP_swap: build_stack_instruction(b, opcode); break;
    case OP_iadd ... OP_lxor: build_push(b, build_arithmetic(b, opcode)); break;
    case OP_iinc:
        locals[instruction->operand] = emit_add_constant(e, locals[instruction->operand], instruction->extra);
        break;
    case OP_i2l ... OP_d2f: build_push(b, emit_unary(e, IR_CONVERT, pushed_type(opcode), build_pop(b))); break;
    case OP_i2b ... OP_i2s: build_push(b, emit_narrow(e, narrow_types[opcode - OP_i2b], build_pop(b))); break;
    case OP_lcmp ... OP_dcmpg: build_push(b, build_three_way_compare(b, opcode)); break;
    case OP_ifeq ... OP_if_acmpne:
    case OP_ifnull:
    case OP_ifnonnull: build_branch(b, instruction); break;
    case OP_goto: build_jump(b, (uint32_t)instruction->operand); break;
    case OP_tableswitch:
    case OP_lookupswitch: build_switch(b, instruction); break;
    case OP_ireturn ... OP_return: build_return(b, opcode); break;
    case OP_invokevirtual ... OP_invokedynamic: build_invoke(b); break;
    default: build_object_instruction(b);
    }
}
