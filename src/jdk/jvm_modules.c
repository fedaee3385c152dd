// The natives of java.lang.Module, and the boot loader's packages.
#include "gc/barrier.h"
#include "jni/env.h"
#include "runtime/boot_path.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

// NO_TEXT for null.
static Text string_text(Arena *arena, const Object *string) {
    if (!string)
        return NO_TEXT;
    BUFFER(text);
    string_append_utf8(&text, string);
    return (Text){arena_copy(arena, buffer_string(&text), text.length + 1), (uint32_t)text.length};
}

static Text package_text(Arena *arena, const Object *string) {
    Text name = string_text(arena, string);
    for (char *at = (char *)name.chars; at < name.chars + name.length; at++)
        if (*at == '.')
            *at = '/';
    return name;
}

static bool check_package(Thread *t, const Loader *loader, Text name) {
    if (loader->is_privileged || !(text_equals(name, TEXT("java")) || text_starts_with(name, TEXT("java/"))))
        return true;
    BUFFER(dotted);
    buffer_append_replacing(&dotted, name, '/', '.');
    return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION,
                     "Class loader (instance of): %s tried to define prohibited package name: %s",
                     object_class(loader_object(loader))->name->chars, buffer_string(&dotted));
}

static bool define_module(Thread *t, Handle module, bool is_open, const Object *version, const Object *location,
                          const Object *package_names) {
    SCRATCH_ARENA(arena);
    uint32_t count = package_names ? (uint32_t)array_length(package_names) : 0;
    Text *packages = ARENA_ARRAY(&arena, Text, count);
    ModuleDefinition definition = {
        .name = string_text(&arena, heap_load(deref(module), offsets.module_name)),
        .version = string_text(&arena, version),
        .location = string_text(&arena, location),
        .is_open = is_open,
        .packages = packages,
        .package_count = count,
    };
    if (!definition.name.chars)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Module name cannot be null");
    Loader *loader = loader_of(heap_load(deref(module), offsets.module_loader));
    if (loader != &boot_loader && text_equals(definition.name, TEXT("java.base")))
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Class loader must be the boot class loader");
    for (uint32_t i = 0; i < count; i++) {
        const Object *name = heap_load_element(package_names, (int32_t)i);
        if (!object_is_instance(name, library.classes.String))
            return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Bad package name");
        packages[i] = package_text(&arena, name);
        TRY(check_package(t, loader, packages[i]));
    }
    return module_define(t, loader, module, &definition);
}

JVM_EXPORT(void, JVM_DefineModule, JNIEnv *env, jobject module, jboolean is_open, jstring version, jstring location,
           jobjectArray packages) {
    ENTER_VM(env);
    define_module(t, jni_handle(module), is_open, jni_object(version), jni_object(location), jni_object(packages));
}

JVM_EXPORT(void, JVM_SetBootLoaderUnnamedModule, JNIEnv *env, jobject module) {
    ENTER_VM(env);
    modules_set_boot_unnamed(t, jni_handle(module));
}

// NULL if it throws.
static Module *defined_module(Thread *t, jobject reference, const char *role) {
    Module *module = jni_object(reference) ? module_of(jni_object(reference)) : NULL;
    if (!jni_object(reference))
        throw_new(t, NULL_POINTER_EXCEPTION, "%s is null", role);
    else if (!module)
        throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "%s cannot be found", role);
    return module;
}

// NULL if it throws, and for an unnamed module, which exports everything already.
static Package *package_to_export(Thread *t, jobject from, jstring name) {
    const Module *module = defined_module(t, from, "from_module");
    TRY_OR_NULL(module && module_name(module).chars);
    SCRATCH_ARENA(arena);
    Text text = package_text(&arena, jni_object(name));
    Package *package = module_find_package(module, text);
    if (!package)
        throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Package %.*s not found in from_module %.*s", TEXT_ARGS(text),
                  TEXT_ARGS(module_name(module)));
    return package;
}

