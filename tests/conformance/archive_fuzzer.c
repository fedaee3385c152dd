// libFuzzer's way into the archive reader. An input is a Plan and then a file. Since no fuzzer guesses a checksum,
// the plan can have them put right, which lets a wrong header through to the checks behind them.
#include "archive/file.h"
#include "archive/identity.h"
#include "base/arena.h"
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    uint8_t seals_sections : 1, seals_length : 1, seals_header : 1, verifies : 1, truncates : 1;
    uint8_t damage; // the bits to flip in a file that was accepted
    uint16_t place;
} Plan;

static void seal(Plan plan, uint8_t *bytes, size_t size) {
    ArchiveHeader *header = (ArchiveHeader *)bytes;
    for (SectionHeader *section = header->sections; section < header->sections + SECTION_COUNT; section++)
        if (plan.seals_sections && (uint64_t)section->offset + section->size <= size)
            section->checksum = archive_checksum(bytes + section->offset, section->size, 0);
    if (plan.seals_length)
        header->file_size = size;
    if (plan.seals_header)
        header->checksum = archive_header_checksum(header);
}

static bool open_bytes(const uint8_t *bytes, size_t size, bool verifies, ArchiveFile *file) {
    static int descriptor;
    static Buffer path;
    if (!descriptor) {
        descriptor = memfd_create("archive", 0);
        REQUIRE(fchmod(descriptor, 0600) == 0);
        buffer_format(&path, "/proc/self/fd/%d", descriptor);
    }
    REQUIRE(pwrite(descriptor, bytes, size, 0) == (ssize_t)size && ftruncate(descriptor, (off_t)size) == 0);
    const char *fault = archive_file_open(buffer_string(&path), 0, verifies, file);
    REQUIRE(!fault == !!file->header);
    return !fault;
}

// Returns whether the header or a section holds the byte at `place`.
static bool check_sections(const ArchiveFile *file, size_t size, size_t place) {
    bool is_held = place < sizeof(ArchiveHeader);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        Bytes bytes = archive_file_section(file, section);
        size_t start = (size_t)(bytes.data - (const uint8_t *)file->header);
        REQUIRE(start >= sizeof(ArchiveHeader) && start % 8 == 0 && start + bytes.length <= size);
        is_held |= place - start < bytes.length;
    }
    return is_held;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Plan plan;
    if (size < sizeof plan)
        return -1;
    memcpy(&plan, data, sizeof plan);
    size -= sizeof plan;
    SCRATCH_ARENA(arena);
    uint8_t *bytes = arena_copy(&arena, data + sizeof plan, size);
    if (size >= sizeof(ArchiveHeader))
        seal(plan, bytes, size);
    ArchiveFile file;
    if (!open_bytes(bytes, size, plan.verifies, &file))
        return 0;
    size_t place = plan.place % size;
    bool is_held = check_sections(&file, size, place);
    archive_file_close(&file);

    bytes[place] ^= plan.damage;
    if (plan.truncates || (plan.damage && is_held && (plan.verifies || place < sizeof(ArchiveHeader))))
        REQUIRE(!open_bytes(bytes, plan.truncates ? place : size, plan.verifies, &file));
    return 0;
}
