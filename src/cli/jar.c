#include "cli/jar.h"
#include "cli/support.h"
#include "os/file.h"
#include <errno.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

// Signatures, sizes and field offsets of the zip format's three records.
enum { END_SIGNATURE = 0x06054b50, END_SIZE = 22, END_DIRECTORY_SIZE = 12, END_DIRECTORY_OFFSET = 16 };
enum {
    ENTRY_SIGNATURE = 0x02014b50,
    ENTRY_SIZE = 46,
    ENTRY_METHOD = 10,
    ENTRY_STORED_SIZE = 20,
    ENTRY_FULL_SIZE = 24,
    ENTRY_NAME_LENGTH = 28,
    ENTRY_EXTRA_LENGTH = 30,
    ENTRY_COMMENT_LENGTH = 32,
    ENTRY_LOCAL_OFFSET = 42,
};
enum { LOCAL_SIZE = 30, LOCAL_NAME_LENGTH = 26, LOCAL_EXTRA_LENGTH = 28 };

typedef struct {
    const char *path;
    MappedFile file;
} Jar;

static _Noreturn void refuse(const Jar *jar) { cli_fail(EXIT_FAILURE, "%s is not a jar, or is damaged", jar->path); }

static Bytes bytes_at(const Jar *jar, size_t offset, size_t count) {
    if (offset > jar->file.size || count > jar->file.size - offset)
        refuse(jar);
    return (Bytes){jar->file.data + offset, (uint32_t)count};
}

static size_t number_at(const Jar *jar, size_t offset, size_t width) {
    Bytes bytes = bytes_at(jar, offset, width);
    size_t number = 0;
    while (width-- > 0)
        number = number << 8 | bytes.data[width];
    return number;
}

static JarMember member_at(const Jar *jar, size_t entry, size_t prefix) {
    Bytes name = bytes_at(jar, entry + ENTRY_SIZE, number_at(jar, entry + ENTRY_NAME_LENGTH, 2));
    size_t local = prefix + number_at(jar, entry + ENTRY_LOCAL_OFFSET, 4);
    size_t data = local + LOCAL_SIZE + number_at(jar, local + LOCAL_NAME_LENGTH, 2) +
                  number_at(jar, local + LOCAL_EXTRA_LENGTH, 2);
    return (JarMember){.name = {(const char *)name.data, name.length},
                       .stored = bytes_at(jar, data, number_at(jar, entry + ENTRY_STORED_SIZE, 4)),
                       .size = (uint32_t)number_at(jar, entry + ENTRY_FULL_SIZE, 4),
                       .is_deflated = number_at(jar, entry + ENTRY_METHOD, 2) != 0};
}

void jar_list(const char *path, void (*visit)(JarMember member)) {
    Jar jar = {path};
    if (!os_map_file(path, &jar.file))
        cli_fail(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    size_t end = jar.file.size - END_SIZE;
    while (number_at(&jar, end, 4) != END_SIGNATURE)
        end--;
    // A script may come first, which shifts every offset. With ZIP64 records in between, the offsets are taken as
    // given.
    size_t offset = number_at(&jar, end + END_DIRECTORY_OFFSET, 4), size = number_at(&jar, end + END_DIRECTORY_SIZE, 4);
    size_t start = number_at(&jar, offset, 4) == ENTRY_SIGNATURE ? offset : end - size;
    for (size_t entry = start; entry - start < size;) {
        if (number_at(&jar, entry, 4) != ENTRY_SIGNATURE)
            refuse(&jar);
        JarMember member = member_at(&jar, entry, start - offset);
        visit(member);
        entry += ENTRY_SIZE + member.name.length + number_at(&jar, entry + ENTRY_EXTRA_LENGTH, 2) +
                 number_at(&jar, entry + ENTRY_COMMENT_LENGTH, 2);
    }
}

Bytes jar_read(JarMember member) {
    if (!member.is_deflated)
        return member.stored;
    uint8_t *data = memory_allocate((size_t)member.size + 1);
    z_stream stream = {
        .next_in = member.stored.data, .avail_in = member.stored.length, .next_out = data, .avail_out = member.size};
    bool is_sound = inflateInit2(&stream, -MAX_WBITS) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    if (is_sound)
        return (Bytes){data, (uint32_t)stream.total_out};
    free(data);
    return (Bytes){0};
}
