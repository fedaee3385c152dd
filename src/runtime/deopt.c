// deopt.c: first reads everything out of the compiled frame and its code, since the new frames overwrite the one and
// the other may be freed at the next poll. Then it writes the frames, with null for each virtual object, so that the
// stack can be walked. Only then does it allocate those objects and put them in place.
#include "runtime/deopt.h"

#include "base/log.h"
#include "classfile/frame_map.h"
#include "classfile/opcodes.h"
#include "code/compiled_code.h"
#include "runtime/monitor.h"
#include "runtime/objects.h"
#include "runtime/throw.h"

// A value, or the name of a virtual object.
typedef struct {
    Value value;
    bool is_virtual;
} Recovered;

typedef struct Scope {
    struct Scope *callee;
    ScopeHeader header;
    Method *method;
    Recovered *values;
    InterpretedFrame *frame;
} Scope;

typedef struct {
    uint32_t offset;
    BasicType type;
    Recovered content;
    Handle reference;
} VirtualFieldValue;

typedef struct {
    VirtualHeader header;
    Class *cls;
    VirtualFieldValue *fields;
    Handle object;
    bool is_dropped; // nothing that will run can reach it
} Materialized;

typedef struct {
    Thread *thread;
    Arena *arena;
    CompiledFrame compiled;
    Value *caller;
    Scope *outermost, *innermost;
    Materialized *objects;
    uint32_t object_count;
    uint32_t held_lock_count; // on the lock stack
} Deopt;

static Recovered recover(const Deopt *deopt, const uint8_t **cursor) {
    Source source = record_read_source(cursor);
    const CompiledFrame *compiled = &deopt->compiled;
    switch (source.kind) {
    case SOURCE_REGISTER: return (Recovered){int_value(compiled->registers[source.number].i)};
    case SOURCE_WIDE_REGISTER: return (Recovered){compiled->registers[source.number]};
    case SOURCE_SLOT: return (Recovered){int_value(compiled->slots[source.number].i)};
    case SOURCE_WIDE_SLOT: return (Recovered){compiled->slots[source.number]};
    case SOURCE_OBJECT: return (Recovered){{.bits = compiled->code->space.objects[source.number].bits}};
    default: return (Recovered){{.bits = source.number}, source.kind == SOURCE_VIRTUAL};
    }
}

static Recovered *locks_of(const Scope *scope) {
    return scope->values + scope->header.local_count + scope->header.stack_count;
}

static void read_scopes(Deopt *deopt) {
    const CodeDescription *description = &deopt->compiled.code->description;
    for (uint32_t record = deopt->compiled.site.scope; record; record = deopt->outermost->header.caller) {
        const uint8_t *cursor = description->records.data + record;
        Scope *scope = ARENA_NEW(deopt->arena, Scope);
        scope->header = record_read_scope(&cursor);
        scope->method = description->methods.items[scope->header.method];
        method_prepare(scope->method);
        uint32_t count = scope->header.local_count + scope->header.stack_count + scope->header.lock_count;
        scope->values = ARENA_ARRAY(deopt->arena, Recovered, count);
        for (uint32_t i = 0; i < count; i++)
            scope->values[i] = recover(deopt, &cursor);
        for (uint32_t i = 0; i < scope->header.lock_count; i++)
            deopt->held_lock_count += !locks_of(scope)[i].is_virtual;
        scope->callee = deopt->outermost;
        deopt->outermost = scope;
        if (!deopt->innermost)
            deopt->innermost = scope;
    }
    REQUIRE(deopt->innermost);
}

static void read_virtual_objects(Deopt *deopt) {
    if (!deopt->compiled.site.virtual_objects)
        return;
    const uint8_t *cursor = deopt->compiled.code->description.records.data + deopt->compiled.site.virtual_objects;
    deopt->object_count = (uint32_t)record_read_number(&cursor);
    deopt->objects = ARENA_ARRAY(deopt->arena, Materialized, deopt->object_count);
    for (Materialized *object = deopt->objects; object < deopt->objects + deopt->object_count; object++) {
        object->header = record_read_virtual(&cursor);
        object->cls = deopt->compiled.code->description.classes.items[object->header.cls];
        object->fields = ARENA_ARRAY(deopt->arena, VirtualFieldValue, object->header.field_count);
        // Until the object exists, its handle keeps its class alive.
        object->object = handle_new(deopt->thread, class_mirror(object->cls));
        for (VirtualFieldValue *field = object->fields; field < object->fields + object->header.field_count; field++) {
            field->offset = (uint32_t)record_read_number(&cursor);
            field->type = (BasicType)record_read_number(&cursor);
            field->content = recover(deopt, &cursor);
            if (field->type == TYPE_REFERENCE && !field->content.is_virtual)
                field->reference = handle_new(deopt->thread, value_object(field->content.value));
        }
    }
}

