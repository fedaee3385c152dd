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

Value *compiled_frame_caller(const Value *frame) {
    CompiledFrame compiled = compiled_frame_at(frame);
    return compiled.slots + compiled.code->description.frame_words;
}

bool compiled_frame_scope(const Value *frame, uint32_t scope, Method **method, uint32_t *bci) {
    CompiledFrame compiled = compiled_frame_at(frame);
    const CodeDescription *description = &compiled.code->description;
    for (uint32_t record = compiled.site.scope; record; scope--) {
        const uint8_t *cursor = description->records.data + record;
        if (scope == 0) {
            ScopeHeader header = record_read_scope(&cursor);
            *method = description->methods.items[header.method];
            *bci = header.bci;
            return true;
        }
        record = (uint32_t)record_read_number(&cursor);
    }
    return false;
}

Object *compiled_frame_local_object(const Value *frame, uint32_t scope, uint32_t local) {
    CompiledFrame compiled = compiled_frame_at(frame);
    const uint8_t *records = compiled.code->description.records.data, *cursor = records + compiled.site.scope;
    for (ScopeHeader header = record_read_scope(&cursor); scope > 0; scope--) {
        cursor = records + header.caller;
        header = record_read_scope(&cursor);
    }
    Source source = record_read_source(&cursor);
    for (; local > 0; local--)
        source = record_read_source(&cursor);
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
