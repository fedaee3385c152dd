#include "code/compiled_code.h"

#include "base/options.h"
#include "base/table.h"
#include "code/compiled_frame.h"
#include "code/frame.h"
#include "code/stubs.h"
#include "gc/host.h"
#include "os/code_memory.h"
#include "threads/safepoint.h"
#include <stdio.h>

#define SWEEP_THRESHOLD MB

Stubs stubs;
Dependents *call_site_dependents;
uint32_t code_sweep_count;
static CompiledCode *all_code;
static Table loops; // the loop code in use
static size_t retired_bytes;

// Appends to the block that `*end` points into.
static void *pack(uint8_t **end, const void *source, size_t bytes) {
    void *copy = *end;
    if (bytes)
        memcpy(copy, source, bytes);
    *end += bytes;
    return copy;
}
#define LIST_BYTES(list) ((list).count * sizeof(__typeof__(*(list).items)))
#define PACK_LIST(end, list) ((list).items = pack(end, (list).items, LIST_BYTES(list)))

CompiledCode *code_new(const CodeDescription *description, uint32_t size, const Handle *objects,
                       uint32_t object_count) {
    CompiledCode *code = memory_allocate(sizeof(CompiledCode) + LIST_BYTES(description->methods) +
                                         LIST_BYTES(description->classes) + LIST_BYTES(description->sites) +
                                         LIST_BYTES(description->relocations) + description->records.length);
    if (!code_cache_take(code, size, object_count, &code->space)) {
        free(code);
        return NULL;
    }
    for (uint32_t i = 0; i < object_count; i++)
        code->space.objects[i] = *objects[i].slot;
    CodeDescription *copy = &code->description;
    uint8_t *end = (uint8_t *)(code + 1);
    *copy = *description;
    PACK_LIST(&end, copy->methods);
    PACK_LIST(&end, copy->classes);
    PACK_LIST(&end, copy->sites);
    PACK_LIST(&end, copy->relocations);
    copy->records.data = pack(&end, copy->records.data, copy->records.length);
    code->next = all_code;
    all_code = code;
    return code;
}

static void add_dependent(Dependents *entry, CompiledCode *code, Dependency dependency) {
    Dependents **head = dependency.context ? &dependency.context->dependents : &call_site_dependents;
    *entry = (Dependents){dependency, code, *head, head};
    if (*head)
        (*head)->link = &entry->next;
    *head = entry;
}

static uint32_t loop_hash(const Method *method, uint32_t bci) {
    return (meta_pointer(method).bits / 8 + bci) * 0x9e3779b1U;
}

static bool is_same_loop(const void *entry, const void *key) {
    const CodeDescription *found = &((const CompiledCode *)entry)->description, *wanted = key;
    return found->method == wanted->method && found->loop_bci == wanted->loop_bci;
}

static CompiledCode *find_loop(const Method *method, uint32_t bci) {
    CodeDescription key = {.method = (Method *)method, .loop_bci = (int32_t)bci};
    return table_find(&loops, loop_hash(method, bci), is_same_loop, &key);
}

CompiledCode *code_for_loop(const Method *method, uint32_t bci) {
    LOCKED(&class_hierarchy_lock);
    return find_loop(method, bci);
}

static void append_code_name(Buffer *name, const CompiledCode *code) {
    const Method *method = code->description.method;
    class_append_name(name, method->holder);
    buffer_format(name, "::%s", method->name->chars);
    if (code->description.loop_bci != NOT_A_LOOP)
        buffer_format(name, " @ %d", code->description.loop_bci);
}

// Calls go through the first version of a method, whichever version they run.
static void set_entry(Method *method, const void *entry) {
    STORE_RELEASE(method->entry, entry);
    STORE_RELEASE(method_first_version(method)->entry, entry);
}

void code_publish(CompiledCode *code, const Dependency *dependencies, uint32_t count) {
    code->dependency_count = count;
    code->dependencies = count ? memory_allocate(count * sizeof(Dependents)) : NULL;
    for (uint32_t i = 0; i < count; i++)
        add_dependent(&code->dependencies[i], code, dependencies[i]);
    if (options.write_perf_map) {
        BUFFER(name);
        append_code_name(&name, code);
        os_name_code(code->space.start, code->space.size, buffer_string(&name));
    }

    Method *method = code->description.method;
    int32_t bci = code->description.loop_bci;
    CompiledCode *replaced = bci == NOT_A_LOOP ? method->compiled : find_loop(method, (uint32_t)bci);
    if (replaced)
        code_retire(replaced, CODE_RETIRED);
    if (bci == NOT_A_LOOP) {
        set_entry(method, code->space.start);
        STORE_RELEASE(method->compiled, code);
    } else {
        table_add(&loops, loop_hash(method, (uint32_t)bci), code);
    }
}

void code_retire(CompiledCode *code, CodeState state) {
    CodeState old_state = code->state;
    STORE_RELAXED(code->state, MAX(old_state, state));
    if (old_state != CODE_IN_USE)
        return;
    retired_bytes += code->space.size;
    Method *method = code->description.method;
    int32_t bci = code->description.loop_bci;
    if (bci == NOT_A_LOOP) {
        STORE_RELEASE(method->compiled, NULL);
        set_entry(method, stubs.interpret);
        method->invocations = 0;
    } else {
        table_remove(&loops, loop_hash(method, (uint32_t)bci), code);
    }
    method->back_edges = 0;
    if (options.print_compilation) {
        BUFFER(name);
        append_code_name(&name, code);
        (void)printf("%31s%s   made not entrant\n", "", buffer_string(&name));
    }
}

