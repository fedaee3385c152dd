// builder.c: the order in which bytecode is visited, frames and their states, and where paths fork and meet.
#include "jit/builder.h"
#include "base/options.h"
#include "jit/build.h"
#include "jit/cfg.h"
#include "jit/intrinsics.h"

enum { MAX_NODES = 120000, MAX_OBJECTS = 4000, STRESS_PERIOD = 1021 };
// A loop counts for no more trips than these, or its rarest paths would seem worth inlining.
static const float MAX_TRIPS = 32;

void build_fail(Builder *b, const char *why) {
    if (b->emitter.reachable)
        b->failure = why;
    emitter_abandon(&b->emitter);
}

MethodShape *build_shape(Builder *b, Method *method) {
    for (uint32_t i = 0; i < b->shapes.count; i++)
        if (b->shapes.items[i]->method == method)
            return b->shapes.items[i];
    MethodShape *shape = method_shape_new(b->graph->arena, method, NOT_OSR);
    LIST_PUSH_IN(b->graph->arena, b->shapes, shape);
    return shape;
}

static uint32_t local_count(const Scope *scope) { return scope->method->max_locals; }
static Node **top_of(const Scope *scope, const Frame *frame) {
    return frame->values + local_count(scope) + frame->depth;
}
static bool is_wide(const Node *value) { return value->type == VALUE_I64 || value->type == VALUE_F64; }

static Frame copy_frame(const Builder *b, Frame frame) {
    Node **values = ARENA_ARRAY(b->graph->arena, Node *, local_count(b->scope) + b->scope->method->max_stack + 2);
    if (frame.values)
        memcpy(values, frame.values, (local_count(b->scope) + frame.depth) * sizeof(Node *));
    frame.values = values;
    return frame;
}

void build_push(Builder *b, Node *value) {
    Frame *frame = &b->scope->frame;
    Node **top = top_of(b->scope, frame);
    top[0] = value;
    top[1] = NULL;
    frame->depth += is_wide(value) ? 2 : 1;
}

Node *build_pop(Builder *b) {
    Frame *frame = &b->scope->frame;
    frame->depth -= top_of(b->scope, frame)[-1] ? 1 : 2;
    return *top_of(b->scope, frame);
}

FrameState *build_state_at(Builder *b, uint32_t bci, uint32_t depth) {
    Scope *scope = b->scope;
    FrameState *state = ARENA_NEW(b->graph->arena, FrameState);
    *state = (FrameState){.caller = scope->caller_state,
                          .method = scope->method,
                          .bci = bci,
                          .local_count = (uint16_t)local_count(scope),
                          .stack_count = (uint16_t)depth};
    for (const Lock *lock = scope->frame.locks; lock; lock = lock->outer)
        state->lock_count++;
    state->values = ARENA_ARRAY(b->graph->arena, Node *, state_value_count(state));
    const uint8_t *kinds = method_shape_locals(scope->shape, bci);
    for (uint32_t i = 0; i < state->local_count + depth; i++)
        if (i >= state->local_count || kinds[i] != SLOT_DEAD)
            state->values[i] = scope->frame.values[i];
    Node **entry = state->values + state_value_count(state);
    for (const Lock *lock = scope->frame.locks; lock; lock = lock->outer)
        *--entry = lock->object;
    return state;
}

FrameState *build_state_before(Builder *b) {
    Scope *scope = b->scope;
    if (!scope->state_before)
        scope->state_before = build_state_at(b, scope->instruction.bci, scope->depth_before);
    return scope->state_before;
}

FrameState *build_state_in_call(Builder *b) {
    FrameState *state = build_state_at(b, b->scope->instruction.bci, b->scope->frame.depth);
    state->in_call = true;
    return state;
}

void build_guard(Builder *b, Comparison c, DeoptReason reason) {
    if (emit_decide(&b->emitter, &c) != ANSWER_YES)
        emit_guard(&b->emitter, c, reason, build_state_before(b));
}

void build_unreached(Builder *b) { emit_deoptimize(&b->emitter, DEOPT_UNREACHED, build_state_before(b)); }

