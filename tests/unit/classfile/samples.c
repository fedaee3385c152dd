#include "classfile/samples.h"

const Jimage *sample_image(void) {
    static Jimage image;
    BUFFER(error);
    if (!image.table_length && !jimage_open(TEST_JDK "/lib/modules", &image, &error))
        FATAL("%s", buffer_string(&error));
    return &image;
}

Bytes sample_class(const char *name) {
    JimageResource resource;
    REQUIRE(jimage_find_class(sample_image(), TEXT("java.base"), text_of(name), &resource));
    return resource.bytes;
}

static void put(Buffer *file, uint32_t size, uint32_t value) {
    while (size-- > 0)
        buffer_append_char(file, (char)(value >> 8 * size));
}

static void put_bytes(Buffer *file, Bytes bytes) {
    for (uint32_t i = 0; i < bytes.length; i++)
        put(file, 1, bytes.data[i]);
}

const ClassFile *sample_with_method(Arena *arena, SampleMethod method) {
    enum { NAME = 1, SUPER_NAME, DESCRIPTOR, CODE, STACK_MAPS, THIS, SUPER, POOL_COUNT };
    const char *const texts[] = {"Sample", "java/lang/Object", method.descriptor, "Code", "StackMapTable"};
    BUFFER(file);
    put(&file, 4, 0xcafebabe);
    put(&file, 4, method.version);
    put(&file, 2, POOL_COUNT);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put(&file, 3, POOL_UTF8 << 16 | text_of(texts[i]).length);
        buffer_append(&file, text_of(texts[i]));
    }
    put(&file, 3, POOL_CLASS << 16 | NAME);
    put(&file, 3, POOL_CLASS << 16 | SUPER_NAME);
    const uint16_t outline[] = {ACC_SUPER, THIS, SUPER, 0, 0, 1, ACC_STATIC, NAME, DESCRIPTOR, 1, CODE};
    for (size_t i = 0; i < COUNT_OF(outline); i++)
        put(&file, 2, outline[i]);
    put(&file, 4, 18 + method.code.length + method.handlers.length + method.stack_maps.length);
    put(&file, 2, method.max_stack);
    put(&file, 2, method.max_locals);
    put(&file, 4, method.code.length);
    put_bytes(&file, method.code);
    put(&file, 2, method.handlers.length / 8);
    put_bytes(&file, method.handlers);
    put(&file, 4, 1 << 16 | STACK_MAPS);
    put(&file, 4, method.stack_maps.length);
    put_bytes(&file, method.stack_maps);
    put(&file, 2, 0);

    ClassFile *parsed = ARENA_NEW(arena, ClassFile);
    Bytes bytes = {arena_copy(arena, file.chars, file.length), (uint32_t)file.length};
    BUFFER(message);
    if (class_file_parse(bytes, (ParseSettings){0}, arena, parsed, &message) != PARSE_OK)
        FATAL("%s", buffer_string(&message));
    return parsed;
}
