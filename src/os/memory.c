#include "os/memory.h"
#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define HUGE_PAGE (2 * MB)

size_t os_page_size(void) { return (size_t)getpagesize(); }

static void *map_zeros(uintptr_t address, size_t bytes, int flags) {
    void *start = mmap((void *)address, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void *os_reserve(size_t bytes) { return map_zeros(0, bytes, 0); }

enum { MOST_LIMITED_ARENAS = 64 };

static size_t address_space_limit = SIZE_MAX;

__attribute__((constructor)) static void read_address_space_limit(void) {
    struct rlimit total, writable;
    if (getrlimit(RLIMIT_AS, &total) == 0 && getrlimit(RLIMIT_DATA, &writable) == 0)
        address_space_limit = MIN(total.rlim_cur, writable.rlim_cur);
    // Each of malloc's arenas reserves 64 MB, and it would make eight for each core.
    if (address_space_limit < MOST_LIMITED_ARENAS * GB)
        mallopt(M_ARENA_MAX, (int)MAX(address_space_limit / GB, 1));
}

size_t os_reservation_size(size_t bytes, size_t parts) {
    return MIN(bytes, align_up(address_space_limit / parts, 64 * KB));
}

static void *probe_below(uintptr_t limit, size_t bytes) {
    if (bytes > limit)
        return NULL;
    for (uintptr_t address = align_down(limit - bytes, HUGE_PAGE); address > 0; address -= HUGE_PAGE) {
        void *start = map_zeros(address, bytes, MAP_FIXED_NOREPLACE);
        if ((uintptr_t)start == address)
            return start;
        if (start) // a kernel before 4.17 takes the address as a hint
            os_release(start, bytes);
        else if (errno != EEXIST)
            break;
    }
    return NULL;
}

// Starting under the previous reservation for the same limit saves probing through all of it.
void *os_reserve_below(uintptr_t limit, size_t bytes) {
    static _Thread_local uintptr_t previous_limit, lowest;
    void *start = limit == previous_limit ? probe_below(lowest, bytes) : NULL;
    if (!start)
        start = probe_below(limit, bytes);
    if (start && limit <= OS_LOW_LIMIT) {
        previous_limit = limit;
        lowest = (uintptr_t)start;
    }
    return start;
}

void os_release(void *start, size_t bytes) { munmap(start, bytes); }

void os_discard(void *start, size_t bytes) {
    if (madvise(start, bytes, MADV_DONTNEED) != 0) // locked pages stay
        memset(start, 0, bytes);
}

void os_touch(void *start, size_t bytes) {
    for (uint8_t *page = start, zero; page < (uint8_t *)start + bytes; page += os_page_size()) {
        zero = 0;
        __atomic_compare_exchange_n(page, &zero, 0, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    }
}

void os_forbid_access(void *start, size_t bytes) { mprotect(start, bytes, PROT_NONE); }

void os_prefer_huge_pages(void *start, size_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }

void os_prefer_small_pages(void *start, size_t bytes) { madvise(start, bytes, MADV_NOHUGEPAGE); }
