// code_memory.h: pages that are executable at one address and writable at another.
#pragma once

#include "base/base.h"

typedef struct {
    const uint8_t *executable;
    uint8_t *writable;
    uint8_t *data; // ordinary zeroed memory, right after the executable range
} CodeMemory;

// Costs nothing until it is touched. False, with errno set, if the system refuses.
bool os_reserve_code(size_t code_bytes, size_t data_bytes, CodeMemory *memory);
// Unmaps pages of the writable view until they are next written, so that they don't count twice as resident.
void os_rest_code_view(uint8_t *writable, size_t bytes);
// Adds a line to the file from which perf learns the names of generated code.
void os_name_code(const void *start, size_t bytes, const char *name);
