#include "dump/dump.h"

#include "archive/cache.h"
#include "archive/classes.h"
#include "base/log.h"
#include "base/options.h"
#include "jdk/archived_objects.h"
#include "os/machine.h"
#include "runtime/counters.h"
#include <errno.h>

// A layer is refreshed when a run has had to load or compile more than this share of what it holds.
enum { REFRESH_PERCENT = 10, REFRESH_AT_LEAST = 10 };

static bool is_much_more(uint64_t fresh, uint32_t archived) {
    return fresh >= REFRESH_AT_LEAST && fresh * 100 > (uint64_t)archived * REFRESH_PERCENT;
}

static bool is_worth_writing(void) {
    uint32_t fresh_classes = 0;
    bool has_fresh_program = false;
    for (uint32_t index = 1; index < class_index_end; index++) {
        if (dump_keeps_class(index) && !archive_reserves_index(index)) {
            const Class *cls = class_table[index];
            fresh_classes++;
            has_fresh_program |= !cls->loader->is_privileged && !cls->is_hidden;
        }
    }
    const ArchiveHeader *top = archives.layers[LAYER_TOP].header;
    if (!top || (archives.is_top_borrowed && has_fresh_program))
        return fresh_classes > 0;
    return is_much_more(fresh_classes, top->class_count) ||
           is_much_more((uint64_t)vm_counters.archivable_compilations, top->compiled_count);
}

static bool report_unwritten(const char *path) {
    return log_error("Tamp could not write the archive %s: %s.", path, strerror(errno));
}

static bool write_layer(void) {
    int64_t start = os_monotonic_nanos();
    ArchiveWriter writer = {.layer = archives.output_layer};
    writer_set(&writer, SECTION_DESCRIPTION, archives.description, strlen(archives.description) + 1);
    dump_classes(&writer);
    Text objects = archived_objects_section();
    writer_set(&writer, SECTION_OBJECTS, objects.chars, objects.length);
    dump_methods(&writer);
    bool is_saved = writer_save(&writer, archives.output_path);
    if (is_saved)
        LOG(LOG_CDS, "Wrote %s in %.1f ms: %u classes, %u compiled methods", archives.output_path,
            (double)(os_monotonic_nanos() - start) / 1e6, writer.class_count, writer.compiled_count);
    else if (archives.cache_folder)
        LOG(LOG_CDS, "Could not write %s: %s", archives.output_path, strerror(errno));
    else
        report_unwritten(archives.output_path);
    writer_free(&writer);
    return is_saved;
}

bool dump_copy_of_top(const char *path) {
    const ArchiveFile *top = &archives.layers[LAYER_TOP];
    ArchiveWriter writer = {
        .layer = LAYER_TOP, .class_count = top->header->class_count, .compiled_count = top->header->compiled_count};
    for (Section section = 0; section < SECTION_COUNT; section++) {
        Bytes contents = archive_file_section(top, section);
        writer_set(&writer, section, contents.data, contents.length);
    }
    bool is_saved = writer_save(&writer, path) || report_unwritten(path);
    writer_free(&writer);
    return is_saved;
}

// Profiles and code then describe methods that no class file has.
static bool has_redefined_classes(void) {
    for (uint32_t index = 1; index < class_index_end; index++)
        if (class_table[index] && class_table[index]->redefinition)
            return true;
    return false;
}

bool dump_layer(void) {
    if (!archives.output_path || has_redefined_classes())
        return true;
    if (!archives.cache_folder)
        return (options.refresh_top && !is_worth_writing()) || write_layer();
    if (is_worth_writing() && archive_cache_create(archives.cache_folder) && write_layer())
        archive_cache_trim(archives.cache_folder, ARCHIVE_CACHE_LIMIT);
    return true;
}
