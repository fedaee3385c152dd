// Jars and compressed images are rare here, so the JDK's libzip and libjimage read them, and are opened at first use.
#include "runtime/boot_path.h"

#include "base/options.h"
#include "base/table.h"
#include "os/file.h"
#include "os/sync.h"
#include "runtime/jdk_library.h"
#include "runtime/jimage.h"

typedef enum { ENTRY_UNOPENED, ENTRY_FOLDER, ENTRY_JAR, ENTRY_MISSING } EntryState;

typedef struct {
    Text module; // that it patches, or NO_TEXT on the appended path
    const char *path;
    EntryState state;
    void *jar;
} Entry;

static Jimage image;
static const char *image_path;
static LIST_OF(Entry) entries;
static Mutex lock; // for the entries, and all below
static Arena strings;
static Table module_sources;

static const char *permanent_string(Text text) {
    return memcpy(arena_allocate(&strings, text.length + 1), text.chars, text.length);
}

static void add_entries(Text module, const char *paths) {
    while (*paths) {
        uint32_t length = (uint32_t)strcspn(paths, ":");
        if (length > 0)
            LIST_PUSH(entries, ((Entry){.module = module, .path = permanent_string((Text){paths, length})}));
        paths += length + (paths[length] == ':');
    }
}

void boot_path_append(const char *paths) {
    LOCKED(&lock);
    add_entries(NO_TEXT, paths);
}

bool boot_path_setup(Buffer *error) {
    for (uint32_t i = 0; i < options.properties.count; i++) {
        Property property = options.properties.items[i];
        const char *equals =
            text_starts_with(text_of(property.key), TEXT("jdk.module.patch.")) ? strchr(property.value, '=') : NULL;
        if (equals)
            add_entries((Text){property.value, (uint32_t)(equals - property.value)}, equals + 1);
    }
    if (options.boot_class_path_append)
        add_entries(NO_TEXT, options.boot_class_path_append);
    BUFFER(path);
    buffer_format(&path, "%s/lib/modules", options.java_home);
    image_path = permanent_string(buffer_text(&path));
    return jimage_open(image_path, &image, error);
}

static void open_entry(Entry *entry) {
    if (os_is_directory(entry->path)) {
        entry->state = ENTRY_FOLDER;
        return;
    }
    void *(*open_jar)(const char *path, char **error) = jdk_library_function("zip", "ZIP_Open");
    entry->jar = open_jar(entry->path, &(char *){NULL});
    entry->state = entry->jar ? ENTRY_JAR : ENTRY_MISSING;
}

static bool read_from_jar(void *jar, const char *name, Bytes *bytes) {
    void *(*find)(void *jar, const char *name, int32_t *size, int32_t *name_length) =
        jdk_library_function("zip", "ZIP_FindEntry");
    bool (*read)(void *jar, void *member, uint8_t *data, char *name) = jdk_library_function("zip", "ZIP_ReadEntry");
    int32_t size = 0, name_length = 0;
    void *member = find(jar, name, &size, &name_length);
    TRY(member && size >= 0);
    // The reader insists on copying the name too.
    uint8_t *data = memory_allocate((size_t)size + (size_t)name_length + 1);
    if (!read(jar, member, data, (char *)data + size)) {
        free(data);
        return false;
    }
    *bytes = (Bytes){data, (uint32_t)size};
    return true;
}

static bool read_from_entry(Entry *entry, Text class_name, Bytes *bytes) {
    if (entry->state == ENTRY_UNOPENED)
        open_entry(entry);
    TRY(entry->state != ENTRY_MISSING);
    BUFFER(name);
    if (entry->state == ENTRY_FOLDER)
        buffer_format(&name, "%s/", entry->path);
    buffer_format(&name, "%.*s.class", TEXT_ARGS(class_name));
    if (entry->state == ENTRY_JAR)
        return read_from_jar(entry->jar, buffer_string(&name), bytes);
    BUFFER(contents);
    TRY(os_read_file(buffer_string(&name), &contents) && contents.length <= INT32_MAX);
    *bytes = (Bytes){memcpy(memory_allocate(contents.length + 1), buffer_string(&contents), contents.length),
                     (uint32_t)contents.length};
    return true;
}

static bool read_compressed(Text module, Text class_name, Bytes *bytes) {
    void *(*open_image)(const char *path, int32_t *error) = jdk_library_function("jimage", "JIMAGE_Open");
    int64_t (*find)(void *image, const char *module, const char *version, const char *name, int64_t *size) =
        jdk_library_function("jimage", "JIMAGE_FindResource");
    int64_t (*read)(void *image, int64_t location, uint8_t *data, int64_t size) =
        jdk_library_function("jimage", "JIMAGE_GetResource");
    static void *opened;
    if (!opened)
        opened = open_image(image_path, &(int32_t){0});
    TRY(opened);
    BUFFER(names);
    buffer_format(&names, "%.*s%c%.*s.class", TEXT_ARGS(module), '\0', TEXT_ARGS(class_name));
    int64_t size = 0, location = find(opened, names.chars, "", names.chars + module.length + 1, &size);
    TRY(location != 0);
    uint8_t *data = memory_allocate((size_t)size);
    read(opened, location, data, size);
    *bytes = (Bytes){data, (uint32_t)size};
    return true;
}

#define IMAGE_PREFIX "jrt:/"

static bool is_source_of(const void *source, const void *module) {
    return text_equals(text_of((const char *)source + strlen(IMAGE_PREFIX)), *(const Text *)module);
}

static const char *module_source(Text module) {
    const char *source = table_find(&module_sources, text_hash(module), is_source_of, &module);
    if (!source) {
        BUFFER(text);
        buffer_format(&text, IMAGE_PREFIX "%.*s", TEXT_ARGS(module));
        source = permanent_string(buffer_text(&text));
        table_add(&module_sources, text_hash(module), (void *)source);
    }
    return source;
}

bool boot_path_find(Text module, Text class_name, BootClassFile *file) {
    LOCKED(&lock);
    for (uint32_t i = 0; i < entries.count; i++) {
        Entry *entry = &entries.items[i];
        *file = (BootClassFile){.source = entry->path};
        if (text_equals(entry->module, module) && read_from_entry(entry, class_name, &file->bytes))
            return true;
    }
    JimageResource resource;
    TRY(module.chars && jimage_find_class(&image, module, class_name, &resource));
    *file = (BootClassFile){resource.bytes, !resource.is_compressed, module_source(module)};
    return !resource.is_compressed || read_compressed(module, class_name, &file->bytes);
}

bool boot_path_is_patched(void) { return entries.count > 0 && entries.items[0].module.chars; }
bool boot_path_is_extended(void) { return LOAD_RELAXED(entries.count) > 0; }
