// dump_methods.c: archives the profiles and the compiled code of methods.
#include "dump/dump.h"

#include "interp/profile_record.h"
#include "jit/archived_code.h"
#include "jit/replay.h"

// A method that has hardly run has nothing to tell the compiler.
enum { FEWEST_COUNTS = 16 };

typedef struct {
    ArchiveWriter *writer;
    LIST_OF(const CompiledCode *) loops;
    Buffer entries, profile; // of the method at hand
    bool has_fresh_code;
} MethodDump;

static void add_installed(MethodDump *dump, const CompiledCode *code) {
    if (!code || !code->evidence.data || !replay_names_only(code->evidence, dump_keeps_class))
        return;
    if (archived_code_write(code, dump->writer->compiled_count, &dump->entries)) {
        dump->writer->compiled_count++;
        dump->has_fresh_code |= !code->is_archived;
    }
}

static bool has_entry_for(const MethodDump *dump, int32_t loop_bci) {
    Bytes entries = {(const uint8_t *)buffer_string(&dump->entries), (uint32_t)dump->entries.length};
    FOR_EACH_ARCHIVED_CODE(entry, entries)
    if (entry->loop_bci == loop_bci)
        return true;
    return false;
}

// Code that this run had no use for may serve the next.
static void add_waiting(MethodDump *dump, MethodRecord old) {
    FOR_EACH_ARCHIVED_CODE(entry, old.code) {
        if (!archived_code_is_waiting(old.layer, entry) || has_entry_for(dump, entry->loop_bci) ||
            !replay_names_only(archived_code_evidence(entry), dump_keeps_class))
            continue;
        size_t start = dump->entries.length;
        buffer_append(&dump->entries, (Text){(const char *)entry, entry->size});
        ((ArchivedCode *)(dump->entries.chars + start))->number = dump->writer->compiled_count++;
    }
}

static ArchivedMethod add_method(MethodDump *dump, const Method *method) {
    MethodRecord old = archive_find_method(method);
    if (method->kind != METHOD_BYTECODE || (!method->code && !old.profile.data))
        return (ArchivedMethod){0};
    uint32_t compiled_before = dump->writer->compiled_count;
    dump->entries.length = dump->profile.length = 0;
    dump->has_fresh_code = false;
    add_installed(dump, method->compiled);
    for (uint32_t i = 0; i < dump->loops.count; i++)
        if (dump->loops.items[i]->description.method == method)
            add_installed(dump, dump->loops.items[i]);
    add_waiting(dump, old);

    bool has_code = dump->entries.length > 0;
    bool base_serves =
        old.profile.data && old.layer == LAYER_BASE && (!method->code || (has_code && !dump->has_fresh_code));
    bool has_hardly_run =
        !has_code && !old.profile.data && (uint64_t)method->invocations + method->back_edges < FEWEST_COUNTS;
    if (base_serves || has_hardly_run) {
        dump->writer->compiled_count = compiled_before;
        return (ArchivedMethod){0};
    }
    if (method->code)
        profile_record_write(method, dump->writer->layer == LAYER_BASE, &dump->profile);
    else
        buffer_append(&dump->profile, (Text){(const char *)old.profile.data, old.profile.length});
    ArchivedMethod record = {.profile =
                                 writer_add(dump->writer, SECTION_METHODS, dump->profile.chars, dump->profile.length)};
    if (has_code)
        record.code = writer_add(dump->writer, SECTION_CODE, dump->entries.chars, dump->entries.length);
    return record;
}

static uint32_t add_class(MethodDump *dump, const Class *cls) {
    Slice table = {0};
    for (uint32_t i = 0; i < cls->method_count; i++) {
        ArchivedMethod record = add_method(dump, &cls->methods[i]);
        if (!record.profile.offset)
            continue;
        if (!table.offset)
            table = writer_add(dump->writer, SECTION_METHODS, NULL, cls->method_count * sizeof record);
        ((ArchivedMethod *)writer_at(dump->writer, SECTION_METHODS, table))[i] = record;
    }
    return table.offset;
}

void dump_methods(ArchiveWriter *writer) {
    MethodDump dump = {.writer = writer};
    for (const CompiledCode *code = code_first(); code; code = code->next)
        if (code->state == CODE_IN_USE && code->description.loop_bci != NOT_A_LOOP)
            LIST_PUSH(dump.loops, code);
    writer_set(writer, SECTION_CODE, &(uint64_t){archived_code_environment()}, sizeof(uint64_t));
    uint32_t *tables = memory_allocate(class_index_end * sizeof *tables);
    for (uint32_t index = 1; index < class_index_end; index++)
        if (class_table[index] && dump_keeps_class(index))
            tables[index] = add_class(&dump, class_table[index]);
    writer_set(writer, SECTION_METHOD_INDEX, tables, class_index_end * sizeof *tables);
    free(tables);
    LIST_FREE(dump.loops);
    buffer_free(&dump.entries);
    buffer_free(&dump.profile);
}
