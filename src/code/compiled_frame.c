#include "code/compiled_frame.h"

#include "code/compiled_code.h"
#include "code/stubs.h"

const void *compiled_return_stub;

CompiledFrame compiled_frame_at(const Value *frame) {
    CompiledFrame compiled = {.slots = (Value *)frame + 1};
    const uint8_t *address = (const uint8_t *)frame[0].bits;
    if (address == stubs.lazy_deopt)
        address = (const uint8_t *)compiled.slots[RETURN_ADDRESS_SLOT].bits;
    // The last instruction may be a call.
    compiled.code = code_cache_owner(address - 1);
    if (!compiled.code || !code_find_site(compiled.code, address, &compiled.site))
        FATAL("no compiled frame is described at %p", (const void *)address);
    if (compiled.site.kind != SITE_CALL) {
        compiled.registers = compiled.slots;
        compiled.slots += SAVED_REGISTER_WORDS + 1;
    }
    return compiled;
}

Value *compiled_frame_caller(const Value *frame) { return compiled_frame_scopes(frame).caller; }

// NULL past the outermost.
static const uint8_t *scope_record(const CompiledFrame *compiled, uint32_t scope) {
    const uint8_t *records = compiled->code->description.records.data;
    uint32_t record = compiled->site.scope;
    for (; record && scope > 0; scope--) {
        const uint8_t *caller = records + record;
        record = (uint32_t)record_read_number(&caller);
    }
    return record ? records + record : NULL;
}

static void skip_sources(const uint8_t **cursor, uint32_t count) {
    for (; count > 0; count--)
        record_read_source(cursor);
}

ScopeCursor compiled_frame_scopes(const Value *frame) {
    CompiledFrame compiled = compiled_frame_at(frame);
    return (ScopeCursor){compiled.code, compiled.site.scope, compiled.slots + compiled.code->description.frame_words};
}

bool compiled_scope_next(ScopeCursor *scopes, Method **method, uint32_t *bci) {
    TRY(scopes->record);
    const CodeDescription *description = &scopes->code->description;
    const uint8_t *cursor = description->records.data + scopes->record;
    ScopeHeader header = record_read_scope(&cursor);
    scopes->record = header.caller;
    *method = description->methods.items[header.method];
    *bci = header.bci;
    return true;
}

uint32_t compiled_frame_lock_count(const Value *frame, uint32_t scope) {
    CompiledFrame compiled = compiled_frame_at(frame);
    const uint8_t *cursor = scope_record(&compiled, scope);
    ScopeHeader header = record_read_scope(&cursor);
    skip_sources(&cursor, header.local_count + header.stack_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < header.lock_count; i++)
        count += record_read_source(&cursor).kind == SOURCE_NONE;
    return count;
}

Object *compiled_frame_local_object(const Value *frame, uint32_t scope, uint32_t local) {
    CompiledFrame compiled = compiled_frame_at(frame);
    const uint8_t *cursor = scope_record(&compiled, scope);
    record_read_scope(&cursor);
    skip_sources(&cursor, local);
    Source source = record_read_source(&cursor);
    switch (source.kind) {
    case SOURCE_SLOT: return value_object(compiled.slots[source.number]);
    case SOURCE_OBJECT: return ref_object(compiled.code->space.objects[source.number]);
    default: return NULL;
    }
}

void compiled_frame_visit_roots(UNUSED Thread *thread, Value *frame, UNUSED bool is_top, RefVisitor *visit,
                                void *context) {
    const uint8_t *cursor = compiled_frame_at(frame).site.roots;
    for (uint64_t word; (word = record_read_number(&cursor));)
        visit(&frame[word].ref, context);
}

Value *compiled_frame_stack_end(UNUSED const Thread *thread, Value *frame) { return frame; }
