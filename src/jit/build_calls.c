// build_calls.c: finds what a call runs, from types, the hierarchy, the profile and constant method handles.
#include "base/log.h"
#include "jit/builder.h"
#include "jit/intrinsics.h"
#include "runtime/throw.h"

// Where other classes have been seen too, one is worth a test of its own at this share of the calls.
static const float MIN_SHARE_TO_TEST = 0.3F;

// Calls for each entry to the code that make it worth finding out what this program's receivers are.
static const float MIN_FREQUENCY_TO_PROFILE_AGAIN = 8;

static void call_direct(Builder *b, Call call);
static void call_selecting(Builder *b, Call call, Class *named, bool has_profile);

Node *build_plain_call(Builder *b, const Call *call, IrOp op, Node *target) {
    Method *method = call->method;
    Node *node = node_with_inputs(b->graph, op, value_type_of(call->result_type), call->count, call->arguments);
    if (target)
        node_add_input(b->graph, node, target);
    node->call.method = target ? NULL : method;
    Text result = descriptor_result(symbol_text(method->descriptor));
    if (method->kind <= METHOD_NATIVE && method->result_type == call->result_type)
        node->stamp = stamp_of_type(call->result_type, broker_declared_class(method->holder, result));
    build_throwing(b, node, build_state_in_call(b), build_has_trapped(b, DEOPT_EXCEPTION));
    return call->result_type == TYPE_VOID ? NULL : node;
}

static void call_plainly(Builder *b, const Call *call, IrOp op) {
    if (b->emitter.reachable)
        build_outcome(b, call->outcomes, build_plain_call(b, call, op, NULL));
}

static Node *load_member(Builder *b, Node *object, uint32_t offset, BasicType type) {
    return emit_load(&b->emitter, object, NULL, (Access){.offset = (int32_t)offset, .type = (uint8_t)type}, 0,
                     (Stamp){0});
}

static void call_unknown_handle(Builder *b, Call call, Node *member) {
    MethodKind kind = call.method->kind;
    if (kind == METHOD_INVOKE_BASIC) {
        member = load_member(b, member, offsets.method_handle_form, TYPE_REFERENCE);
        member = load_member(b, member, offsets.lambda_form_entry, TYPE_REFERENCE);
    } else if (kind == METHOD_LINK_TO_STATIC || kind == METHOD_LINK_TO_SPECIAL) {
        call.count--;
    } else {
        call_plainly(b, &call, IR_CALL_DIRECT);
        return;
    }
    Node *resolved = load_member(b, member, offsets.member_name_method, TYPE_REFERENCE);
    Node *target = load_member(b, resolved, offsets.resolved_method_target, TYPE_LONG);
    build_outcome(b, call.outcomes, build_plain_call(b, &call, IR_CALL_COMPUTED, target));
}

static void call_through_handle(Builder *b, Call call) {
    MethodKind kind = call.method->kind;
    Node *member = call.arguments[kind == METHOD_INVOKE_BASIC ? 0 : call.count - 1];
    if (kind != METHOD_LINK_TO_STATIC)
        build_null_check(b, call.arguments[0]);
    Method *target = member->op == IR_OBJECT ? broker_member_target(b->broker, member->object) : NULL;
    if (!target || value_type_of(target->result_type) != value_type_of(call.result_type)) {
        call_unknown_handle(b, call, member);
        return;
    }
    call.count -= kind != METHOD_INVOKE_BASIC;
    call.method = target;
    if (kind == METHOD_LINK_TO_VIRTUAL || kind == METHOD_LINK_TO_INTERFACE)
        call_selecting(b, call, target->holder, false);
    else
        call_direct(b, call);
}

static void call_direct(Builder *b, Call call) {
    Method *method = call.method;
    if (!b->emitter.reachable)
        return;
    if (method->kind > METHOD_NATIVE) {
        call_through_handle(b, call);
        return;
    }
    if (broker_current_version(b->broker, method) != method || !intrinsic_build(b, &call))
        build_method_call(b, &call);
}

void build_method_call(Builder *b, const Call *call) {
    Method *method = broker_current_version(b->broker, call->method);
    const char *objection = inlining_objection(b, call, method, b->emitter.block->frequency);
    if (log_enabled[LOG_JIT_INLINING]) {
        int depth = 0;
        for (const Scope *scope = b->scope; scope; scope = scope->caller)
            depth += 2;
        LOG(LOG_JIT_INLINING, "%*s@%u %s: %s", depth, "", b->scope->instruction.bci, METHOD_NAME(method),
            objection ? objection : "inlined");
    }
    if (objection)
        call_plainly(b, call, IR_CALL_DIRECT);
    else
        build_inlined(b, build_shape(b, method), call->arguments, call->outcomes);
}

static void call_target(Builder *b, Call call, Method *target) {
    call.method = target;
    call_direct(b, call);
}

static void call_unknown(Builder *b, const Call *call) {
    if (b->emitter.reachable && !intrinsic_build_virtual(b, call))
        call_plainly(b, call, class_is_interface(call->method->holder) ? IR_CALL_INTERFACE : IR_CALL_VIRTUAL);
}

// A test for a class pays if it leads to inlining, or saves the search for an interface.
static bool is_worth_testing(Builder *b, const Call *call, Method *target, float share) {
    return class_is_interface(call->method->holder) || intrinsic_exists(target) ||
           !inlining_objection(b, call, target, b->emitter.block->frequency * share);
}

