// transfers.c: moves control between C, interpreted, native and compiled methods, and unwinds exceptions.
#include "interp/execute.h"

#include "base/options.h"
#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/call.h"
#include "runtime/continuation.h"
#include "runtime/linkage_errors.h"
#include "runtime/linking.h"
#include "runtime/monitor.h"
#include "runtime/native.h"
#include "runtime/park.h"
#include "runtime/resolve.h"
#include "runtime/throw.h"
#include "runtime/virtual_monitor.h"
#include "threads/safepoint.h"

static const Transfer throwing = {.kind = TRANSFER_THROW};
static const Transfer resuming = {.kind = TRANSFER_RESUME};

static void pop_frame(Thread *t) { t->top += ((InterpretedFrame *)t->top)->caller_distance; }

// False if the method returns with monitors that it entered.
static bool release_monitors(Thread *t, InterpretedFrame *frame) {
    bool is_balanced = frame->lock_count == 0;
    for (; frame->lock_count > 0; frame->lock_count--)
        monitor_exit_top(t);
    return is_balanced;
}

static void unlock_and_pop(Thread *t) {
    if (((InterpretedFrame *)t->top)->method->flags & ACC_SYNCHRONIZED)
        monitor_exit_top(t);
    pop_frame(t);
}

Transfer leave_frame(Thread *t, Value result) {
    if (!release_monitors(t, (InterpretedFrame *)t->top)) {
        throw_plain(t, ILLEGAL_MONITOR_STATE_EXCEPTION);
        return throwing;
    }
    unlock_and_pop(t);
    return (Transfer){TRANSFER_RETURN, .value = result};
}

// NULL if it can't be resolved, and then the error replaces the pending exception.
static Class *resolve_catch_type(Thread *t, Pool *pool, uint16_t catch_type) {
    Class *caught = catch_type ? peek_class(pool, catch_type) : library.classes.Throwable;
    if (!caught) {
        HANDLE_SCOPE(t);
        Handle exception = handle_new(t, exception_take(t));
        TRY_OR_NULL(caught = resolve_class(t, pool, catch_type));
        throw_object(t, deref(exception));
    }
    return caught;
}

static Transfer unwind(Thread *t, InterpretedFrame *frame) {
    Method *method = frame->method;
    CodeInfo code = method_code_info(method);
    uint32_t bci = frame_bci(frame);
    frame->depth = 0;
    if (!(profile_traps(method, bci) & TRAP_THREW))
        profile_add_traps(method, bci, TRAP_THREW);
    for (uint32_t i = 0; i < code.handler_count; i++) {
        Handler handler = code_handler(&code, i);
        if (bci < handler.start || bci >= handler.end)
            continue;
        const Class *caught = resolve_catch_type(t, method->pool, handler.catch_type);
        // As on HotSpot, the error comes from the handler: an enclosing try can catch it, and a sibling clause can't.
        if (!caught)
            bci = handler.handler;
        if (!caught || !object_is_instance(ref_object(t->exception), caught))
            continue;
        // A loop may be made of nothing but a throw and its handler.
        if (handler.handler <= bci)
            thread_poll(t);
        frame->pc = method->code + handler.handler;
        frame->depth = 1;
        *frame_operands(frame) = object_value(exception_take(t));
        return resuming;
    }
    if (!release_monitors(t, frame))
        throw_plain(t, ILLEGAL_MONITOR_STATE_EXCEPTION);
    unlock_and_pop(t);
    return throwing;
}

static Method *member_target(const Object *member_name) {
    return OBJECT_FIELD(Method *, heap_load(member_name, offsets.member_name_method), offsets.resolved_method_target);
}

static Method *select_for(Thread *t, const Object *receiver, Method *method) {
    TRY_OR_NULL(receiver || throw_null_pointer(t));
    return method_select(t, object_class(receiver), method);
}

// The method that a method handle intrinsic tail-calls. NULL if it throws.
static Method *intrinsic_target(Thread *t, const Method *intrinsic, const Value *arguments) {
    const Object *first = value_object(arguments[0]);
    if (intrinsic->kind == METHOD_INVOKE_BASIC)
        return member_target(heap_load(heap_load(first, offsets.method_handle_form), offsets.lambda_form_entry));
    Method *target = member_target(value_object(arguments[1 - intrinsic->argument_slots]));
    switch (intrinsic->kind) {
    case METHOD_LINK_TO_STATIC: return target;
    case METHOD_LINK_TO_SPECIAL: return first || throw_null_pointer(t) ? target : NULL;
    default: return select_for(t, first, target);
    }
}

static Transfer run_native(Thread *t, Method *method, Value *arguments) {
    Value result = {0};
    bool returned = native_call(t, method, (Arguments){arguments}, &result);
    unlock_and_pop(t);
    if (UNLIKELY(t->lock_is_owed)) {
        t->lock_is_owed = false;
        return resuming;
    }
    return returned ? (Transfer){TRANSFER_RETURN, .value = result} : throwing;
}

static void count_call(Thread *t, Method *method) {
    method_prepare(method);
    if ((++method->invocations % INVOCATION_PERIOD == 0 || compile_at_first_call) && !method->compiled)
        compiled_method_is_hot(t, method);
}