static Value *slot_of(const Scope *scope, uint32_t index) {
    uint32_t local_count = scope->header.local_count;
    return index < local_count ? frame_locals(scope->frame) - index
                               : frame_operands(scope->frame) - (index - local_count);
}

static void write_frames(Deopt *deopt) {
    Value *caller = deopt->caller, *end = caller;
    for (Scope *scope = deopt->outermost; scope; scope = scope->callee) {
        Method *method = scope->method;
        const ScopeHeader *header = &scope->header;
        Value *frame = end - method->max_locals - INTERPRETED_FRAME_WORDS;
        memset(frame, 0, (size_t)(end - frame) * sizeof(Value));
        bool holds_own_lock = (method->flags & ACC_SYNCHRONIZED) && header->lock_count;
        scope->frame = (InterpretedFrame *)frame;
        *scope->frame = (InterpretedFrame){.tag = FRAME_TAG_INTERPRETED,
                                           .method = method,
                                           .pc = method->code + header->bci,
                                           .caller_distance = (uint32_t)(caller - frame),
                                           .depth = (uint16_t)header->stack_count,
                                           .lock_count = (uint16_t)(header->lock_count - holds_own_lock)};
        for (uint32_t i = 0; i < header->local_count + header->stack_count; i++)
            *slot_of(scope, i) = scope->values[i].is_virtual ? (Value){0} : scope->values[i].value;
        caller = frame;
        end = frame - header->stack_count;
    }
    deopt->thread->top = caller;
}

static void finish_call(const Deopt *deopt, Value result) {
    InterpretedFrame *frame = deopt->innermost->frame;
    for (uint32_t i = 0; i < deopt->compiled.site.result_slots; i++)
        *(frame_operands(frame) - frame->depth++) =
            deopt->compiled.site.result_slots == 1 ? int_value(result.i) : result;
    frame->pc += opcode_info[method_code_info(frame->method).bytecode[frame_bci(frame)]].length;
}

static Materialized *find_object(const Deopt *deopt, Recovered name) {
    for (uint32_t i = 0; i < deopt->object_count; i++)
        if (deopt->objects[i].header.name == name.value.bits)
            return &deopt->objects[i];
    FATAL("a frame state names an unknown virtual object");
}

static Object *object_named(const Deopt *deopt, Recovered name) { return deref(find_object(deopt, name)->object); }

static void keep_object(const Deopt *deopt, Recovered value) {
    Materialized *object = value.is_virtual ? find_object(deopt, value) : NULL;
    if (!object || !object->is_dropped)
        return;
    object->is_dropped = false;
    for (uint32_t i = 0; i < object->header.field_count; i++)
        keep_object(deopt, object->fields[i].content);
}

// Says whether the scope or a callee has a handler. The callers of such a one may carry on as if nothing was thrown.
static bool keep_what_handlers_read(const Deopt *deopt, Scope *scope) {
    bool may_resume = scope->callee && keep_what_handlers_read(deopt, scope->callee);
    CodeInfo code = method_code_info(scope->method);
    uint32_t count = scope->header.local_count + scope->header.stack_count;
    bool *is_read = ARENA_ARRAY(deopt->arena, bool, count);
    MethodFlow *flow = NULL;
    for (uint32_t i = 0; i < code.handler_count; i++) {
        Handler handler = code_handler(&code, i);
        if (scope->header.bci < handler.start || scope->header.bci >= handler.end)
            continue;
        flow = flow ? flow : method_flow_analyse(deopt->arena, scope->method->pool->file, scope->method->info);
        const uint8_t *kinds = method_flow_map(flow, handler.handler).locals;
        for (uint32_t slot = 0; slot < scope->header.local_count; slot++)
            is_read[slot] |= kinds[slot] != SLOT_DEAD;
    }
    for (uint32_t i = 0; i < count + scope->header.lock_count; i++) {
        if (i < count && !is_read[i] && !may_resume)
            scope->values[i] = (Recovered){0};
        keep_object(deopt, scope->values[i]);
    }
    return may_resume || flow;
}

// With an exception pending, the frames go on only in their handlers. If it is an OutOfMemoryError, what those don't
// read is often what has filled the heap, and would leave no room for the objects that they do.
static void drop_what_throwing_loses(const Deopt *deopt) {
    for (uint32_t i = 0; i < deopt->object_count; i++)
        deopt->objects[i].is_dropped = true;
    keep_what_handlers_read(deopt, deopt->outermost);
    for (const Materialized *object = deopt->objects; object < deopt->objects + deopt->object_count; object++)
        for (uint32_t i = 0; object->is_dropped && i < object->header.field_count; i++)
            if (object->fields[i].reference.slot)
                handle_set(object->fields[i].reference, NULL);
}