Block *build_successor(Builder *b, Block *from, float probability) {
    Block *block = block_new(b->graph);
    block->probability = probability;
    block->frequency = from->frequency * probability;
    block_add_edge(b->graph, from, block);
    emitter_enter(&b->emitter, block, 1);
    return block;
}

Fork build_fork(Builder *b, Comparison c, float probability) {
    Emitter *e = &b->emitter;
    Block *from = e->block;
    if (!e->reachable)
        return (Fork){NULL, NULL};
    Answer answer = emit_decide(e, &c);
    if (answer != ANSWER_UNKNOWN)
        return answer == ANSWER_YES ? (Fork){from, NULL} : (Fork){NULL, from};
    Node *branch = NODE(b->graph, IR_IF, VALUE_NONE, c.a, c.b);
    branch->test = c.test;
    block_append(from, branch);
    probability = MIN(MAX(probability, RARE), 1 - RARE);
    Block *yes = build_successor(b, from, probability);
    Block *no = build_successor(b, from, 1 - probability);
    facts_assume(b->graph, yes, c);
    facts_assume(b->graph, no, comparison_negated(c));
    return (Fork){yes, no};
}

bool build_enter(Builder *b, Block *block) {
    if (block)
        emitter_resume(&b->emitter, block);
    else if (b->emitter.reachable)
        emitter_abandon(&b->emitter);
    return block != NULL;
}

void build_outcome(Builder *b, Outcome **outcomes, Node *value) {
    if (!b->emitter.reachable)
        return;
    *outcomes = arena_copy(b->graph->arena, &(Outcome){*outcomes, b->emitter.block, value}, sizeof(Outcome));
    emitter_abandon(&b->emitter);
}

static Node *append_goto(Builder *b, Block *from, Block *to) {
    Node *jump = node_new(b->graph, IR_GOTO, VALUE_NONE, 0);
    block_append(from, jump);
    block_add_edge(b->graph, from, to);
    return jump;
}

static void enter_join(Builder *b, Block *join) {
    join->frequency = 0;
    FOR_EACH_BLOCK(predecessor, join->predecessors)
    join->frequency += predecessor->frequency;
    emitter_enter(&b->emitter, join, join->predecessors.count);
}

// `values` has one for each predecessor of the current block.
static Node *join_values(Builder *b, Node **values) {
    Block *join = b->emitter.block;
    bool differ = false;
    for (uint32_t i = 0; i < join->predecessors.count; i++) {
        TRY_OR_NULL(values[i] && values[i]->type == values[0]->type);
        differ |= values[i] != values[0];
    }
    if (!differ)
        return values[0];
    Node *phi = node_with_inputs(b->graph, IR_PHI, values[0]->type, join->predecessors.count, values);
    block_append(join, phi);
    phi->stamp = stamp_of_phi(phi);
    return phi;
}

Node *build_merge(Builder *b, Outcome *outcomes, ValueType type) {
    if (!outcomes || !outcomes->next) {
        build_enter(b, outcomes ? outcomes->block : NULL);
        return outcomes ? outcomes->value : constant_of(b->graph, type, 0);
    }
    Block *join = block_new(b->graph);
    NodeList values = {0};
    for (const Outcome *outcome = outcomes; outcome; outcome = outcome->next) {
        append_goto(b, outcome->block, join);
        LIST_PUSH_IN(b->graph->arena, values, outcome->value);
    }
    enter_join(b, join);
    return join_values(b, values.items);
}

void build_finish(Builder *b, Outcome *outcomes, ValueType type) {
    Scope *scope = b->scope;
    uint32_t next = scope->instruction.bci + scope->instruction.length;
    if (type == VALUE_NONE || !scope->shape->starts_block[next] ||
        !opcode_tests_result(scope->shape->code.bytecode[next])) {
        Node *value = build_merge(b, outcomes, type);
        if (type != VALUE_NONE)
            build_push(b, value);
        return;
    }
    build_enter(b, NULL);
    for (const Outcome *outcome = outcomes; outcome; outcome = outcome->next) {
        build_enter(b, outcome->block);
        build_push(b, outcome->value);
        build_jump(b, next);
        build_pop(b);
    }
}