JVM_EXPORT(void, JVM_AddModuleExports, JNIEnv *env, jobject from, jstring name, jobject to) {
    ENTER_VM(env);
    Module *target = defined_module(t, to, "to_module");
    Package *package = target ? package_to_export(t, from, name) : NULL;
    if (package)
        package_export(package, target);
}

JVM_EXPORT(void, JVM_AddModuleExportsToAll, JNIEnv *env, jobject from, jstring name) {
    ENTER_VM(env);
    Package *package = package_to_export(t, from, name);
    if (package)
        package_export(package, NULL);
}

JVM_EXPORT(void, JVM_AddModuleExportsToAllUnnamed, JNIEnv *env, jobject from, jstring name) {
    ENTER_VM(env);
    Package *package = package_to_export(t, from, name);
    if (package)
        package_export_to_unnamed(package);
}

JVM_EXPORT(void, JVM_AddReadsModule, JNIEnv *env, jobject from, jobject to) {
    ENTER_VM(env);
    Module *reader = defined_module(t, from, "from_module");
    Module *target = reader && to ? defined_module(t, to, "to_module") : NULL;
    if (!exception_is_pending(t))
        module_add_read(reader, target);
}

// "jrt:/java.base", or an entry of the appended boot path. NO_TEXT for a generated class.
static Text location_of(const Class *cls) {
    if (module_name(class_module(cls)).chars)
        return module_location(class_module(cls));
    BootClassFile file;
    if (!boot_path_find(NO_TEXT, symbol_text(cls->name), &file))
        return NO_TEXT;
    if (!file.is_permanent)
        free((void *)file.bytes.data);
    return text_of(file.source);
}

static bool shares_package(const void *entry, const void *key) { return class_same_package(entry, key); }

// The first class of each package that the boot loader has loaded one of, or only that of the package named.
static Table boot_package_samples(Text wanted) {
    Table samples = {0};
    for (uint32_t index = 1; index < LOAD_ACQUIRE(class_index_end); index++) {
        Class *cls = LOAD_ACQUIRE(class_table[index]);
        if (!cls || cls->loader != &boot_loader || cls->kind != CLASS_INSTANCE || cls->is_hidden)
            continue;
        Text name = package_name(cls->package);
        if (name.length == 0 || (wanted.chars && !text_equals(name, wanted)))
            continue;
        if (!table_find(&samples, text_hash(name), shares_package, cls) && location_of(cls).chars)
            table_add(&samples, text_hash(name), cls);
    }
    return samples;
}

JVM_EXPORT(jstring, JVM_GetSystemPackage, JNIEnv *env, jstring name) {
    ENTER_VM(env);
    SCRATCH_ARENA(arena);
    Text wanted = package_text(&arena, jni_object(name));
    // ClassLoader.getPackage asks about each of an application's packages, which must not cost a look at every class.
    TRY_OR_NULL(package_is_known(&boot_loader, wanted));
    ON_SCOPE_EXIT(table_free) Table samples = boot_package_samples(wanted);
    const Class *cls = table_next(&samples, &(uint32_t){0});
    return cls ? jni_local(t, string_new(t, location_of(cls))) : NULL;
}

JVM_EXPORT(jobjectArray, JVM_GetSystemPackages, JNIEnv *env) {
    ENTER_VM(env);
    ON_SCOPE_EXIT(table_free) Table samples = boot_package_samples(NO_TEXT);
    jobjectArray names = jni_local(t, array_new_of(t, library.classes.String, (int32_t)samples.count));
    TRY_OR_NULL(names);
    uint32_t cursor = 0;
    for (int32_t i = 0; i < (int32_t)samples.count; i++) {
        const Class *cls = table_next(&samples, &cursor);
        const Object *name = string_new(t, package_name(cls->package));
        TRY_OR_NULL(name);
        heap_store_element(jni_object(names), i, name);
    }
    return names;
}
