#include "jdk/archived_layer.h"
#include "base/log.h"
#include "base/options.h"
#include "gc/barrier.h"
#include "jdk/library_fields.h"
#include "runtime/call.h"
#include "runtime/loading.h"
#include "runtime/module_archive.h"

static bool is_listed(Text name, const char *const *list) {
    while (*list && !text_equals(name, text_of(*list)))
        list++;
    return *list != NULL;
}

// The VM's own pointers, and what the library sets afresh.
static bool omits(const Field *field) {
    static const char *const names[] = {"<loader_data>", "<module_data>", "classLoaderValueMap", "ucp", NULL};
    return (field->holder == library.classes.Module || class_is_subtype(field->holder, library.classes.ClassLoader)) &&
           is_listed(symbol_text(field->name), names);
}

// Their initialisers make constants that the layer refers to.
static const char *const constant_holders[] = {"java/util/HashSet", "java/util/ArrayList", "java/util/Collections",
                                               NULL};

// Their static fields are set from the layer, whether it is archived or not.
static const char *const layer_holders[] = {
    "java/lang/Module",
    "java/lang/Module$ArchivedData",
    "java/lang/ModuleLayer",
    "java/lang/System",
    "java/lang/module/Configuration",
    "java/util/ImmutableCollections",
    "jdk/internal/loader/ArchivedClassLoaders",
    "jdk/internal/loader/BuiltinClassLoader",
    "jdk/internal/loader/ClassLoaders",
    "jdk/internal/module/ArchivedBootLayer",
    "jdk/internal/module/Builder", // remembers the last version that it parsed
    "jdk/internal/module/ModuleLoaderMap$Mapper",
    NULL,
};

static const Field *static_holding(const Class *cls, const Object *object) {
    for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++)
        if (field_is_static(field) && field->type == TYPE_REFERENCE &&
            heap_load(class_mirror(cls), field->offset) == object)
            return field;
    return NULL;
}

static bool holds_constants(const Class *cls) {
    return cls->flags & ACC_ENUM || is_listed(symbol_text(cls->name), constant_holders);
}

// A copy of any other class's static would no longer be identical to it, so a library that has one gets no archive.
// Nor can a constant be a key in a table, since its hash differs between runs.
static const Field *find_constant(const Object *object, bool *is_refused) {
    const Field *constant = NULL;
    for (uint32_t index = 1; index < class_index_end; index++) {
        const Class *cls = class_table[index];
        const Field *field = cls && cls->static_reference_count ? static_holding(cls, object) : NULL;
        if (field && is_listed(symbol_text(cls->name), layer_holders))
            return NULL;
        if (field && !(constant && holds_constants(constant->holder)))
            constant = field;
    }
    *is_refused = constant && (!holds_constants(constant->holder) || object->header & HEADER_HASHED);
    if (*is_refused)
        LOG(LOG_CDS, "The boot layer holds %s.%s", constant->holder->name->chars, constant->name->chars);
    return constant;
}

const ImagePolicy archived_layer_policy = {omits, find_constant};

static bool concerns_modules(Text key) {
    return text_starts_with(key, TEXT("jdk.module.")) || text_starts_with(key, TEXT("jdk.system.module.")) ||
           text_equals(key, TEXT("jdk.boot.class.path.append"));
}

#define BOOTSTRAP "jdk/internal/module/ModuleBootstrap"

// Before JDK 25 it does so in every run. A layer with an incubating module has to print its warning each time.
bool archived_layer_prepare(Thread *t) {
    if (options.jdk_version < 25)
        return true;
    HANDLE_SCOPE(t);
    const Class *system = library.classes.System;
    Handle layer = handle_new(t, heap_load(class_mirror(system), library_field_offset(system, "bootLayer")));
    Handle graph = handle_new(t, heap_load(deref(layer), library_field_offset(object_class(deref(layer)), "cf")));
    Class *bootstrap = class_load_system(t, BOOTSTRAP);
    Class *holder = bootstrap ? class_load_system(t, "jdk/internal/module/ArchivedBootLayer") : NULL;
    Value incubates;
    return holder &&
           call_static(t, bootstrap, "containsIncubatorModule", "(Ljava/lang/module/Configuration;)Z", &incubates,
                       graph) &&
           (incubates.i || call_static(t, holder, "archive", "(Ljava/lang/ModuleLayer;)V", NULL, layer));
}

bool archived_layer_is_default(void) {
    for (uint32_t i = 0; i < options.properties.count; i++)
        if (concerns_modules(text_of(options.properties.items[i].key)))
            return false;
    return true;
}

static bool only_adds_access(Text key) {
    return text_starts_with(key, TEXT("jdk.module.addopens.")) ||
           text_starts_with(key, TEXT("jdk.module.addexports.")) ||
           text_starts_with(key, TEXT("jdk.module.addreads.")) ||
           text_starts_with(key, TEXT("jdk.module.enable.native.access."));
}

// Roots that the default ones resolve anyway change nothing.
static bool has_roots(Text modules, const char *names, bool *has_default_roots) {
    for (; *names; names += *names == ',') {
        Text name = {names, (uint32_t)strcspn(names, ",")};
        names += name.length;
        if (text_equals(name, TEXT("ALL-DEFAULT")))
            *has_default_roots = true;
        else
            TRY(module_archive_has(modules, name));
    }
    return true;
}

bool archived_layer_suits_options(Text modules) {
    if (archived_layer_is_default())
        return true;
    // The library asserts that a run with an archived layer has no module options.
    TRY(!options.system_assertions && options.assertion_rules.count == 0);
    bool has_default_roots = !options_property("jdk.module.main");
    for (uint32_t i = 0; i < options.properties.count; i++) {
        Property property = options.properties.items[i];
        Text key = text_of(property.key);
        if (text_equals(key, TEXT("jdk.module.main")))
            TRY(module_archive_has(modules, text_of(property.value)));
        else if (text_starts_with(key, TEXT("jdk.module.addmods.")))
            TRY(has_roots(modules, property.value, &has_default_roots));
        else
            TRY(!concerns_modules(key) || only_adds_access(key));
    }
    return has_default_roots;
}

bool archived_layer_apply_options(Thread *t, Handle layer) {
    if (archived_layer_is_default())
        return true;
    // Each also takes its options out of the system properties.
    Class *bootstrap = class_load_system(t, BOOTSTRAP);
    const char *opens = options.jdk_version < 25 ? "(Ljava/lang/ModuleLayer;)Z" : "(Ljava/lang/ModuleLayer;)V";
    return bootstrap && call_static(t, bootstrap, "addModules", "()Ljava/util/Set;", NULL) &&
           call_static(t, bootstrap, "addExtraReads", "(Ljava/lang/ModuleLayer;)V", NULL, layer) &&
           call_static(t, bootstrap, "addExtraExportsAndOpens", opens, NULL, layer) &&
           call_static(t, bootstrap, "addEnableNativeAccess", "(Ljava/lang/ModuleLayer;)V", NULL, layer);
}
