#include "runtime/jimage.h"

#include "classfile/cursor.h"
#include "classfile/descriptor.h"
#include "os/file.h"
#include <errno.h>

#define MAGIC 0xcafedadau
enum { FORMAT_VERSION = 0x10000, HASH_MULTIPLIER = 0x01000193 };

// In the machine's byte order.
typedef struct {
    uint32_t magic, version, flags, resource_count, table_length, record_bytes, string_bytes;
} Header;

enum { END, MODULE, PACKAGE, BASE, EXTENSION, OFFSET, COMPRESSED_SIZE, SIZE, ATTRIBUTE_COUNT };

static bool find_sections(MappedFile file, Jimage *image) {
    Cursor cursor = {file.data, file.data + file.size, false};
    const Header *header = (const Header *)cursor_take(&cursor, sizeof *header);
    TRY(header && header->magic == MAGIC && header->version == FORMAT_VERSION && header->table_length > 0);
    image->table_length = header->table_length;
    image->redirects = (const int32_t *)cursor_take(&cursor, sizeof(int32_t) * header->table_length);
    image->record_offsets = (const uint32_t *)cursor_take(&cursor, sizeof(uint32_t) * header->table_length);
    image->records = (Bytes){cursor_take(&cursor, header->record_bytes), header->record_bytes};
    image->strings = (Text){(const char *)cursor_take(&cursor, header->string_bytes), header->string_bytes};
    image->resources = cursor.at;
    image->resource_bytes = (size_t)(cursor.end - cursor.at);
    return !cursor.overran;
}

bool jimage_open(const char *path, Jimage *image, Buffer *error) {
    MappedFile file;
    if (!os_map_file(path, &file)) {
        buffer_format(error, "Cannot read the JDK's classes from %s: %s", path, strerror(errno));
        return false;
    }
    if (find_sections(file, image))
        return true;
    buffer_format(error, "%s is damaged, or is not a JDK image of format 1.0", path);
    os_unmap_file(&file);
    return false;
}

static Text string_at(const Jimage *image, uint64_t offset) {
    if (offset >= image->strings.length)
        return TEXT("");
    const char *chars = image->strings.chars + offset;
    return (Text){chars, (uint32_t)strnlen(chars, image->strings.length - offset)};
}

bool jimage_resource(const Jimage *image, uint32_t number, JimageResource *resource) {
    Cursor cursor = cursor_over(image->records);
    cursor_take(&cursor, image->record_offsets[number]);
    uint64_t values[ATTRIBUTE_COUNT] = {0};
    // Each attribute is a byte with its kind and length, and then a big-endian value.
    for (uint8_t lead = cursor_u8(&cursor); lead >> 3 != END; lead = cursor_u8(&cursor)) {
        TRY(lead >> 3 < ATTRIBUTE_COUNT);
        for (uint32_t i = 0; i <= (lead & 7u); i++)
            values[lead >> 3] = values[lead >> 3] << 8 | cursor_u8(&cursor);
    }
    uint64_t stored = values[COMPRESSED_SIZE] ? values[COMPRESSED_SIZE] : values[SIZE];
    TRY(!cursor.overran && values[OFFSET] <= image->resource_bytes && stored <= image->resource_bytes - values[OFFSET]);
    *resource = (JimageResource){
        .module = string_at(image, values[MODULE]),
        .package = string_at(image, values[PACKAGE]),
        .base = string_at(image, values[BASE]),
        .extension = string_at(image, values[EXTENSION]),
        .bytes = {image->resources + values[OFFSET], (uint32_t)stored},
        .is_compressed = values[COMPRESSED_SIZE] != 0,
    };
    return true;
}

static uint32_t hash_position(const Jimage *image, Text module, Text class_name, uint32_t seed) {
    const Text parts[] = {TEXT("/"), module, TEXT("/"), class_name, TEXT(".class")};
    uint32_t hash = seed;
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        for (uint32_t i = 0; i < parts[part].length; i++)
            hash = hash * HASH_MULTIPLIER ^ (uint8_t)parts[part].chars[i];
    return (hash & INT32_MAX) % image->table_length;
}

bool jimage_find_class(const Jimage *image, Text module, Text class_name, JimageResource *resource) {
    // A redirect is the complement of a position, or the seed for a second hash.
    int32_t redirect = image->redirects[hash_position(image, module, class_name, HASH_MULTIPLIER)];
    TRY(redirect != 0);
    uint32_t number = redirect < 0 ? ~(uint32_t)redirect : hash_position(image, module, class_name, (uint32_t)redirect);
    TRY(number < image->table_length && jimage_resource(image, number, resource));
    Text package = class_name_package(class_name);
    Text base = text_slice(class_name, package.length ? package.length + 1 : 0, class_name.length);
    return text_equals(resource->base, base) && text_equals(resource->package, package) &&
           text_equals(resource->module, module) && text_equals(resource->extension, TEXT("class"));
}
