#include "os/file.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map_descriptor(int descriptor, MappedFile *file) {
    struct stat status;
    TRY(fstat(descriptor, &status) == 0);
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return false;
    }
    size_t size = (size_t)status.st_size;
    const void *data = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : "";
    TRY(data != MAP_FAILED);
    *file = (MappedFile){data, size};
    return true;
}

bool os_map_file(const char *path, MappedFile *file) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    TRY(descriptor >= 0);
    bool mapped = map_descriptor(descriptor, file);
    close(descriptor);
    return mapped;
}

void os_unmap_file(MappedFile *file) {
    if (file->size)
        munmap((void *)file->data, file->size);
    *file = (MappedFile){0};
}

bool os_read_file(const char *path, Buffer *contents) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    TRY(descriptor >= 0);
    char piece[4096];
    ssize_t count;
    while ((count = TEMP_FAILURE_RETRY(read(descriptor, piece, sizeof piece))) > 0)
        buffer_append(contents, (Text){piece, (uint32_t)count});
    close(descriptor);
    return count == 0;
}

bool os_is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool os_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

int64_t os_modified_nanos(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec : -1;
}

bool os_executable_path(Buffer *path) {
    char target[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", target, sizeof target);
    TRY(length > 0);
    buffer_append(path, (Text){target, (uint32_t)length});
    return true;
}

void *os_library_open(const char *path, const char **error) {
    // A library that was linked with -ffast-math makes the thread that loads it flush subnormal numbers to zero.
    fenv_t arithmetic;
    fegetenv(&arithmetic);
    void *library = dlopen(path, RTLD_LAZY);
    fesetenv(&arithmetic);
    if (!library && error)
        *error = dlerror();
    return library;
}

void *os_library_find(void *library, const char *symbol) { return dlsym(library, symbol); }

void os_library_close(void *library) { dlclose(library); }

const char *os_library_path(const void *address) {
    Dl_info library;
    return dladdr(address, &library) ? library.dli_fname : NULL;
}