// A library call that had many receivers in the base archive's run may have one here, but archived code takes no
// profile. So the methods that lead to it go back to the interpreter, once, and this code gives up when it gets there.
static void profile_again(Builder *b) {
    broker_forget_receivers(b->scope->method, b->scope->instruction.bci);
    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        broker_profile_again(scope->method);
    build_unreached(b);
}

// Builds the call for the classes that the site has seen, and leaves the emitter where the receiver is none of them.
static void call_seen_classes(Builder *b, Call call, Class *named) {
    Emitter *e = &b->emitter;
    Node *receiver = call.arguments[0];
    SeenTypes seen = broker_seen_receivers(b->broker, b->scope->method, b->scope->instruction.bci);
    if (seen.is_borrowed && (!seen.complete || seen.count > 1) &&
        e->block->frequency >= MIN_FREQUENCY_TO_PROFILE_AGAIN && inlining_passes_known_object(&call))
        profile_again(b);
    bool may_guess = seen.complete && !build_has_trapped(b, DEOPT_TYPE_GUESS);
    Method *previous = NULL;
    float left = 1;
    for (uint32_t i = 0; i < seen.count && e->reachable; i++) {
        Class *klass = seen.classes[i];
        Method *target = broker_is_subtype(klass, named) ? broker_select(klass, call.method) : NULL;
        Comparison is_class =
            comparison(COND_EQUAL, emit_class_index(e, receiver), constant_class_index(b->graph, klass));
        // The profile may come from other callers of an inlined method.
        if (!target || emit_decide(e, &is_class) == ANSWER_NO) {
            may_guess = false;
            continue;
        }
        if ((!seen.complete && seen.shares[i] < MIN_SHARE_TO_TEST) ||
            (!(may_guess && previous) && !is_worth_testing(b, &call, target, seen.shares[i] / left)))
            return;
        if (may_guess && i == seen.count - 1)
            build_guard(b, is_class, DEOPT_TYPE_GUESS);
        Fork fork = build_fork(b, is_class, seen.shares[i] / left);
        build_enter(b, fork.yes);
        call_target(b, call, target);
        build_enter(b, fork.no);
        previous = target;
        left -= seen.shares[i];
    }
}

static void call_selecting(Builder *b, Call call, Class *named, bool has_profile) {
    Node *receiver = call.arguments[0];
    Stamp stamp = stamp_at(b->emitter.block, receiver);
    // The verifier checks a receiver against a class, but not against an interface.
    bool is_narrower = stamp.klass && broker_is_subtype(stamp.klass, named);
    bool is_checked = is_narrower || !class_is_interface(named);
    Method *resolved = call.method;
    Method *target = NULL;
    if (is_checked && (resolved->dispatch_index == NO_DISPATCH_INDEX || (resolved->flags & ACC_FINAL)))
        target = resolved;
    else if (is_narrower && stamp.exact)
        target = broker_select(stamp.klass, resolved);
    else if (is_checked)
        target = broker_unique_method(b->broker, is_narrower ? stamp.klass : named, resolved);
    if (target) {
        call_target(b, call, target);
        return;
    }
    if (has_profile)
        call_seen_classes(b, call, named);
    if (!b->emitter.reachable)
        return;
    if (!is_checked) {
        bool is_direct = resolved->dispatch_index == NO_DISPATCH_INDEX;
        target = is_direct ? resolved : broker_unique_method(b->broker, named, resolved);
        // Dispatch itself checks only the interface that declares the method.
        if (target || resolved->holder != named)
            build_guard(b, build_instance_comparison(b, receiver, constant_class(b->graph, named)), DEOPT_CLASS_CHECK);
    }
    if (target)
        call_target(b, call, target);
    else
        call_unknown(b, &call);
}

static Call pop_arguments(Builder *b, const LinkedSite *site, bool has_receiver) {
    Call call = {.method = site->method, .count = has_receiver + descriptor_parameter_count(site->descriptor)};
    call.result_type = type_of_letter(descriptor_result(site->descriptor).chars[0]);
    call.arguments = ARENA_ARRAY(b->graph->arena, Node *, call.count + 1);
    for (uint32_t i = call.count; i-- > 0;)
        call.arguments[i] = build_pop(b);
    if (site->appendix)
        call.arguments[call.count++] = site->appendix;
    return call;
}

void build_invoke(Builder *b) {
    Opcode opcode = b->scope->instruction.opcode;
    LinkedSite site = broker_call_site(b->broker, b->scope->method, b->scope->instruction.bci);
    if (!site.method) {
        build_unreached(b);
        return;
    }
    bool has_receiver = opcode != OP_invokestatic && opcode != OP_invokedynamic;
    Outcome *outcomes = NULL;
    Call call = pop_arguments(b, &site, has_receiver);
    call.outcomes = &outcomes;
    if (has_receiver)
        build_null_check(b, call.arguments[0]);
    if (opcode == OP_invokestatic)
        build_initialization_check(b, site.method->holder);
    if (opcode == OP_invokespecial && class_is_interface(b->scope->method->holder) &&
        !method_is_constructor(site.method))
        build_guard(b, emit_instance_test(&b->emitter, call.arguments[0], b->scope->method->holder), DEOPT_CLASS_CHECK);
    if (site.named && site.method->kind <= METHOD_NATIVE &&
        (opcode == OP_invokevirtual || opcode == OP_invokeinterface))
        call_selecting(b, call, site.named, true);
    else
        call_direct(b, call);
    build_finish(b, outcomes, value_type_of(call.result_type));
}
