// writer.h: collects the sections of one layer, and saves them as a file.
#pragma once

#include "archive/format.h"
#include "base/text.h"

// All zeros but `layer` is an empty one.
typedef struct {
    Layer layer;
    Buffer sections[SECTION_COUNT];
    uint32_t class_count, compiled_count;
} ArchiveWriter;

// Appends at an aligned offset that is never 0. NULL as `data` appends zeros.
Slice writer_add(ArchiveWriter *writer, Section section, const void *data, size_t size);
// For a section that is one array, and so starts at offset 0.
void writer_set(ArchiveWriter *writer, Section section, const void *data, size_t size);
// Good until the section next grows.
static inline void *writer_at(const ArchiveWriter *writer, Section section, Slice slice) {
    return writer->sections[section].chars + slice.offset;
}

// Nobody ever sees part of a file. False, with errno set, if it can't be written.
bool writer_save(const ArchiveWriter *writer, const char *path);
void writer_free(ArchiveWriter *writer);
