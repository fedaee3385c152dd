// dump_members.c: archives the facts of each class's members, and the symbols that the base layer lacks.
#include "archive/members.h"
#include "dump/dump.h"
#include "interp/profile_record.h"

typedef struct {
    const Symbol *symbol;
    uint32_t offset;
} Written;

static bool is_written_as(const void *entry, const void *symbol) { return ((const Written *)entry)->symbol == symbol; }

// The symbol stays acquired, so that no other takes its address.
static uint32_t symbol_word(ArchiveWriter *writer, SymbolDump *symbols, const Symbol *symbol) {
    Bytes base = archive_section(LAYER_BASE, SECTION_SYMBOLS);
    if ((uintptr_t)symbol - (uintptr_t)base.data < base.length)
        return (uint32_t)((const uint8_t *)symbol - base.data) + LAYER_BASE;
    Written *written = table_find(&symbols->written, symbol->hash, is_written_as, symbol);
    if (!written) {
        Slice slice = writer_add(writer, SECTION_SYMBOLS, symbol, sizeof(Symbol) + symbol->length + 1);
        ((Symbol *)writer_at(writer, SECTION_SYMBOLS, slice))->uses = SYMBOL_PERMANENT;
        written = ARENA_NEW(&symbols->arena, Written);
        *written = (Written){symbol, slice.offset};
        table_add(&symbols->written, symbol->hash, written);
    }
    return written->offset + writer->layer;
}

// A top layer gets none, since all of it is checksummed at each start.
static uint32_t add_prepared(ArchiveWriter *writer, Method *method) {
    BUFFER(code);
    if (writer->layer != LAYER_BASE || !method->code || !method_write_prepared(method, &code))
        return 0;
    return writer_add(writer, SECTION_CLASSES, code.chars, code.length).offset;
}

Slice dump_members(ArchiveWriter *writer, SymbolDump *symbols, const Class *cls) {
    const ClassFile *file = cls->file;
    if (!cls->is_hidden)
        symbol_word(writer, symbols, cls->name);
    uint32_t count = (uint32_t)file->field_count + file->method_count;
    Slice slice = writer_add(writer, SECTION_CLASSES, NULL, count * sizeof(ArchivedMember));
    for (uint32_t i = 0; i < count; i++) {
        MemberFacts facts =
            member_facts(file, i < file->field_count ? &file->fields[i] : &file->methods[i - file->field_count]);
        uint32_t prepared = i < file->field_count ? 0 : add_prepared(writer, &cls->methods[i - file->field_count]);
        ArchivedMember *member = (ArchivedMember *)writer_at(writer, SECTION_CLASSES, slice) + i;
        member->name = symbol_word(writer, symbols, facts.name);
        member->descriptor = symbol_word(writer, symbols, facts.descriptor);
        member->sizes = facts.sizes;
        member->prepared = prepared;
    }
    return slice;
}

void dump_symbol_keys(ArchiveWriter *writer, SymbolDump *symbols) {
    // An even count, since a section is padded to 8 bytes and the reader takes the count from its size.
    uint32_t size = (uint32_t)align_up(symbols->written.count + symbols->written.count / 2 + 1, 2), cursor = 0;
    uint32_t *keys = ARENA_ARRAY(&symbols->arena, uint32_t, size);
    for (const Written *written; (written = table_next(&symbols->written, &cursor));)
        shared_symbols_enter(keys, size, written->symbol->hash, written->offset);
    writer_set(writer, SECTION_SYMBOL_KEYS, keys, size * sizeof *keys);
    table_free(&symbols->written);
    arena_free(&symbols->arena);
}
