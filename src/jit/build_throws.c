// build_throws.c: checks, exceptions and monitors.
// Code for an exception is built only where the interpreter has seen one. Elsewhere the frame is deoptimised as the
// exception passes, the interpreter finds the handler, and the next compilation knows better.
#include "jit/builder.h"
#include "jit/helpers.h"

static bool covers(Handler handler, uint32_t bci) { return bci >= handler.start && bci < handler.end; }

// Whether an exception from the current instruction concerns any of the frames.
static bool frames_care(const Builder *b) {
    for (const Scope *scope = b->scope; scope; scope = scope->caller) {
        if (scope->frame.locks)
            return true;
        for (uint32_t i = 0; i < scope->shape->code.handler_count; i++)
            if (covers(code_handler(&scope->shape->code, i), scope->instruction.bci))
                return true;
    }
    return false;
}

static void end_block(Builder *b, Node *last) {
    block_append(b->emitter.block, last);
    emitter_abandon(&b->emitter);
}

static void throw_in_interpreter(Builder *b, Node *exception) {
    Node *call = NODE(b->graph, IR_CALL_RUNTIME, VALUE_NONE, exception);
    call->call.function = HELPER(helper_throw);
    call->state = build_state_at(b, b->scope->instruction.bci, 0);
    call->flags |= NODE_DEOPT_ON_THROW;
    emit(&b->emitter, call);
    end_block(b, node_new(b->graph, IR_UNREACHABLE, VALUE_NONE, 0));
}

static void enter_handler(Builder *b, Node *exception, uint32_t bci) {
    Frame saved = b->scope->frame;
    Node **operands = saved.values + b->scope->method->max_locals;
    Node *saved_operands[] = {operands[0], operands[1]};
    b->scope->frame.depth = 0;
    build_push(b, exception);
    build_jump(b, bci);
    memcpy(operands, saved_operands, sizeof saved_operands);
    b->scope->frame = saved;
}

static void try_handlers(Builder *b, Node *exception) {
    Scope *scope = b->scope;
    for (uint32_t i = 0; i < scope->shape->code.handler_count && b->emitter.reachable; i++) {
        Handler handler = code_handler(&scope->shape->code, i);
        if (!covers(handler, scope->instruction.bci))
            continue;
        Class *caught =
            handler.catch_type ? broker_pool_class(scope->method->pool, handler.catch_type) : library.classes.Object;
        if (!caught || !method_shape_successor(scope->code_block, handler.handler)) {
            throw_in_interpreter(b, exception);
            return;
        }
        Fork fork = build_fork(b, emit_instance_test(&b->emitter, exception, caught), 0.8F);
        build_enter(b, fork.yes);
        enter_handler(b, exception, handler.handler);
        build_enter(b, fork.no);
    }
}

// The frames stay as they are, for the path on which nothing is thrown.
void build_throw(Builder *b, Node *exception) {
    Scope *innermost = b->scope;
    for (Scope *scope = innermost; scope && b->emitter.reachable; scope = scope->caller) {
        b->scope = scope;
        try_handlers(b, exception);
        const Lock *locks = scope->frame.locks;
        bool holds_others = locks && (locks->outer || !(scope->method->flags & ACC_SYNCHRONIZED));
        if (holds_others)
            throw_in_interpreter(b, exception);
        else
            build_leave_scope(b);
        scope->frame.locks = locks;
    }
    b->scope = innermost;
    end_block(b, NODE(b->graph, IR_UNWIND, VALUE_NONE, exception));
}

Node *build_throwing(Builder *b, Node *node, FrameState *state, bool throws) {
    node->state = state;
    emit(&b->emitter, node);
    if (!b->emitter.reachable || !frames_care(b))
        return node;
    if (!throws) {
        node->flags |= NODE_DEOPT_ON_THROW;
        return node;
    }
    Block *from = b->emitter.block;
    block_append(from, node_new(b->graph, IR_CALLED, VALUE_NONE, 0));
    Block *returned = build_successor(b, from, 0.97F);
    build_successor(b, from, 0.03F);
    Node *exception = node_new(b->graph, IR_CATCH, VALUE_REF, 0);
    exception->stamp = (Stamp){.klass = library.classes.Throwable, .non_null = true};
    build_throw(b, emit(&b->emitter, exception));
    build_enter(b, returned);
    return node;
}

