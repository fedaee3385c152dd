#include "code/relocation.h"

#include "code/compiled_code.h"
#include "code/stubs.h"
#include "gc/barrier.h"

extern const uint8_t library_start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const uint8_t library_end[] __asm__("_end") __attribute__((visibility("hidden")));

void *relocation_metadata(const uint8_t *instructions, Relocation relocation) {
    uint32_t word;
    memcpy(&word, instructions + relocation.offset, sizeof word);
    switch (relocation.kind) {
    case RELOCATION_CLASS_INDEX: return class_table[word];
    case RELOCATION_HEADER: return class_table[word >> HEADER_CLASS_SHIFT];
    default: return meta_address((MetaPointer){word});
    }
}

void relocation_set_metadata(uint8_t *instructions, Relocation relocation, const void *metadata) {
    uint32_t word = meta_pointer(metadata).bits;
    if (relocation.kind == RELOCATION_CLASS_INDEX || relocation.kind == RELOCATION_HEADER)
        word = ((const Class *)metadata)->index << (relocation.kind == RELOCATION_HEADER ? HEADER_CLASS_SHIFT : 0);
    memcpy(instructions + relocation.offset, &word, sizeof word);
}

static uintptr_t base_of(RelocationKind kind, const CodeSpace *space) {
    switch (kind) {
    case RELOCATION_STUB: return (uintptr_t)stubs.interpret - (uintptr_t)space->start;
    case RELOCATION_OBJECT: return (uintptr_t)space->objects - (uintptr_t)space->start;
    case RELOCATION_CLASS_TABLES: return (uintptr_t)class_table;
    case RELOCATION_CARD_TABLE: return (uintptr_t)barriers.card_table;
    case RELOCATION_DISPATCH_CACHE: return (uintptr_t)dispatch_cache;
    case RELOCATION_FUNCTION: return (uintptr_t)library_start;
    default: return 0;
    }
}

static void copy_moving(const CompiledCode *code, uint8_t *to, const uint8_t *from, bool attaches) {
    memcpy(to, from, code->space.size);
    for (uint32_t i = 0; i < code->description.relocations.count; i++) {
        Relocation relocation = code->description.relocations.items[i];
        size_t size = relocation.kind == RELOCATION_FUNCTION ? sizeof(uint64_t) : sizeof(uint32_t);
        uint64_t word = 0, base = base_of(relocation.kind, &code->space);
        memcpy(&word, from + relocation.offset, size);
        word = relocation_names_metadata(relocation) ? 0 : attaches ? word + base : word - base;
        memcpy(to + relocation.offset, &word, size);
    }
}

bool code_can_detach(const CompiledCode *code) {
    for (uint32_t i = 0; i < code->description.relocations.count; i++) {
        Relocation relocation = code->description.relocations.items[i];
        const uint8_t *function = library_start;
        if (relocation.kind == RELOCATION_FUNCTION)
            memcpy(&function, code->space.start + relocation.offset, sizeof function);
        TRY(function >= library_start && function < library_end);
    }
    return true;
}

void code_detach(const CompiledCode *code, uint8_t *instructions) {
    copy_moving(code, instructions, code->space.start, false);
}

void code_attach(const CompiledCode *code, const uint8_t *instructions) {
    copy_moving(code, code_cache_writable(&code->space), instructions, true);
}