static void check_same_locks(Builder *b, const Lock *one, const Lock *other) {
    for (; one != other; one = one->outer, other = other->outer) {
        if (!one || !other || one->object != other->object) {
            b->failure = "its monitors are not nested";
            return;
        }
    }
}

static void jump_back(Builder *b, const Path *header) {
    const Frame *frame = &b->scope->frame;
    check_same_locks(b, frame->locks, header->frame.locks);
    append_goto(b, b->emitter.block, header->block);
    for (uint32_t i = 0; i < local_count(b->scope) + frame->depth; i++) {
        Node *phi = header->frame.values[i];
        if (phi && phi->block == header->block)
            node_add_input(b->graph, phi, frame->values[i]);
    }
}

void build_jump(Builder *b, uint32_t bci) {
    Scope *scope = b->scope;
    if (!b->emitter.reachable)
        return;
    const Block *successor = method_shape_successor(scope->code_block, bci);
    uint32_t target = successor->id;
    for (const Loop *left = scope->code_block->loop; left && !loop_contains(left, successor); left = left->parent)
        b->emitter.block->frequency *= MAX(left->trips / MAX_TRIPS, 1);
    if (scope->headers[target]) {
        jump_back(b, scope->headers[target]);
    } else {
        Path path = {scope->waiting[target], b->emitter.block, copy_frame(b, scope->frame)};
        scope->waiting[target] = arena_copy(b->graph->arena, &path, sizeof path);
    }
    emitter_abandon(&b->emitter);
}

static void enter_path(Builder *b, const Path *path) {
    b->scope->frame = path->frame;
    emitter_resume(&b->emitter, path->block);
}

static void merge_paths(Builder *b, const Path *paths) {
    Scope *scope = b->scope;
    enter_path(b, paths);
    if (!paths->next)
        return;
    Block *join = block_new(b->graph);
    for (const Path *path = paths; path; path = path->next) {
        check_same_locks(b, path->frame.locks, paths->frame.locks);
        append_goto(b, path->block, join);
    }
    enter_join(b, join);
    Node **values = ARENA_ARRAY(b->graph->arena, Node *, join->predecessors.count);
    const uint8_t *kinds = method_shape_locals(scope->shape, scope->code_block->bci);
    for (uint32_t slot = 0; slot < local_count(scope) + scope->frame.depth; slot++) {
        uint32_t count = 0;
        for (const Path *path = paths; path; path = path->next)
            values[count++] = path->frame.values[slot];
        scope->frame.values[slot] =
            slot >= local_count(scope) || kinds[slot] != SLOT_DEAD ? join_values(b, values) : NULL;
    }
}

static void begin_loop(Builder *b) {
    Scope *scope = b->scope;
    uint32_t bci = scope->code_block->bci;
    Block *preheader = b->emitter.block;
    Block *header = block_new(b->graph);
    Node *jump = append_goto(b, preheader, header);
    if (!broker_has_trapped(scope->method, bci, DEOPT_LOOP_GUESS))
        jump->state = build_state_at(b, bci, scope->frame.depth);
    Loop *loop = scope->code_block->loop;
    if (loop->trips == 0)
        loop->trips = method_shape_trips(scope->shape, loop);
    header->frequency = preheader->frequency * MIN(loop->trips, MAX_TRIPS);
    emitter_enter(&b->emitter, header, 1);
    emitter_forget_memory(&b->emitter, ALL_ALIASES);

    bool *written = ARENA_ARRAY(b->graph->arena, bool, local_count(scope) + 1);
    method_shape_find_writes(scope->shape, loop, written);
    const uint8_t *kinds = method_shape_locals(scope->shape, bci);
    for (uint32_t slot = 0; slot < local_count(scope) + scope->frame.depth; slot++) {
        Node **value = &scope->frame.values[slot];
        if (slot < local_count(scope) && kinds[slot] == SLOT_DEAD) {
            *value = NULL;
        } else if (*value && (slot >= local_count(scope) || written[slot])) {
            *value = NODE(b->graph, IR_PHI, (*value)->type, *value);
            block_append(header, *value);
        }
    }
    Path path = {NULL, header, copy_frame(b, scope->frame)};
    scope->headers[scope->code_block->id] = arena_copy(b->graph->arena, &path, sizeof path);
    Node *poll = node_new(b->graph, IR_POLL, VALUE_NONE, 0);
    poll->state = build_state_at(b, bci, scope->frame.depth);
    emit(&b->emitter, poll);
}

