#include "runtime/transitions.h"
#include "gc/barrier.h"
#include "runtime/park.h"

#include "base/options.h"
#include "code/compiled_frame.h"
#include "code/stubs.h"
#include "runtime/deopt.h"
#include "runtime/monitor.h"
#include "runtime/native.h"
#include "runtime/objects.h"
#include "runtime/throw.h"
#include "runtime/virtual_monitor.h"
#include "threads/safepoint.h"

Gates gates;

static Transfer exit_of(uint32_t kind, Value value) { return (Transfer){.kind = (TransferKind)kind, .value = value}; }

// Puts the slots that didn't come in registers below those that did.
static void complete_arguments(Thread *t, const Method *method) {
    for (uint32_t slot = REGISTER_ARGUMENT_SLOTS; slot < method->argument_slots; slot++)
        *(t->top - 1 - slot) = t->arguments[slot];
}

static Transfer deoptimize_top(Thread *t, Value result) {
    Transfer transfer = deoptimize(t, result);
    return transfer.kind == TRANSFER_THROW ? exit_of(EXIT_UNWIND, result) : transfer;
}

// Pops frames until one takes the exception.
static Transfer unwind(Thread *t) {
    for (;;) {
        FrameKind kind = frame_kind(t->top);
        if (kind == FRAME_LINK) {
            t->top = frame_caller(t->top);
            continue;
        }
        if (kind != FRAME_COMPILED)
            return (Transfer){.kind = TRANSFER_THROW};
        CompiledFrame frame = compiled_frame_at(t->top);
        if (frame.site.landing_pad && frame.code->state != CODE_INVALID)
            return gates.resume(t, frame.slots, frame.code->space.start + frame.site.landing_pad, (Value){0});
        // A poll may throw too, though the compiler does not expect it to.
        if (frame.site.landing_pad || frame.site.deoptimizes_on_throw || frame.site.kind == SITE_SLOW_PATH)
            return deoptimize_top(t, (Value){0});
        t->top = frame.slots + frame.code->description.frame_words;
    }
}

static NO_INLINE Transfer settle_exit(Thread *t, Transfer transfer) {
    for (;;) {
        switch ((uint32_t)transfer.kind) {
        case EXIT_UNWIND: transfer = unwind(t); break;
        case EXIT_DEOPTIMIZE: transfer = deoptimize_top(t, transfer.value); break;
        case TRANSFER_CALL:
        case TRANSFER_SELECT_AND_CALL:
        case TRANSFER_INTERPRET: complete_arguments(t, transfer.method); return transfer;
        default: return transfer;
        }
    }
}

// Deals with all that the interpreter has no part in.
static inline Transfer settle(Thread *t, Transfer transfer) {
    return transfer.kind == TRANSFER_RETURN ? transfer : settle_exit(t, transfer);
}

// Compiled code relies on the upper half of a narrow value being zero.
static bool arguments_are_clean(const Method *method, const Value *arguments) {
    if (!method_is_static(method) && (arguments--)->bits >> 32)
        return false;
    for (Parameters p = parameters_of(symbol_text(method->descriptor)); parameters_next(&p);
         arguments -= type_slots(p.type))
        if (type_slots(p.type) == 1 && p.type != TYPE_FLOAT && arguments->bits >> 32)
            return false;
    return true;
}

Transfer compiled_call(Thread *t, Method *method, Value *arguments) {
    ASSERT(arguments_are_clean(method, arguments));
    for (uint32_t slot = REGISTER_ARGUMENT_SLOTS; slot < method->argument_slots; slot++)
        t->arguments[slot] = *(arguments - slot);
    return settle(t, gates.call(t, method, arguments));
}

Transfer compiled_return(Thread *t, Value value) {
    return settle(t, gates.resume(t, t->top + 1, (const void *)t->top->bits, value));
}

Transfer compiled_throw(Thread *t) { return settle_exit(t, exit_of(EXIT_UNWIND, (Value){0})); }