static bool allocate_objects(Deopt *deopt) {
    Thread *t = deopt->thread;
    Handle exception = handle_new(t, exception_take(t));
    for (Materialized *object = deopt->objects; object < deopt->objects + deopt->object_count; object++) {
        if (object->is_dropped)
            continue;
        Class *cls = object->cls;
        Object *made = class_is_array(cls) ? array_new(t, cls, object->header.length) : object_new(t, cls);
        TRY(made);
        handle_set(object->object, made);
    }
    t->exception = *exception.slot;
    return true;
}

static void fill_objects(const Deopt *deopt) {
    for (const Materialized *object = deopt->objects; object < deopt->objects + deopt->object_count; object++) {
        for (const VirtualFieldValue *field = object->fields;
             !object->is_dropped && field < object->fields + object->header.field_count; field++) {
            Value value = field->content.value;
            if (field->type == TYPE_REFERENCE)
                value = object_value(field->content.is_virtual ? object_named(deopt, field->content)
                                                               : deref(field->reference));
            object_write(deref(object->object), field->offset, field->type, false, value);
        }
    }
}

// Takes a lock that the code left out, and moves its entry below the `later` ones that the code took after it.
static void lock_late(Thread *t, Object *object, uint32_t later) {
    monitor_enter(t, object);
    LockEntry entry = t->lock_top[-1], *place = t->lock_top - 1 - later;
    memmove(place + 1, place, later * sizeof(LockEntry));
    *place = entry;
}

static void place_objects(const Deopt *deopt) {
    uint32_t later_locks = deopt->held_lock_count;
    for (const Scope *scope = deopt->outermost; scope; scope = scope->callee) {
        for (uint32_t i = 0; i < scope->header.local_count + scope->header.stack_count; i++)
            if (scope->values[i].is_virtual)
                *slot_of(scope, i) = object_value(object_named(deopt, scope->values[i]));
        for (uint32_t i = 0; i < scope->header.lock_count; i++) {
            if (locks_of(scope)[i].is_virtual)
                lock_late(deopt->thread, object_named(deopt, locks_of(scope)[i]), later_locks);
            else
                later_locks--;
        }
    }
}

// Without their objects the frames cannot run, not even their handlers: the OutOfMemoryError goes to their caller.
static void abandon_frames(const Deopt *deopt) {
    for (uint32_t i = 0; i < deopt->held_lock_count; i++)
        monitor_exit_top(deopt->thread);
    deopt->thread->top = deopt->caller;
    deopt->thread->lock_is_owed = false;
}

static void blame(const Deopt *deopt, DeoptReason reason) {
#define AS_REASON_TEXT(name, text) text,
    static const char *const texts[] = {DEOPT_REASONS(AS_REASON_TEXT)};
    const Scope *scope = deopt->innermost;
    CompiledCode *code = deopt->compiled.code;
    LOG(LOG_DEOPTIMIZATION, "%s at bci %u of %s, in %s", texts[reason], scope->header.bci, METHOD_NAME(scope->method),
        METHOD_NAME(code->description.method));
    profile_add_traps(scope->method, scope->header.bci, (uint8_t)(1U << reason));
    LOCKED(&class_hierarchy_lock);
    code_retire(code, CODE_RETIRED);
}

Transfer deoptimize(Thread *t, Value result) {
    HANDLE_SCOPE(t);
    SCRATCH_ARENA(arena);
    Deopt deopt = {.thread = t, .arena = &arena, .compiled = compiled_frame_at(t->top)};
    const Site *site = &deopt.compiled.site;
    deopt.caller = deopt.compiled.slots + deopt.compiled.code->description.frame_words;
    read_scopes(&deopt);
    read_virtual_objects(&deopt);
    if (site->kind == SITE_EXIT)
        blame(&deopt, site->reason);
    else if (exception_is_pending(t) && site->deoptimizes_on_throw)
        blame(&deopt, DEOPT_EXCEPTION);

    if (exception_is_pending(t) && deopt.object_count)
        drop_what_throwing_loses(&deopt);
    write_frames(&deopt);
    if (deopt.innermost->header.in_call && !exception_is_pending(t))
        finish_call(&deopt, result);
    if (allocate_objects(&deopt)) {
        fill_objects(&deopt);
        place_objects(&deopt);
    } else {
        abandon_frames(&deopt);
    }
    return (Transfer){.kind = exception_is_pending(t) ? TRANSFER_THROW : TRANSFER_RESUME};
}
