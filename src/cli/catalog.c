#include "cli/catalog.h"
#include "cli/support.h"
#include "model/library.h"
#include "os/file.h"
#include "runtime/jimage.h"
#include <errno.h>
#include <ftw.h>

enum { MAX_OPEN_FOLDERS = 32 };

static Arena arena;
static Table by_name;
static CatalogClasses classes;
static size_t folder_prefix; // the length of the class path entry being walked, with its slash

static bool has_name(const void *cls, const void *name) {
    return text_equals(((const CatalogClass *)cls)->name, *(const Text *)name);
}

CatalogClass *catalog_find(Text name) { return table_find(&by_name, text_hash(name), has_name, &name); }

static void add_member(JarMember member, bool is_in_image) {
    Text suffix = TEXT(".class"), name = member.name;
    if (name.length <= suffix.length ||
        !text_equals(text_slice(name, name.length - suffix.length, name.length), suffix))
        return;
    name.length -= suffix.length;
    if (text_equals(name, TEXT("module-info")) || text_starts_with(name, TEXT("META-INF/")) || catalog_find(name))
        return;
    CatalogClass *cls = ARENA_NEW(&arena, CatalogClass);
    *cls = (CatalogClass){.name = name, .member = member, .is_in_image = is_in_image};
    table_add(&by_name, text_hash(name), cls);
    LIST_PUSH(classes, cls);
}

static void add_image(const char *path) {
    Jimage image;
    BUFFER(error);
    if (!jimage_open(path, &image, &error))
        cli_fail(EXIT_FAILURE, "%s", buffer_string(&error));
    JimageResource resource;
    for (uint32_t number = 0; number < image.table_length; number++) {
        if (!jimage_resource(&image, number, &resource) || !text_equals(resource.extension, TEXT("class")))
            continue;
        if (resource.is_compressed)
            cli_fail(EXIT_FAILURE, "%s is compressed, which 'tamp layout' cannot read", path);
        char *name = cli_format("%.*s%s%.*s.class", TEXT_ARGS(resource.package), resource.package.length ? "/" : "",
                                TEXT_ARGS(resource.base));
        add_member((JarMember){.name = text_of(name), .stored = resource.bytes}, true);
    }
}

static void add_from_jar(JarMember member) { add_member(member, false); }

static int add_from_folder(const char *path, UNUSED const struct stat *status, int type, UNUSED struct FTW *place) {
    const char *extension = strrchr(path, '.');
    Buffer contents = {0};
    if (type == FTW_F && extension && strcmp(extension, ".class") == 0 && os_read_file(path, &contents)) {
        Text text = buffer_text(&contents);
        add_member((JarMember){.name = text_of(cli_format("%s", path + folder_prefix)),
                               .stored = {(const uint8_t *)text.chars, text.length}},
                   false);
    }
    return 0;
}

static void add_entry(const char *path) {
    if (!os_is_directory(path)) {
        jar_list(path, add_from_jar);
        return;
    }
    const char *folder = cli_join(path, ".");
    folder_prefix = strlen(folder) + 1;
    if (nftw(folder, add_from_folder, MAX_OPEN_FOLDERS, 0) != 0)
        cli_fail(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
}

CatalogClasses catalog_open(const char *jdk, const char *class_path) {
    add_image(cli_join(jdk, "lib/modules"));
    for (char *rest = class_path ? cli_format("%s", class_path) : NULL; rest;) {
        const char *entry = strsep(&rest, ":");
        add_entry(*entry ? entry : ".");
    }
    return classes;
}

static Field make_field(Text name, Text descriptor, uint16_t flags, uint16_t annotations) {
    return (Field){.name = symbol_acquire(name),
                   .descriptor = symbol_acquire(descriptor),
                   .flags = flags,
                   .annotations = annotations,
                   .type = (uint8_t)type_of_letter(descriptor.chars[0])};
}

static void read_fields(CatalogClass *cls, const ClassFile *file) {
    InjectedField injected[MAX_INJECTED_FIELDS];
    uint32_t injected_count = cls->is_in_image ? library_injected_fields(cls->name, injected) : 0;
    cls->fields = ARENA_ARRAY(&arena, Field, file->field_count + injected_count);
    for (const MemberInfo *info = file->fields; info < file->fields + file->field_count; info++)
        if (!(info->flags & ACC_STATIC))
            cls->fields[cls->field_count++] = make_field(pool_utf8(file, info->name), pool_utf8(file, info->descriptor),
                                                         info->flags, info->annotations);
    for (uint32_t i = 0; i < injected_count; i++)
        cls->fields[cls->field_count++] =
            make_field(text_of(injected[i].name), text_of(injected[i].descriptor), ACC_SYNTHETIC, 0);
}

static const char *find_super(CatalogClass *cls, Text name) {
    cls->super = catalog_find(name);
    if (!cls->super)
        return cli_format("its superclass %.*s was not found", TEXT_ARGS(name));
    if (catalog_lay_out(cls->super))
        return NULL;
    return cls->super->problem ? cls->super->problem : "it is its own superclass";
}

// Returns the problem, if any.
static const char *lay_out(CatalogClass *cls) {
    Bytes bytes = jar_read(cls->member);
    if (!bytes.data)
        return "its entry in the jar is damaged";
    ClassFile file;
    BUFFER(message);
    ParseSettings settings = {.privileged = cls->is_in_image,
                              .trusted = cls->is_in_image,
                              .enable_preview = true,
                              .java_version = 25,
                              .expected_name = cls->name};
    SCRATCH_ARENA(scratch);
    if (class_file_parse(bytes, settings, &scratch, &file, &message) != PARSE_OK)
        return cli_format("%s", buffer_string(&message));
    const char *problem = file.super_class ? find_super(cls, pool_text(&file, file.super_class)) : NULL;
    if (problem)
        return problem;
    read_fields(cls, &file);
    LayoutRequest request = {.super = cls->super ? cls->super->plain_layout : &layout_empty,
                             .fields = cls->fields,
                             .field_count = cls->field_count,
                             .is_contended = file.annotations & ANNOTATION_CONTENDED};
    cls->plain_layout = layout_instance_fields(request, &arena);
    request.super = cls->super ? cls->super->layout : &layout_empty;
    request.alternates = true;
    cls->layout = layout_instance_fields(request, &arena);
    return NULL;
}

bool catalog_lay_out(CatalogClass *cls) {
    if (!cls->is_visited) {
        cls->is_visited = true;
        cls->problem = lay_out(cls);
    }
    return cls->layout != NULL;
}
