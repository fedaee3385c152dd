#include "archive/identity.h"

#include "base/options.h"
#include "base/text.h"
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t archive_checksum(const void *data, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(data, size, seed);
}

bool archive_checksum_file(int file, uint64_t offset, uint64_t size, uint64_t *checksum) {
    uint8_t block[32 * KB];
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (uint64_t done = 0; done < size;) {
        ssize_t count = pread(file, block, MIN(sizeof block, size - done), (off_t)(offset + done));
        TRY(count > 0);
        XXH3_64bits_update(&state, block, (size_t)count);
        done += (uint64_t)count;
    }
    *checksum = XXH3_64bits_digest(&state);
    return true;
}

uint64_t archive_header_checksum(const ArchiveHeader *header) {
    return archive_checksum(header, offsetof(ArchiveHeader, checksum), 0);
}

// The notes hold the linker's build ID, a hash of all the code.
uint64_t archive_build_identity(void) {
    extern const ElfW(Ehdr) own_header __asm__("__ehdr_start") __attribute__((visibility("hidden")));
    const uint8_t *start = (const uint8_t *)(uintptr_t)&own_header;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(start + own_header.e_phoff);
    uint64_t identity = 0;
    for (uint32_t i = 0; i < own_header.e_phnum; i++)
        if (segments[i].p_type == PT_NOTE)
            identity = archive_checksum(start + segments[i].p_vaddr, segments[i].p_memsz, identity);
    return identity;
}

uint64_t archive_settings(void) { return options.alternate_fields; }

static bool identify(ImageIdentity *image, const ImageIdentity *known) {
    BUFFER(path);
    buffer_format(&path, "%s/lib/modules", options.java_home);
    int file = open(buffer_string(&path), O_RDONLY | O_CLOEXEC);
    TRY(file >= 0);
    struct stat status;
    bool is_read = fstat(file, &status) == 0;
    if (is_read) {
        *image =
            (ImageIdentity){(uint64_t)status.st_size, 0, status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec};
        if (known && known->size == image->size && known->modified == image->modified)
            image->checksum = known->checksum;
        else
            is_read = archive_checksum_file(file, 0, image->size, &image->checksum);
    }
    close(file);
    return is_read;
}

bool archive_identify_image(ImageIdentity *image) { return identify(image, NULL); }

bool archive_image_matches(const ImageIdentity *image) {
    ImageIdentity found;
    return identify(&found, image) && found.size == image->size && found.checksum == image->checksum;
}
