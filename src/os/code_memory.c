#include "os/code_memory.h"

#include "os/memory.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

// Both of these make `range` executable, and return its writable twin or MAP_FAILED.
// perf reads its map file only for anonymous memory, so this way is tried first.
static uint8_t *map_anonymous_twice(uint8_t *range, size_t bytes) {
    if (mmap(range, bytes, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) !=
        range)
        return MAP_FAILED;
    // With an old size of 0, mremap makes a second mapping of the same shared pages. Some emulators refuse.
    uint8_t *alias = mremap(range, 0, bytes, MREMAP_MAYMOVE);
    return alias != MAP_FAILED && mprotect(alias, bytes, PROT_READ | PROT_WRITE) == 0 ? alias : MAP_FAILED;
}

static uint8_t *map_file_twice(uint8_t *range, size_t bytes) {
    int file = memfd_create("tamp-code", MFD_CLOEXEC);
    if (file < 0)
        return MAP_FAILED;
    bool is_mapped = ftruncate(file, (off_t)bytes) == 0 &&
                     mmap(range, bytes, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED, file, 0) == range;
    uint8_t *alias = is_mapped ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return alias;
}

bool os_reserve_code(size_t code_bytes, size_t data_bytes, CodeMemory *memory) {
    uint8_t *range = os_reserve(code_bytes + data_bytes);
    TRY(range);
    uint8_t *alias = map_anonymous_twice(range, code_bytes);
    if (alias == MAP_FAILED)
        alias = map_file_twice(range, code_bytes);
    *memory = (CodeMemory){range, alias, range + code_bytes};
    return alias != MAP_FAILED;
}

void os_rest_code_view(uint8_t *writable, size_t bytes) { madvise(writable, bytes, MADV_DONTNEED); }

void os_name_code(const void *start, size_t bytes, const char *name) {
    char path[64];
    (void)snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    static atomic_flag has_begun = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_begun))
        unlink(path); // an earlier process may have had this id
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    dprintf(file, "%zx %zx %s\n", (size_t)(uintptr_t)start, bytes, name);
    close(file);
}
