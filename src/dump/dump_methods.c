// dump_methods.c: archives the profiles and the compiled code of methods.
#include "dump/dump.h"

#include "archive/classes.h"
#include "interp/profile_record.h"

// A method that has hardly run has nothing to tell the compiler.
enum { FEWEST_COUNTS = 16 };

static ArchivedMethod add_method(ArchiveWriter *writer, const Method *method, Buffer *scratch) {
    ArchivedMethod record = {0};
    if (!method->code || (uint64_t)method->invocations + method->back_edges < FEWEST_COUNTS)
        return record;
    scratch->length = 0;
    profile_record_write(method, scratch);
    record.profile = writer_add(writer, SECTION_METHODS, scratch->chars, scratch->length);
    return record;
}

void dump_methods(ArchiveWriter *writer) {
    uint32_t *tables = memory_allocate(class_index_end * sizeof *tables);
    BUFFER(scratch);
    for (uint32_t index = 1; index < class_index_end; index++) {
        const Class *cls = class_table[index];
        Extent table = {0};
        for (uint32_t i = 0; cls && dump_keeps_class(index) && i < cls->method_count; i++) {
            ArchivedMethod record = add_method(writer, &cls->methods[i], &scratch);
            if (!record.profile.offset)
                continue;
            if (!table.offset)
                table = writer_add(writer, SECTION_METHODS, NULL, cls->method_count * sizeof record);
            ((ArchivedMethod *)writer_at(writer, SECTION_METHODS, table))[i] = record;
        }
        tables[index] = table.offset;
    }
    writer_set(writer, SECTION_METHOD_INDEX, tables, class_index_end * sizeof *tables);
    free(tables);
}
