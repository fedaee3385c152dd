#include "runtime/modules.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "model/library.h"
#include "runtime/loading.h"
#include "runtime/module_tables.h"
#include "runtime/throw.h"
#include "threads/safepoint.h"

Mutex modules_lock;
Table module_edges;
static Module java_base = {.loader = &boot_loader, .name = {"java.base", sizeof("java.base") - 1}};

static bool is_named(const Module *module) { return module->name.chars != NULL; }
static bool java_base_is_defined(void) { return java_base.object.slot != NULL; }

static Text copy_text(Loader *loader, Text text) {
    if (!text.chars)
        return NO_TEXT;
    return (Text){memcpy(metaspace_allocate(&loader->space, text.length + 1), text.chars, text.length), text.length};
}

static Module *unnamed_module_of(Loader *loader) {
    if (!loader->unnamed_module) {
        loader->unnamed_module = METASPACE_NEW(&loader->space, Module);
        *loader->unnamed_module = (Module){.loader = loader, .is_open = true};
    }
    return loader->unnamed_module;
}

static bool package_matches(const void *entry, const void *key) {
    return text_equals(((const Package *)entry)->name, *(const Text *)key);
}

static Package *find_package(const Loader *loader, Text name) {
    return table_find(&loader->packages, text_hash(name), package_matches, &name);
}

static Package *add_package(Module *module, Text name) {
    Package *package = METASPACE_NEW(&module->loader->space, Package);
    *package = (Package){.name = copy_text(module->loader, name), .module = module};
    table_add(&module->loader->packages, text_hash(name), package);
    return package;
}

Package *package_for(Loader *loader, Text name) {
    LOCKED(&modules_lock);
    Package *package = find_package(loader, name);
    if (package)
        return package;
    return add_package(loader == &boot_loader && !java_base_is_defined() ? &java_base : unnamed_module_of(loader),
                       name);
}

bool package_is_known(const Loader *loader, Text name) {
    LOCKED(&modules_lock);
    return find_package(loader, name);
}

Module *package_module(const Package *package) { return package ? package->module : &java_base; }
Text package_name(const Package *package) { return package->name; }
Module *class_module(const Class *cls) { return package_module(cls->package); }
Text module_name(const Module *module) { return module->name; }
Text module_version(const Module *module) { return module->version; }
Text module_location(const Module *module) { return module->location; }

static Object *unnamed_module_object(const Loader *loader) {
    return heap_load(loader_object(loader), offsets.loader_unnamed_module);
}

Object *module_object(const Module *module) {
    if (module->object.slot)
        return deref(module->object);
    return module->loader == &boot_loader ? NULL : unnamed_module_object(module->loader);
}

Module *module_of(const Object *object) {
    if (heap_load(object, offsets.module_name))
        return OBJECT_FIELD(Module *, object, offsets.module_data);
    Loader *loader = loader_of(heap_load(object, offsets.module_loader));
    LOCKED(&modules_lock);
    return unnamed_module_of(loader);
}

Module *modules_named_module_of(const Loader *loader, Text package) {
    LOCKED(&modules_lock);
    const Package *found = find_package(loader, package);
    return found && found->module->name.chars ? found->module : NULL;
}

Text modules_boot_module_of(Text package) {
    LOCKED(&modules_lock);
    if (!java_base_is_defined())
        return java_base.name;
    const Package *found = find_package(&boot_loader, package);
    return found ? found->module->name : NO_TEXT;
}

// The safepoint keeps other threads from making a mirror with no module behind the loop's back.
static void set_object_and_patch_mirrors(Thread *t, Module *module, Handle object) {
    safepoint_begin(t);
    module->object = global_handle_new(GLOBAL_STRONG, deref(object));
    for (uint32_t index = 1; index < class_index_end; index++) {
        const Class *cls = class_table[index];
        if (cls && class_mirror(cls) && class_module(cls) == module)
            heap_store(class_mirror(cls), offsets.mirror_module, deref(object));
    }
    safepoint_end(t);
}

void modules_set_boot_unnamed(Thread *t, Handle object) {
    set_object_and_patch_mirrors(t, module_of(deref(object)), object);
}

