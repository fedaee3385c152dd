// heap_dump.h: the reachable objects, as a file in the HPROF format and as a table of classes.
#pragma once

#include "threads/thread.h"

typedef struct {
    const char *path;
    bool only_live; // collect first, so that objects which only weak references reach are left out
    bool may_overwrite;
    int64_t gzip_level; // 0 for a plain file
} HeapDumpRequest;

// Writes the dump, and appends HotSpot's words on how it went.
void heap_dump_write_telling(Thread *t, HeapDumpRequest request, Buffer *out);
// Carries out -XX:+HeapDumpOnOutOfMemoryError. Called again when that flag changes.
void heap_dump_setup(void);
void heap_histogram_append(Thread *t, Buffer *out, bool only_live);