Node *build_runtime_call(Builder *b, Helper helper, FrameState *state, Node *node) {
    node->call.function = helper;
    return build_throwing(b, node, state, build_has_trapped(b, DEOPT_EXCEPTION));
}

Node *build_leaf_call(Builder *b, Helper helper, uint64_t writes, Node *node) {
    node->call.function = helper;
    node->call.writes = writes;
    return emit(&b->emitter, node);
}

void build_check(Builder *b, Comparison c, DeoptReason reason, Helper thrower, Node *x, Node *y) {
    if (!thrower || !build_has_trapped(b, reason)) {
        build_guard(b, c, reason);
        return;
    }
    Fork fork = build_fork(b, c, 0.999F);
    if (build_enter(b, fork.no)) {
        Node *call =
            node_with_inputs(b->graph, IR_CALL_RUNTIME, VALUE_NONE, (x != NULL) + (y != NULL), (Node *[]){x, y});
        build_runtime_call(b, thrower, build_state_before(b), call);
        end_block(b, node_new(b->graph, IR_UNREACHABLE, VALUE_NONE, 0));
    }
    build_enter(b, fork.yes);
}

void build_null_check(Builder *b, Node *object) {
    if (!stamp_at(b->emitter.block, object).non_null)
        build_check(b, comparison(COND_NOT_EQUAL, object, constant_null(b->graph)), DEOPT_NULL_CHECK,
                    HELPER(helper_throw_null_pointer), NULL, NULL);
}

void build_monitor_enter(Builder *b, Node *object, uint32_t next_bci) {
    Frame *frame = &b->scope->frame;
    frame->locks = arena_copy(b->graph->arena, &(Lock){object, frame->locks}, sizeof(Lock));
    Node *enter = NODE(b->graph, IR_MONITOR_ENTER, VALUE_NONE, object);
    enter->state = build_state_at(b, next_bci, frame->depth);
    emit(&b->emitter, enter);
}

static void leave_newest_monitor(Builder *b) {
    Frame *frame = &b->scope->frame;
    emit(&b->emitter, NODE(b->graph, IR_MONITOR_EXIT, VALUE_NONE, frame->locks->object));
    frame->locks = frame->locks->outer;
}

void build_monitor_exit(Builder *b, Node *object) {
    const Lock *lock = b->scope->frame.locks;
    bool is_methods_own = lock && !lock->outer && (b->scope->method->flags & ACC_SYNCHRONIZED);
    if (!lock || is_methods_own || (lock->object && lock->object != object)) {
        build_fail(b, "its monitors are not nested");
        return;
    }
    if (!lock->object) {
        // The interpreter entered it, so only the lock stack knows which object it was.
        Node *thread = emit(&b->emitter, node_new(b->graph, IR_THREAD, VALUE_I64, 0));
        Node *top = emit_load(&b->emitter, thread, NULL,
                              (Access){.offset = offsetof(Thread, lock_top), .type = TYPE_LONG}, 0, (Stamp){0});
        Access entry = {.offset = -(int32_t)sizeof(LockEntry), .type = TYPE_REFERENCE};
        build_guard(b, comparison(COND_EQUAL, emit_load(&b->emitter, top, NULL, entry, 0, (Stamp){0}), object),
                    DEOPT_UNREACHED);
    }
    leave_newest_monitor(b);
}

void build_leave_scope(Builder *b) {
    if (b->scope->method->flags & ACC_SYNCHRONIZED)
        leave_newest_monitor(b);
    if (b->scope->frame.locks)
        build_fail(b, "its monitors are not nested");
}