// t->top is the caller, and the arguments lie just below it.
static Transfer call(Thread *t, Method *method, TransferKind kind) {
    Value *caller = t->top;
    Value *arguments = caller - 1 - (caller->bits == FRAME_TAG_INTERPRETED ? ((InterpretedFrame *)caller)->depth : 0);
    if (kind == TRANSFER_SELECT_AND_CALL)
        method = select_for(t, value_object(*arguments), method);
    while (method && method->kind >= METHOD_INVOKE_BASIC)
        method = intrinsic_target(t, method, arguments);
    if (!method)
        return throwing;
    method = method_current(method);
    if (method->kind == METHOD_ABSTRACT) {
        throw_abstract_method(t, object_class(value_object(*arguments)), method, NULL);
        return throwing;
    }
    InterpretedFrame *frame = frame_for_call(method, arguments);
    if (frame_lowest_address(frame, method) < t->stack_floor) {
        throw_stack_overflow(t);
        return throwing;
    }
    bool may_run_code = method->kind == METHOD_BYTECODE && kind != TRANSFER_INTERPRET;
    if (may_run_code && LOAD_ACQUIRE(method->compiled) && !thread_must_poll(t))
        return compiled_call(t, method, arguments);

    frame_begin(frame, method, caller);
    frame->pc = NULL;
    frame->depth = 0;
    t->top = (Value *)frame;
    thread_poll(t);
    if (UNLIKELY(thread_owes_exception(t)) && !park_check_stop(t)) {
        pop_frame(t);
        return throwing;
    }
    if (method->kind == METHOD_BYTECODE) {
        if (!LOAD_ACQUIRE(method->code))
            compiled_method_is_first_called(t, method);
        if (!may_run_code || !LOAD_ACQUIRE(method->compiled))
            count_call(t, method);
        if (may_run_code && LOAD_ACQUIRE(method->compiled)) {
            pop_frame(t);
            return compiled_call(t, method, arguments);
        }
    }
    if (method->flags & ACC_SYNCHRONIZED) {
        Object *monitor = method_is_static(method) ? class_mirror(method->holder) : value_object(*arguments);
        if (method->kind == METHOD_NATIVE)
            monitor_enter(t, monitor);
        else
            monitor_enter_or_owe(t, monitor);
    }
    if (method->kind == METHOD_NATIVE)
        return run_native(t, method, arguments);
    // Code that was there a moment ago may have been retired.
    method_prepare(method);
    frame->pc = method->code;
    return resuming;
}

static void deliver(InterpretedFrame *frame, Value result) {
    uint32_t slots = call_shape(frame->pc).result_slots;
    frame->depth += slots;
    if (slots)
        *((Value *)frame - frame->depth) = result;
    frame->pc += CALL_LENGTH;
}

// Runs until control comes back to the entry frame at t->top.
static bool run(Thread *t, Method *method, Value *result) {
    Transfer transfer = call(t, method, TRANSFER_CALL);
    for (;;) {
        uint64_t tag = t->top->bits;
        switch (transfer.kind) {
        case TRANSFER_RETURN:
            if (tag == FRAME_TAG_INTERPRETED) {
                deliver((InterpretedFrame *)t->top, transfer.value);
                transfer = execute(t);
            } else if (tag == FRAME_TAG_ENTRY) {
                *result = transfer.value;
                return true;
            } else {
                transfer = compiled_return(t, transfer.value);
            }
            break;
        case TRANSFER_THROW:
            if (tag == FRAME_TAG_ENTRY)
                return false;
            transfer = tag == FRAME_TAG_INTERPRETED ? unwind(t, (InterpretedFrame *)t->top) : compiled_throw(t);
            break;
        case TRANSFER_RESUME:
            transfer = UNLIKELY(t->lock_is_owed) ? call(t, continuation_yield_method, TRANSFER_CALL) : execute(t);
            break;
        default: transfer = call(t, transfer.method, transfer.kind); break;
        }
    }
}

// NULL if it throws.
static ALWAYS_INLINE Value *begin_entry_frame(Thread *t) {
    EntryFrame *entry = (EntryFrame *)frame_stack_end(t) - 1;
    TRY_OR_NULL((!thread_os_stack_is_full(t) && (uintptr_t)entry >= t->stack_floor) || throw_stack_overflow(t));
    *entry = (EntryFrame){FRAME_TAG_ENTRY, t->top ? (uint64_t)(t->top - (Value *)entry) : 0};
    return (Value *)entry;
}

// The arguments lie below the entry frame.
static ALWAYS_INLINE bool enter(Thread *t, Value *entry, Method *method, Value *result) {
    Value *top = t->top, ignored;
    void *os_stack_pointer = t->os_stack_pointer;
    t->top = entry;
    bool returned = run(t, method, result ? result : &ignored);
    t->top = top;
    t->os_stack_pointer = os_stack_pointer;
    return returned;
}

bool call_method(Thread *t, Method *method, const Value *arguments, Value *result) {
    Value *entry = begin_entry_frame(t), *slot = entry;
    TRY(entry);
    if (!method_is_static(method))
        *--slot = *arguments++;
    for (Parameters p = parameters_of(symbol_text(method->descriptor)); parameters_next(&p);) {
        slot -= type_slots(p.type);
        *slot = type_slots(p.type) == 2 ? *arguments : int_value(arguments->i);
        arguments++;
    }
    return enter(t, entry, method, result);
}

bool call_method_with_slots(Thread *t, Method *method, const Value *slots, Value *result) {
    Value *entry = begin_entry_frame(t);
    TRY(entry);
    for (uint32_t i = 0; i < method->argument_slots; i++)
        *(entry - 1 - i) = slots[i];
    return enter(t, entry, method, result);
}
