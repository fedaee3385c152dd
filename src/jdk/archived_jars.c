#include "jdk/archived_jars.h"

#include "archive/classes.h"
#include "base/log.h"
#include "gc/barrier.h"
#include "jdk/library_fields.h"
#include "runtime/access.h"
#include "runtime/boot_path.h"
#include "runtime/call.h"
#include "runtime/loading.h"
#include "runtime/members.h"
#include "runtime/modules.h"
#include "runtime/strings.h"

static Mutex lock;
static Table first_classes; // of each package

static bool is_application_loader(const Loader *loader) { return loader->is_builtin && !loader->is_privileged; }
static bool is_in_package(const void *cls, const void *package) {
    return text_equals(package_name(((const Class *)cls)->package), *(const Text *)package);
}

static Class *first_class_of(Text package) {
    return table_find(&first_classes, text_hash(package), is_in_package, &package);
}

void archived_jars_note(Class *cls, const char *source) {
    if (!archives.layers[LAYER_TOP].header || !is_application_loader(cls->loader) || !source ||
        !text_starts_with(text_of(source), TEXT("file:")) || module_name(class_module(cls)).chars)
        return;
    LOCKED(&lock);
    if (!first_class_of(package_name(cls->package)))
        table_add(&first_classes, text_hash(package_name(cls->package)), cls);
}

static Class *find_sibling(Text name) {
    LOCKED(&lock);
    return first_class_of(class_name_package(name));
}

// NULL for a null object, and for one without that field: other kinds of resource take the long way.
static Object *field_named(const Object *object, const char *name) {
    const Field *field = object ? field_lookup(object_class(object), text_of(name), NO_TEXT) : NULL;
    return field && field->type == TYPE_REFERENCE ? heap_load(object, field->offset) : NULL;
}

static Object *find_resource(Thread *t, const Loader *loader, Text name) {
    BUFFER(path);
    buffer_format(&path, "%.*s.class", TEXT_ARGS(name));
    Handle text = handle_new(t, string_new(t, buffer_text(&path)));
    Handle search_path = handle_new(t, field_named(loader_object(loader), "ucp"));
    Value resource;
    TRY_OR_NULL(deref(text) && deref(search_path));
    // The second parameter, which asks for a security check, went with the security manager.
    const char *descriptor = "(Ljava/lang/String;Z)Ljdk/internal/loader/Resource;";
    if (!class_declared_method(object_class(deref(search_path)), TEXT("getResource"), text_of(descriptor)))
        descriptor = "(Ljava/lang/String;)Ljdk/internal/loader/Resource;";
    TRY_OR_NULL(call_virtual(t, search_path, "getResource", descriptor, &resource, text, false));
    return value_object(resource);
}

Class *archived_jars_define(Thread *t, Loader *loader, Text name) {
    TRY_OR_NULL(is_application_loader(loader) && !boot_path_is_extended() && !access_has_security_manager());
    ClassRecord found = archive_find_by_name(name);
    const Class *sibling = found.record ? find_sibling(name) : NULL;
    TRY_OR_NULL(sibling);
    HANDLE_SCOPE(t);
    const Object *resource = find_resource(t, loader, name);
    const Object *entry = field_named(resource, "val$entry"), *jar_loader = field_named(resource, "this$0");
    Object *domain = heap_load(class_mirror(sibling), offsets.mirror_protection_domain);
    const Object *code_source = field_named(domain, "codesource");
    TRY_OR_NULL(entry && code_source && field_named(code_source, "location") == field_named(jar_loader, "csu"));
    TRY_OR_NULL(!field_named(code_source, "signers") && !field_named(field_named(jar_loader, "jar"), "jv"));

    ClassFile file = archive_class_file(found);
    TRY_OR_NULL(OBJECT_FIELD(int64_t, entry, FIELD_OFFSET(object_class(entry), "crc")) == found.record->crc &&
                OBJECT_FIELD(int64_t, entry, FIELD_OFFSET(object_class(entry), "size")) == file.length);
    LOG(LOG_CDS_CLASS, "Defining %.*s without reading it from its jar", TEXT_ARGS(name));
    return class_define(t, &(ClassDefinition){.loader = loader,
                                              .name = name,
                                              .bytes = {file.bytes, file.length},
                                              .protection_domain = handle_new(t, domain)});
}