Transfer compiled_take_over_loop(Thread *t, const CompiledCode *code) {
    const InterpretedFrame *frame = (const InterpretedFrame *)t->top;
    Value *caller = frame_caller(t->top), *first_local = frame_locals(frame);
    uint32_t local_count = frame->method->max_locals;
    ON_SCOPE_EXIT(arena_free) Arena scratch = {0};
    // The code reads all of them before it does anything else.
    Value *locals = local_count <= MAX_ARGUMENT_SLOTS ? t->arguments : ARENA_ARRAY(&scratch, Value, local_count);
    for (uint32_t i = 0; i < local_count; i++)
        locals[i] = *(first_local - i);
    t->loop_locals = locals;

    FrameKind kind = frame_kind(caller);
    if (kind == FRAME_INTERPRETED || kind == FRAME_ENTRY) {
        Value *link = first_local - 1;
        *(LinkFrame *)link = (LinkFrame){compiled_return_stub, (uint64_t)(caller - link)};
        caller = link;
    }
    return settle(t, gates.resume(t, caller, code->space.start, (Value){0}));
}

// Ends a slow path that may have polled.
static Transfer carry_on(Thread *t, const Object *result) {
    Value value = object_value(result);
    if (exception_is_pending(t))
        return exit_of(EXIT_UNWIND, value);
    bool is_invalid = code_cache_owner((const uint8_t *)t->top->bits - 1)->state == CODE_INVALID;
    is_invalid |= t->must_deoptimize;
    t->must_deoptimize = false;
    return exit_of(is_invalid || options.deoptimize_a_lot ? EXIT_DEOPTIMIZE : EXIT_NONE, value);
}

Transfer slow_path_poll(Thread *t, UNUSED Value argument) {
    thread_poll(t);
    if (!park_check_stop(t))
        ASSERT(exception_is_pending(t));
    return carry_on(t, NULL);
}

Transfer slow_path_new(Thread *t, Value argument) { return carry_on(t, object_new(t, (Class *)argument.bits)); }

Transfer slow_path_new_array(Thread *t, Value argument) {
    return carry_on(t, array_new(t, (Class *)argument.bits, t->arguments[0].i));
}

Transfer slow_path_monitor_enter(Thread *t, Value argument) {
    return monitor_enter_or_owe(t, value_object(argument)) ? carry_on(t, NULL) : exit_of(EXIT_DEOPTIMIZE, (Value){0});
}

Transfer slow_path_monitor_exit(Thread *t, Value argument) {
    monitor_exit_top(t);
    return exit_of(EXIT_NONE, argument);
}

Transfer slow_path_heal(UNUSED Thread *t, Value argument) {
    return exit_of(EXIT_NONE, object_value(ref_object(barrier_heal((Ref *)argument.bits))));
}

Transfer slow_path_log_store(Thread *t, Value argument) {
    barrier_log((Ref *)argument.bits, t->store_log.value);
    return exit_of(EXIT_NONE, argument);
}

Transfer slow_path_subtype(UNUSED Thread *t, Value argument) {
    const Class *candidate = meta_address((MetaPointer){(uint32_t)argument.bits});
    const Class *target = meta_address((MetaPointer){(uint32_t)(argument.bits >> 32)});
    return exit_of(EXIT_NONE, int_value(class_is_subtype(candidate, target)));
}

Value transition_call_native(Thread *t, Method *method) {
    complete_arguments(t, method);
    Value *caller = t->top, *frame = caller - method->max_locals - INTERPRETED_FRAME_WORDS;
    *(InterpretedFrame *)frame = (InterpretedFrame){
        .tag = FRAME_TAG_INTERPRETED, .method = method, .caller_distance = (uint32_t)(caller - frame)};
    t->top = frame;
    Value result = {0};
    bool returned = native_call(t, method, (Arguments){caller - 1}, &result);
    t->top = caller;
    return returned ? result : (Value){0};
}
