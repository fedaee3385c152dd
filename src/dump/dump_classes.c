// dump_classes.c: archives the loaded classes, each under the index that it has now.
#include "dump/dump.h"

#include "archive/classes.h"
#include "base/list.h"
#include "runtime/modules.h"
#include <zlib.h>

static bool is_in_base(uint32_t index) {
    ClassRecord found = archive_class_at(index);
    return found.record && found.layer == LAYER_BASE;
}

bool dump_keeps_class(uint32_t index) {
    const Class *cls = index < class_index_end ? class_table[index] : NULL;
    return is_in_base(index) || (cls && cls->is_published && cls->archive_key);
}

static const void *add_table(ArchiveWriter *writer, const void *data, size_t size) {
    return (const void *)(uintptr_t)writer_add(writer, SECTION_CLASSES, data, size).offset;
}

static Slice add_file(ArchiveWriter *writer, const ClassFile *file) {
    Slice slice = writer_add(writer, SECTION_CLASSES, NULL, sizeof *file);
    ClassFile copy = *file;
    copy.pool = add_table(writer, file->pool, file->pool_count * sizeof *file->pool);
    copy.bootstraps = add_table(writer, file->bootstraps, file->bootstrap_count * sizeof *file->bootstraps);
    copy.fields = add_table(writer, file->fields, file->field_count * sizeof *file->fields);
    copy.methods = add_table(writer, file->methods, file->method_count * sizeof *file->methods);
    copy.bytes = add_table(writer, file->bytes, file->length);
    *(ClassFile *)writer_at(writer, SECTION_CLASSES, slice) = copy;
    return slice;
}

static uint32_t add_class(ArchiveWriter *writer, SymbolDump *symbols, const Class *cls) {
    Slice slice = writer_add(writer, SECTION_CLASSES, NULL, sizeof(ArchivedClass));
    ArchivedClass record = {.key = cls->archive_key, .index = cls->index, .kind = cls->kind};
    record.parents = writer_add(writer, SECTION_CLASSES, NULL, archive_parent_count(cls) * sizeof(uint32_t));
    for (uint32_t i = 0; i < archive_parent_count(cls); i++)
        ((uint32_t *)writer_at(writer, SECTION_CLASSES, record.parents))[i] = archive_parent_word(cls, i);
    if (cls->file) {
        record.members = dump_members(writer, symbols, cls);
        record.file = add_file(writer, cls->file);
    }
    if (writer->layer == LAYER_TOP && cls->file && !cls->is_hidden && cls->loader->is_builtin &&
        !cls->loader->is_privileged && !module_name(class_module(cls)).chars) {
        record.name_key = archive_key_of_name(symbol_text(cls->name));
        record.crc = (uint32_t)crc32(0, cls->file->bytes, cls->file->length);
    }
    if (cls->verified.data)
        record.verified = writer_add(writer, SECTION_CLASSES, cls->verified.data, cls->verified.length);
    *(ArchivedClass *)writer_at(writer, SECTION_CLASSES, slice) = record;
    return slice.offset;
}

// Any number of loaders may define the same bytes. Past a few, a copy can't be found, so that searches stay short.
static void add_key(ArchivedKey *keys, uint32_t size, ArchivedKey key) {
    enum { MOST_COPIES = 64 };
    uint32_t at = key.key;
    for (uint32_t copies = 0; keys[at & (size - 1)].record; at++)
        if (keys[at & (size - 1)].key == key.key && ++copies == MOST_COPIES)
            return;
    keys[at & (size - 1)] = key;
}

static void add_keys(ArchiveWriter *writer, const uint32_t *records) {
    uint32_t size = 2;
    while (size < 3 * writer->class_count)
        size *= 2;
    ArchivedKey *keys = memory_allocate(size * sizeof *keys);
    for (uint32_t index = 1; index < class_index_end; index++) {
        if (!records[index])
            continue;
        const ArchivedClass *record = writer_at(writer, SECTION_CLASSES, (Slice){records[index]});
        add_key(keys, size, (ArchivedKey){(uint32_t)record->key, records[index]});
        if (record->name_key)
            add_key(keys, size, (ArchivedKey){(uint32_t)record->name_key, records[index]});
    }
    writer_set(writer, SECTION_CLASS_KEYS, keys, size * sizeof *keys);
    free(keys);
}

// Indexes are given out in the order of loading, so what a start-up needs first lies together.
void dump_classes(ArchiveWriter *writer) {
    SymbolDump symbols = {0};
    uint32_t *records = memory_allocate(class_index_end * sizeof *records);
    for (uint32_t index = 1; index < class_index_end; index++) {
        if (dump_keeps_class(index) && !is_in_base(index)) {
            records[index] = add_class(writer, &symbols, class_table[index]);
            writer->class_count++;
        }
    }
    writer_set(writer, SECTION_CLASS_INDEX, records, class_index_end * sizeof *records);
    add_keys(writer, records);
    dump_symbol_keys(writer, &symbols);
    free(records);
}