// Under -XX:+DeoptimizeALot, all code counts down at each block and after each call, and whichever comes to zero gives
// up.
static void build_stress_guard(Builder *b) {
    static int32_t counter;
    Emitter *e = &b->emitter;
    Node *address = intrinsic_global(b, &counter);
    Node *count = emit_load(e, address, NULL, (Access){.type = TYPE_INT}, 0, stamp_of_type(TYPE_INT, NULL));
    count = emit_binary(e, IR_REM, emit_add_constant(e, count, 1), constant_int(b->graph, STRESS_PERIOD));
    emit_store(e, address, NULL, (Access){.type = TYPE_INT, .alias = ALIAS_FIXED}, count);
    build_guard(b, comparison(COND_NOT_EQUAL, count, constant_int(b->graph, 0)), DEOPT_INTRINSIC);
}

static void run_block(Builder *b) {
    Scope *scope = b->scope;
    uint32_t bci = scope->code_block->bci;
    do {
        bool follows_effect = opcode_info[scope->instruction.opcode].flags & OPCODE_THROWS;
        scope->instruction = instruction_decode(scope->shape->code.bytecode, bci);
        scope->depth_before = scope->frame.depth;
        scope->state_before = NULL;
        if (options.deoptimize_a_lot && (follows_effect || bci == scope->code_block->bci))
            build_stress_guard(b);
        build_instruction(b);
        bci += scope->instruction.length;
    } while (b->emitter.reachable && !scope->shape->starts_block[bci]);
    build_jump(b, bci);
}

// Whether each path should run the block's one instruction by itself, because it decides some of them.
static bool keeps_paths_apart(const Builder *b, const Path *paths) {
    const Scope *scope = b->scope;
    TRY(paths->next && !block_is_loop_header(scope->code_block) &&
        opcode_tests_result(scope->shape->code.bytecode[scope->code_block->bci]));
    for (const Path *path = paths; path; path = path->next)
        if (top_of(scope, &path->frame)[-1]->op == IR_CONSTANT)
            return true;
    return false;
}

static void run_scope(Builder *b, uint32_t first_bci) {
    Scope *scope = b->scope;
    BlockList blocks = scope->shape->blocks->blocks;
    scope->code_block = blocks.items[0];
    build_jump(b, first_bci);
    for (uint32_t id = 1; id < blocks.count && !b->failure; id++) {
        const Path *paths = scope->waiting[id];
        if (!paths)
            continue;
        scope->code_block = blocks.items[id];
        if (keeps_paths_apart(b, paths)) {
            for (const Path *path = paths; path; path = path->next) {
                enter_path(b, path);
                run_block(b);
            }
            continue;
        }
        merge_paths(b, paths);
        b->emitter.block->frequency += scope->lost_frequency;
        scope->lost_frequency = 0;
        if (block_is_loop_header(scope->code_block))
            begin_loop(b);
        run_block(b);
        broker_poll(b->broker);
        if (b->graph->node_count > MAX_NODES || b->graph->objects.count > MAX_OBJECTS)
            b->failure = "it is too large";
    }
}

static void open_scope(Builder *b, Scope *scope, MethodShape *shape) {
    uint32_t block_count = shape->blocks->blocks.count;
    *scope = (Scope){.caller = b->scope, .shape = shape, .method = shape->method};
    scope->waiting = ARENA_ARRAY(b->graph->arena, Path *, 2 * block_count);
    scope->headers = scope->waiting + block_count;
    b->scope = scope;
    scope->frame = copy_frame(b, scope->frame);
}

