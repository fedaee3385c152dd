// heap_dump.h: the reachable objects, as a file in the HPROF format and as a table of classes.
#pragma once

#include "threads/thread.h"

// The file must not exist. Returns its size, or -1 with errno set. With `only_live`, collects first, so that objects
// which only weak references reach are left out.
int64_t heap_dump_write(Thread *t, const char *path, bool only_live);
// The same, but appends HotSpot's words on how it went.
void heap_dump_write_telling(Thread *t, const char *path, bool only_live, Buffer *out);
// Carries out -XX:+HeapDumpOnOutOfMemoryError.
void heap_dump_setup(void);
void heap_histogram_append(Thread *t, Buffer *out, bool only_live);
