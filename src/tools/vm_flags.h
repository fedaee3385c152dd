// vm_flags.h: the flags as monitoring sees them: the options, and the facts that libraries look up as HotSpot's flags.
#pragma once

#include "threads/thread.h"

#define FIXED_FLAGS(X) /* type, name, value */            \
    X(Flag, "UseCompressedOops", true)                    \
    X(Flag, "UseCompressedClassPointers", true)           \
    X(Number, "ObjectAlignmentInBytes", OBJECT_ALIGNMENT) \
    X(Flag, "CompactStrings", true)                       \
    X(Flag, "UseParallelGC", !options.use_concurrent_gc)  \
    X(Flag, "UseSerialGC", false)                         \
    X(Flag, "UseG1GC", false)                             \
    X(Size, "MinHeapSize", options.initial_heap_size)     \
    X(Size, "G1HeapRegionSize", 0)                        \
    X(Number, "G1ReservePercent", 0)                      \
    X(Number, "InitiatingHeapOccupancyPercent", 0)

uint32_t vm_flag_count(void);
// Appends the flags that differ from their defaults, or all, as -XX options with `separator` after each.
void vm_flags_append(Buffer *out, bool all, char separator);
// The same for one flag. False if there is none of that name.
bool vm_flag_append(Buffer *out, const char *name);
// For a tool that has attached. Throws if the flag cannot change, or the value doesn't suit it.
MUST_CHECK bool vm_flag_set(Thread *t, const char *name, const char *value);