static void run_method(Builder *b, Node **arguments) {
    Method *method = b->scope->method;
    for (uint32_t slot = 0; slot < method->argument_slots; arguments++) {
        b->scope->frame.values[slot] = *arguments;
        slot += is_wide(*arguments) ? 2 : 1;
    }
    if (method->flags & ACC_SYNCHRONIZED)
        build_monitor_enter(
            b, method_is_static(method) ? broker_mirror(b->broker, method->holder) : b->scope->frame.values[0], 0);
    run_scope(b, 0);
}

void build_inlined(Builder *b, MethodShape *shape, Node **arguments, Outcome **returns) {
    FrameState *caller_state = build_state_in_call(b);
    Scope scope;
    open_scope(b, &scope, shape);
    scope.caller_state = caller_state;
    scope.returns = returns;
    scope.depth =
        scope.caller->depth + !(shape->method->annotations & (ANNOTATION_LAMBDA_FORM | ANNOTATION_FORCE_INLINE));
    run_method(b, arguments);
    b->scope = scope.caller;
}

static Node *entry_value(Builder *b, IrOp op, ValueType type, uint32_t number) {
    Node *node = node_new(b->graph, op, type, 0);
    node->number = (int32_t)number;
    block_append(b->emitter.block, node);
    return node;
}

static void run_from_call(Builder *b) {
    Method *method = b->scope->method;
    Node **arguments = ARENA_ARRAY(b->graph->arena, Node *, method->argument_slots + 1);
    uint32_t count = 0;
    if (!method_is_static(method)) {
        Node *receiver = arguments[count++] = entry_value(b, IR_PARAMETER, VALUE_REF, 0);
        receiver->stamp = stamp_of_type(TYPE_REFERENCE, class_is_interface(method->holder) ? NULL : method->holder);
        receiver->stamp.non_null = true;
    }
    for (Parameters p = parameters_of(symbol_text(method->descriptor)); parameters_next(&p); count++) {
        arguments[count] = entry_value(b, IR_PARAMETER, value_type_of(p.type), count);
        if (p.type == TYPE_REFERENCE)
            arguments[count]->stamp = stamp_of_type(p.type, broker_declared_class(method->holder, p.text));
    }
    run_method(b, arguments);
}

static void run_from_loop(Builder *b, uint32_t bci, uint32_t lock_count) {
    static const uint8_t types[SLOT_RETURN_ADDRESS + 1] = {[SLOT_INT] = VALUE_I32,
                                                           [SLOT_FLOAT] = VALUE_F32,
                                                           [SLOT_LONG] = VALUE_I64,
                                                           [SLOT_DOUBLE] = VALUE_F64,
                                                           [SLOT_REFERENCE] = VALUE_REF};
    Frame *frame = &b->scope->frame;
    const uint8_t *kinds = method_shape_locals(b->scope->shape, bci);
    for (uint32_t slot = 0; slot < local_count(b->scope); slot++) {
        if (!types[kinds[slot]])
            continue;
        frame->values[slot] = entry_value(b, IR_OSR_VALUE, types[kinds[slot]], slot);
        slot += is_wide(frame->values[slot]);
    }
    for (uint32_t i = 0; i < lock_count; i++)
        frame->locks = arena_copy(b->graph->arena, &(Lock){NULL, frame->locks}, sizeof(Lock));
    run_scope(b, bci);
}

const char *build_graph(Graph *graph, uint32_t osr_locks) {
    Builder b = {.graph = graph, .broker = graph->broker};
    MethodShape *shape = method_shape_new(graph->arena, graph->method, graph->osr_bci);
    if (shape->refusal)
        return shape->refusal;
    emitter_init(&b.emitter, graph, MIN(shape->code.length * 16 + 512, 8192U));
    emitter_enter(&b.emitter, graph->blocks.items[0], 0);
    Scope scope;
    open_scope(&b, &scope, shape);
    if (graph->osr_bci == NOT_OSR)
        run_from_call(&b);
    else
        run_from_loop(&b, (uint32_t)graph->osr_bci, osr_locks);
    if (!b.failure)
        REQUIRE(cfg_order_blocks(graph));
    return b.failure;
}