static void free_code(CompiledCode *code) {
    for (uint32_t i = 0; i < code->dependency_count; i++) {
        Dependents *entry = &code->dependencies[i];
        *entry->link = entry->next;
        if (entry->next)
            entry->next->link = entry->link;
    }
    if (code->keeper)
        global_handle_free((Handle){code->keeper});
    code_cache_free(&code->space);
    if (!code->is_archived)
        free((void *)code->evidence.data);
    free(code->dependencies);
    free(code);
}

Object *code_offer_keeper(CompiledCode *code, Object *keeper) {
    LOCKED(&class_hierarchy_lock);
    if (!code->keeper)
        STORE_RELEASE(code->keeper, global_handle_new(GLOBAL_WEAK, keeper).slot);
    else if (!code->keeper->bits)
        STORE_RELEASE(code->keeper->bits, object_ref(keeper).bits);
    return code_keeper(code);
}

static void redirect(Value *frame, const CompiledFrame *compiled) {
    compiled->slots[RETURN_ADDRESS_SLOT] = frame[0];
    frame[0].bits = (uintptr_t)stubs.lazy_deopt;
}

void code_redirect_if_invalid(Value *frame) {
    CompiledFrame compiled = compiled_frame_at(frame);
    if (compiled.code->state == CODE_INVALID && compiled.site.kind == SITE_CALL &&
        frame[0].bits != (uintptr_t)stubs.lazy_deopt)
        redirect(frame, &compiled);
}

static void note_running(Value *frame) {
    CompiledFrame compiled = compiled_frame_at(frame);
    compiled.code->is_running = true;
    // A slow path looks at the state of its code before it goes back.
    if (compiled.code->state == CODE_DOOMED && compiled.site.kind == SITE_CALL)
        redirect(frame, &compiled);
}

static void sweep_stopped_threads(void) {
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        for (Value *frame = thread->top; frame; frame = frame_caller(frame))
            if (frame_kind(frame) == FRAME_COMPILED)
                note_running(frame);
    for (CompiledCode **link = &all_code, *code; (code = *link);) {
        if (code->state != CODE_IN_USE && !code->is_running && !code_keeper(code)) {
            *link = code->next;
            free_code(code);
            continue;
        }
        if (code->state == CODE_DOOMED)
            code->state = CODE_INVALID;
        code->is_running = false;
        link = &code->next;
    }
    retired_bytes = 0;
    code_sweep_count++;
    dispatch_cache_clear();
}

void code_sweep(Thread *t) {
    safepoint_begin(t);
    sweep_stopped_threads();
    safepoint_end(t);
}

bool code_sweep_is_due(void) {
    return LOAD_RELAXED(retired_bytes) > MIN(SWEEP_THRESHOLD, options.code_cache_size / 16);
}

const CompiledCode *code_first(void) { return all_code; }

const Class *code_relocated_class(const CompiledCode *code, Relocation relocation) {
    TRY_OR_NULL(relocation_names_metadata(relocation));
    const void *metadata = relocation_metadata(code->space.start, relocation);
    return relocation.kind == RELOCATION_METHOD ? ((const Method *)metadata)->holder : metadata;
}

// Visits the objects of the code and the mirrors of the classes that it names or depends on.
static void visit_named(const CompiledCode *code, RefVisitor *visit, void *context) {
    const CodeDescription *description = &code->description;
    for (uint32_t i = 0; i < code->space.object_count; i++)
        visit(&code->space.objects[i], context);
    visit(&class_mirrors[description->method->holder->index], context);
    for (uint32_t i = 0; i < description->methods.count; i++)
        visit(&class_mirrors[description->methods.items[i]->holder->index], context);
    for (uint32_t i = 0; i < description->classes.count; i++)
        visit(&class_mirrors[description->classes.items[i]->index], context);
    for (uint32_t i = 0; i < description->relocations.count; i++) {
        const Class *named = code_relocated_class(code, description->relocations.items[i]);
        if (named)
            visit(&class_mirrors[named->index], context);
    }
    for (uint32_t i = 0; i < code->dependency_count; i++) {
        const Dependency *dependency = &code->dependencies[i].dependency;
        if (dependency->context)
            visit(&class_mirrors[dependency->context->index], context);
        const Class *answer = dependency->kind == DEPENDENCY_UNIQUE_CONCRETE ? dependency->concrete
                              : dependency->kind == DEPENDENCY_UNIQUE_METHOD ? dependency->selected->holder
                                                                             : NULL;
        if (answer)
            visit(&class_mirrors[answer->index], context);
    }
}

void compiled_frame_visit_metadata(const Value *frame, RefVisitor *visit, void *context) {
    visit_named(compiled_frame_at(frame).code, visit, context);
}

static void note_loss(Ref *slot, void *context) {
    *(bool *)context |= !slot->bits;
} // NOLINT(readability-non-const-parameter)

void code_cache_unload(void) {
    for (CompiledCode *code = all_code; code; code = code->next) {
        bool has_lost_something = false;
        visit_named(code, note_loss, &has_lost_something);
        if (has_lost_something)
            code_retire(code, CODE_RETIRED);
    }
    sweep_stopped_threads();
}

bool code_find_site(const CompiledCode *code, const uint8_t *address, Site *site) {
    uint32_t offset = (uint32_t)(address - code->space.start), count = code->description.sites.count;
    const SiteIndex *found = code->description.sites.items;
    TRY(count);
    while (count > 1) {
        uint32_t half = count / 2;
        found += found[half].code_offset <= offset ? half : 0;
        count -= half;
    }
    TRY(found->code_offset == offset);
    const uint8_t *cursor = code->description.records.data + found->record;
    *site = record_read_site(&cursor);
    return true;
}

bool code_expects_fault(const uint8_t *instruction) {
    const CompiledCode *code = code_cache_owner(instruction);
    Site site;
    return code && code_find_site(code, instruction + 1, &site) && site.kind == SITE_EXIT;
}
