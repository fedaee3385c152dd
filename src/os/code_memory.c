#include "os/code_memory.h"

#include "os/memory.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

bool os_reserve_code(size_t code_bytes, size_t data_bytes, CodeMemory *memory) {
    uint8_t *range = os_reserve(code_bytes + data_bytes);
    TRY(range);
    int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
    TRY(mmap(range, code_bytes, PROT_READ | PROT_EXEC, flags, -1, 0) == range);
    // With an old size of 0, mremap makes a second mapping of the same shared pages.
    uint8_t *alias = mremap(range, 0, code_bytes, MREMAP_MAYMOVE);
    TRY(alias != MAP_FAILED && mprotect(alias, code_bytes, PROT_READ | PROT_WRITE) == 0);
    *memory = (CodeMemory){range, alias, range + code_bytes};
    return true;
}

void os_rest_code_view(uint8_t *writable, size_t bytes) { madvise(writable, bytes, MADV_DONTNEED); }

void os_name_code(const void *start, size_t bytes, const char *name) {
    char path[64];
    (void)snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    dprintf(file, "%zx %zx %s\n", (size_t)(uintptr_t)start, bytes, name);
    close(file);
}
