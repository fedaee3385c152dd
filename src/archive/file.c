#include "archive/file.h"

#include "archive/identity.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_trusted(const struct stat *status) {
    return (status->st_uid == geteuid() || status->st_uid == 0) && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

bool archive_path_is_trusted(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && is_trusted(&status);
}

static const char *check(int descriptor, uint64_t build, bool verify, ArchiveHeader *header) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (!is_trusted(&status))
        return "others could have written it";
    if (pread(descriptor, header, sizeof *header, 0) != sizeof *header ||
        memcmp(header->magic, ARCHIVE_MAGIC, sizeof header->magic) != 0)
        return "it is not one of Tamp's archives";
    if (build && header->build != build)
        return "another build of Tamp wrote it";
    if (header->checksum != archive_header_checksum(header))
        return "its header is damaged";
    if (header->file_size != (uint64_t)status.st_size)
        return "it has the wrong length";
    for (const SectionHeader *section = header->sections; section < header->sections + SECTION_COUNT; section++) {
        if (section->offset < sizeof *header || section->offset % 8 != 0 ||
            (uint64_t)section->offset + section->size > header->file_size)
            return "its header is damaged";
        uint64_t checksum;
        if (verify && (!archive_checksum_file(descriptor, section->offset, section->size, &checksum) ||
                       checksum != section->checksum))
            return "its contents are damaged";
    }
    return NULL;
}

const char *archive_file_open(const char *path, uint64_t build, bool verify, ArchiveFile *file) {
    *file = (ArchiveFile){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno == ENOENT ? "there is none" : "it can't be opened";
    ArchiveHeader header;
    const char *fault = check(descriptor, build, verify, &header);
    if (!fault) {
        void *start = mmap(NULL, header.file_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (start == MAP_FAILED)
            fault = "it can't be mapped";
        else
            file->header = start;
    }
    close(descriptor);
    return fault;
}

void archive_file_close(ArchiveFile *file) {
    if (file->header)
        munmap((void *)(uintptr_t)file->header, file->header->file_size);
    file->header = NULL;
}

Bytes archive_file_section(const ArchiveFile *file, Section section) {
    if (!file->header)
        return (Bytes){0};
    const SectionHeader *found = &file->header->sections[section];
    return (Bytes){(const uint8_t *)file->header + found->offset, found->size};
}

const char *archive_section_name(Section section) {
#define AS_NAME(id, name) name,
    static const char *const names[] = {SECTIONS(AS_NAME)};
#undef AS_NAME
    return names[section];
}
