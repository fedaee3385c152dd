// file.h: opens one archive file, and checks all that can be checked without a VM.
#pragma once

#include "archive/format.h"
#include "base/text.h"

typedef struct {
    const ArchiveHeader *header; // the start of the mapping; NULL if the file is not open
} ArchiveFile;

// Gives NULL, or why the file can't be used. `build` is that of the Tamp that will read it; 0 takes any whose header
// has this one's form. With `verify`, each section's checksum is checked too.
const char *archive_file_open(const char *path, uint64_t build, bool verify, ArchiveFile *file);
void archive_file_close(ArchiveFile *file);
// Empty if the file is not open.
Bytes archive_file_section(const ArchiveFile *file, Section section);
const char *archive_section_name(Section section);

// Whether nobody but this user or root can have written it.
bool archive_path_is_trusted(const char *path);
