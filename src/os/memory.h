// memory.h: address space and pages. Addresses and sizes are multiples of the page size.
#pragma once

#include "base/base.h"

// Compiled code reaches what lies below this address with a 32-bit displacement.
#define OS_LOW_LIMIT ((uintptr_t)0x7fff0000)

size_t os_page_size(void);
// Readable, writable, zeroed memory that costs nothing until it is touched. NULL if there is none.
void *os_reserve(size_t bytes);
// How much to reserve for something that is seldom filled: `bytes`, or under `ulimit -v` or `-d` one part in `parts` of
// that limit, if it is less. Then the result is a multiple of 64 KB.
size_t os_reservation_size(size_t bytes, size_t parts);
// As os_reserve, at the highest free multiple of 2 MB where the range ends at or below `limit`.
void *os_reserve_below(uintptr_t limit, size_t bytes);
void os_release(void *start, size_t bytes);
// Gives the pages back to the OS; they read as zeros afterwards.
void os_discard(void *start, size_t bytes);
// Takes the page faults that writing would. It changes nothing, so other threads may be using the memory.
void os_touch(void *start, size_t bytes);
void os_forbid_access(void *start, size_t bytes);
void os_prefer_huge_pages(void *start, size_t bytes);
// For a range of which little is touched, such as a stack.
void os_prefer_small_pages(void *start, size_t bytes);
