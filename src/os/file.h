// file.h: files and shared libraries.
#pragma once

#include "base/text.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} MappedFile;

// Read-only. False, with errno set, if the path is not a readable regular file.
bool os_map_file(const char *path, MappedFile *file);
void os_unmap_file(MappedFile *file);
// Appends the whole file, which may be a pipe or lie in /proc. False, with errno set, on failure.
bool os_read_file(const char *path, Buffer *contents);
bool os_is_directory(const char *path);
bool os_is_file(const char *path); // a regular one
// When the file was last written, or -1 if it does not exist.
int64_t os_modified_nanos(const char *path);
// Appends the real path of the program that this process runs.
bool os_executable_path(Buffer *path);

// NULL on failure, with the reason in `*error`. A NULL path is the process itself.
void *os_library_open(const char *path, const char **error);
void *os_library_find(void *library, const char *symbol);
void os_library_close(void *library);
// The path by which the library that holds `address` was opened, with no link resolved.
const char *os_library_path(const void *address);