static bool can_define(Loader *loader, const ModuleDefinition *definition, Buffer *reason) {
    for (const Module *module = unnamed_module_of(loader)->next; module; module = module->next) {
        if (text_equals(module->name, definition->name)) {
            buffer_format(reason, "Module %.*s is already defined", TEXT_ARGS(definition->name));
            return false;
        }
    }
    for (uint32_t i = 0; i < definition->package_count; i++) {
        const Package *package = find_package(loader, definition->packages[i]);
        if (!package || (package->module == &java_base && !java_base_is_defined()))
            continue;
        buffer_format(reason, "Package %.*s for module %.*s is already in ", TEXT_ARGS(package->name),
                      TEXT_ARGS(definition->name));
        if (is_named(package->module))
            buffer_format(reason, "another module, %.*s,", TEXT_ARGS(package->module->name));
        else
            buffer_append(reason, TEXT("the unnamed module"));
        buffer_append(reason, TEXT(" defined to the class loader"));
        return false;
    }
    return true;
}

static void keep_object(Module *module, Object *object) {
    if (module->loader->is_builtin) {
        module->object = global_handle_new(GLOBAL_STRONG, object);
        return;
    }
    module->object = global_handle_new(GLOBAL_WEAK, object);
    Object *first = unnamed_module_object(module->loader);
    heap_store(object, offsets.module_next, heap_load(first, offsets.module_next));
    heap_store(first, offsets.module_next, object);
}

static Module *add_module(Loader *loader, Object *object, const ModuleDefinition *definition, Buffer *reason) {
    LOCKED(&modules_lock);
    TRY_OR_NULL(can_define(loader, definition, reason));
    Module *module = &java_base;
    if (loader != &boot_loader || !text_equals(definition->name, java_base.name)) {
        module = METASPACE_NEW(&loader->space, Module);
        *module = (Module){.loader = loader, .name = copy_text(loader, definition->name)};
        keep_object(module, object);
    }
    module->version = copy_text(loader, definition->version);
    module->location = copy_text(loader, definition->location);
    module->is_open = definition->is_open;
    module->next = loader->unnamed_module->next;
    loader->unnamed_module->next = module;
    for (uint32_t i = 0; i < definition->package_count; i++)
        if (!find_package(loader, definition->packages[i]))
            add_package(module, definition->packages[i]);
    OBJECT_FIELD(Module *, object, offsets.module_data) = module;
    return module;
}

bool module_define(Thread *t, Loader *loader, Handle object, const ModuleDefinition *definition) {
    BUFFER(reason);
    Module *module = add_module(loader, deref(object), definition, &reason);
    if (!module)
        return throw_new(t, ILLEGAL_STATE_EXCEPTION, "%s", buffer_string(&reason));
    if (module == &java_base)
        set_object_and_patch_mirrors(t, module, object);
    return true;
}

