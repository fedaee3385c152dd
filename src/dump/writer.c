#include "dump/writer.h"

#include "archive/archive.h"
#include "archive/cache.h"
#include "archive/identity.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ALIGNMENT = 8 };

static void append_zeros(Buffer *buffer, size_t count) {
    static const char zeros[256];
    for (size_t step; count > 0; count -= step)
        buffer_append(buffer, (Text){zeros, (uint32_t)(step = MIN(count, sizeof zeros))});
}

static void append_padded(Buffer *buffer, const void *data, size_t size) {
    if (data)
        buffer_append(buffer, (Text){data, (uint32_t)size});
    append_zeros(buffer, align_up(size, ALIGNMENT) - (data ? size : 0));
}

Slice writer_add(ArchiveWriter *writer, Section section, const void *data, size_t size) {
    Buffer *buffer = &writer->sections[section];
    if (buffer->length == 0)
        append_zeros(buffer, ALIGNMENT);
    Slice slice = {(uint32_t)buffer->length, (uint32_t)size};
    append_padded(buffer, data, size);
    return slice;
}

void writer_set(ArchiveWriter *writer, Section section, const void *data, size_t size) {
    append_padded(&writer->sections[section], data, size);
}

static bool make_header(const ArchiveWriter *writer, ArchiveHeader *header) {
    *header = (ArchiveHeader){.build = archive_build_identity(),
                              .layer = writer->layer,
                              .settings = archive_settings(),
                              .file_size = sizeof *header,
                              .class_count = writer->class_count,
                              .compiled_count = writer->compiled_count};
    memcpy(header->magic, ARCHIVE_MAGIC, sizeof header->magic);
    if (writer->layer == LAYER_TOP)
        header->base_checksum = archives.layers[LAYER_BASE].header->checksum;
    else
        TRY(archive_identify_image(&header->image));
    for (Section section = 0; section < SECTION_COUNT; section++) {
        const Buffer *contents = &writer->sections[section];
        header->sections[section] = (SectionHeader){archive_checksum(contents->chars, contents->length, 0),
                                                    (uint32_t)header->file_size, (uint32_t)contents->length};
        header->file_size += contents->length;
    }
    header->checksum = archive_header_checksum(header);
    errno = EFBIG;
    return header->file_size <= ARCHIVE_CACHE_LIMIT;
}

// The kernel caches a file in pieces as large as its aligned writes, and a fault maps a whole piece. Larger ones make
// a reader start sooner, but leave more of the archive resident.
#define PIECE_BYTES (128 * KB)

static bool write_in_pieces(FILE *stream, const Buffer *section) {
    for (size_t at = 0, step; at < section->length; at += step) {
        step = MIN(section->length - at, PIECE_BYTES);
        TRY(fwrite(section->chars + at, 1, step, stream) == step);
    }
    return true;
}

static bool write_contents(FILE *stream, const ArchiveWriter *writer, const ArchiveHeader *header) {
    TRY(fwrite(header, sizeof *header, 1, stream) == 1);
    for (const Buffer *section = writer->sections; section < writer->sections + SECTION_COUNT; section++)
        TRY(write_in_pieces(stream, section));
    // A named layer may be baked into an image for another user. The cache's folder is private.
    TRY(fflush(stream) == 0 && fchmod(fileno(stream), archives.cache_folder ? 0600 : 0644) == 0);
    // The base is not checksummed at each start, so it must reach the disk before its name does.
    return writer->layer == LAYER_TOP || fsync(fileno(stream)) == 0;
}

bool writer_save(const ArchiveWriter *writer, const char *path) {
    ArchiveHeader header;
    TRY(make_header(writer, &header));
    struct stat existing;
    errno = EINVAL;
    TRY(stat(path, &existing) != 0 || S_ISREG(existing.st_mode));
    BUFFER(draft);
    buffer_format(&draft, "%s" ARCHIVE_DRAFT_MARK "XXXXXX", path);
    int descriptor = mkostemp(draft.chars, O_CLOEXEC);
    TRY(descriptor >= 0);
    FILE *stream = fdopen(descriptor, "w");
    char *piece = memory_allocate(PIECE_BYTES);
    bool is_written =
        stream && setvbuf(stream, piece, _IOFBF, PIECE_BYTES) == 0 && write_contents(stream, writer, &header);
    is_written &= (stream ? fclose(stream) : close(descriptor)) == 0;
    free(piece);
    if (is_written && rename(draft.chars, path) == 0)
        return true;
    int cause = errno;
    unlink(draft.chars);
    errno = cause;
    return false;
}

void writer_free(ArchiveWriter *writer) {
    for (Section section = 0; section < SECTION_COUNT; section++)
        buffer_free(&writer->sections[section]);
}