static uint32_t edge_hash(const void *from, const Module *to) {
    return (uint32_t)(((uintptr_t)from * 31 + (uintptr_t)to) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static bool edge_matches(const void *entry, const void *key) {
    const Edge *a = entry, *b = key;
    return a->from == b->from && a->to == b->to;
}

static bool has_edge(const void *from, const Module *to) {
    return table_find(&module_edges, edge_hash(from, to), edge_matches, &(Edge){.from = from, .to = to}) != NULL;
}

static void add_edge(const void *from, Module *owner, Module *to) {
    if (owner == to || has_edge(from, to))
        return;
    Edge *edge = memory_allocate(sizeof(Edge));
    *edge = (Edge){from, owner, to};
    table_add(&module_edges, edge_hash(from, to), edge);
    owner->has_edges = to->has_edges = true;
}

void module_add_read(Module *from, Module *to) {
    LOCKED(&modules_lock);
    if (!to)
        from->reads_all_unnamed = true;
    else if (is_named(from) && to != &java_base)
        add_edge(from, from, to);
}

Package *module_find_package(const Module *module, Text name) {
    LOCKED(&modules_lock);
    Package *package = find_package(module->loader, name);
    return package && package->module == module ? package : NULL;
}

void package_export(Package *package, Module *to) {
    LOCKED(&modules_lock);
    if (!to)
        package->is_exported_to_all = true;
    else if (!package->is_exported_to_all && !package->module->is_open)
        add_edge(package, package->module, to);
}

void package_export_to_unnamed(Package *package) {
    LOCKED(&modules_lock);
    package->is_exported_to_unnamed = true;
}

// Reads and exports are only ever added, so the usual answers need no lock.
static bool reads(const Module *from, const Module *to) {
    if (!is_named(from) || to == &java_base || (!is_named(to) && LOAD_RELAXED(from->reads_all_unnamed)))
        return true;
    LOCKED(&modules_lock);
    return has_edge(from, to);
}

static bool is_exported(const Package *package, const Module *to) {
    if (package->module->is_open || LOAD_RELAXED(package->is_exported_to_all))
        return true;
    LOCKED(&modules_lock);
    return (package->is_exported_to_unnamed && !is_named(to)) || has_edge(package, to);
}

static void append_module(Buffer *buffer, const Module *module) {
    if (is_named(module)) {
        buffer_format(buffer, "module %.*s", TEXT_ARGS(module->name));
        return;
    }
    Object *object = module_object(module);
    buffer_format(buffer, "unnamed module @0x%x", object ? (unsigned)heap_identity_hash(object) : 0);
}

static void append_class_in_module(Buffer *buffer, const Class *cls) {
    buffer_append(buffer, TEXT("class "));
    class_append_name(buffer, cls);
    buffer_append(buffer, TEXT(" (in "));
    append_module(buffer, class_module(cls));
    buffer_append_char(buffer, ')');
}

bool modules_allow_access(const Class *caller, const Class *target, Buffer *reason) {
    const Module *from = class_module(caller), *to = class_module(target);
    if (from == to || !target->package)
        return true;
    bool is_read = reads(from, to);
    if (is_read && is_exported(target->package, from))
        return true;
    if (!reason)
        return false;
    append_class_in_module(reason, caller);
    buffer_append(reason, TEXT(" cannot access "));
    append_class_in_module(reason, target);
    buffer_append(reason, TEXT(" because "));
    append_module(reason, is_read ? to : from);
    if (is_read) {
        buffer_append(reason, TEXT(" does not export "));
        buffer_append_replacing(reason, target->package->name, '/', '.');
    }
    buffer_append(reason, is_read ? TEXT(" to ") : TEXT(" does not read "));
    append_module(reason, is_read ? from : to);
    return false;
}

// The JDK's own modules are named without their version.
static bool shows_version(const Module *module) {
    bool is_from_jdk = text_starts_with(module->location, TEXT("jrt:/java.")) ||
                       (text_starts_with(module->location, TEXT("jrt:/jdk.")) && module->loader->is_builtin);
    return module->version.chars && !is_from_jdk;
}

static void append_place(Buffer *buffer, const Class *cls, bool with_parent) {
    const Module *module = class_module(cls);
    if (is_named(module))
        append_module(buffer, module);
    else
        buffer_append(buffer, TEXT("unnamed module"));
    if (shows_version(module))
        buffer_format(buffer, "@%.*s", TEXT_ARGS(module->version));
    buffer_append(buffer, TEXT(" of loader "));
    loader_append_name(buffer, cls->loader);
    if (with_parent && !cls->loader->is_builtin) {
        buffer_append(buffer, TEXT(", parent loader "));
        loader_append_name(buffer, loader_of(heap_load(loader_object(cls->loader), offsets.loader_parent)));
    }
}

void modules_describe_class(Buffer *buffer, const Class *cls, bool with_parent) {
    class_append_name(buffer, cls);
    buffer_append(buffer, TEXT(" is in "));
    append_place(buffer, cls, with_parent);
}

void modules_describe_pair(Buffer *buffer, const Class *first, const Class *second) {
    if (class_module(first) != class_module(second)) {
        modules_describe_class(buffer, first, false);
        buffer_append(buffer, TEXT("; "));
        modules_describe_class(buffer, second, false);
        return;
    }
    class_append_name(buffer, first);
    buffer_append(buffer, TEXT(" and "));
    class_append_name(buffer, second);
    buffer_append(buffer, TEXT(" are in "));
    append_place(buffer, first, false);
}

static bool free_edge_of_loader(void *entry, void *loader) {
    Edge *edge = entry;
    if (edge->owner->loader != loader && edge->to->loader != loader)
        return false;
    free(edge);
    return true;
}

void modules_unload(Loader *loader) {
    bool has_edges = false;
    for (const Module *module = loader->unnamed_module; module; module = module->next) {
        has_edges |= module->has_edges;
        if (module->object.slot)
            global_handle_free(module->object);
    }
    if (has_edges)
        table_remove_if(&module_edges, free_edge_of_loader, loader);
    table_free(&loader->packages);
}
