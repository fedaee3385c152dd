// defining.c: derives a class from its class file (JVMS 5.3.5).
#include "runtime/loading.h"

#include "base/log.h"
#include "base/options.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "model/library.h"
#include "runtime/access.h"
#include "runtime/class_builder.h"
#include "runtime/lifecycle.h"
#include "runtime/linkage_errors.h"
#include "runtime/loaders.h"
#include "runtime/modules.h"
#include "runtime/redefinition.h"
#include "runtime/throw.h"

ClassCounts class_counts;
void (*_Atomic class_file_hook)(Thread *t, const ClassDefinition *definition, Buffer *transformed,
                                Buffer *untransformed);

// A class whose supertypes this thread is loading.
typedef struct Pending {
    const Loader *loader;
    Text name;
    const struct Pending *outer;
} Pending;

static _Thread_local const Pending *pending;

bool class_check_circularity(Thread *t, const Loader *loader, Text name) {
    for (const Pending *entry = pending; entry; entry = entry->outer)
        if (entry->loader == loader && text_equals(entry->name, name))
            return throw_new(t, CLASS_CIRCULARITY_ERROR, "%.*s", TEXT_ARGS(name));
    return true;
}

static ParseSettings settings_for(const ClassDefinition *definition) {
    const Loader *loader = definition->loader;
    return (ParseSettings){.privileged = loader->is_privileged || definition->is_privileged,
                           .trusted = definition->is_generated ||
                                      !(loader == &boot_loader ? options.verify_local : options.verify_remote),
                           .enable_preview = options.enable_preview,
                           .java_version = (uint16_t)options.jdk_version,
                           .expected_name = definition->name};
}

bool class_find_in_archived_image(ClassDefinition *definition) {
    ClassRecord found = archive_find_file(archive_key_of_image_class(definition->name, settings_for(definition)),
                                          definition->name, (Bytes){0});
    TRY(found.record);
    ClassFile file = archive_class_file(found);
    definition->bytes = (Bytes){file.bytes, file.length};
    definition->bytes_are_permanent = true;
    return true;
}

static bool find_in_archives(const ClassDefinition *definition, ParsedClass *parsed) {
    TRY(archives_are_in_use() && !definition->is_hidden && definition->bytes.data);
    ParseSettings settings = settings_for(definition);
    bool is_from_image = definition->is_from_boot_path && definition->bytes_are_permanent;
    parsed->archive_key = is_from_image ? archive_key_of_image_class(definition->name, settings)
                                        : archive_key_of_bytes(definition->bytes, settings);
    parsed->archived = archive_find_file(parsed->archive_key, NO_TEXT, definition->bytes);
    TRY(parsed->archived.record);
    parsed->file = archive_class_file(parsed->archived);
    return true;
}

static bool check_name(Thread *t, const ClassDefinition *definition, const ClassFile *file) {
    const Loader *loader = definition->loader;
    BUFFER(message);
    Text name = pool_text(file, file->this_class);
    if (definition->name.chars && !definition->is_hidden && !text_equals(name, definition->name))
        return throw_new(t, NO_CLASS_DEF_FOUND_ERROR, "%.*s (wrong name: %.*s)", TEXT_ARGS(definition->name),
                         TEXT_ARGS(name));
    if (!loader->is_privileged && text_starts_with(name, TEXT("java/"))) {
        buffer_append_replacing(&message, class_name_package(name), '/', '.');
        return throw_new(t, SECURITY_EXCEPTION, "Prohibited package name: %s", buffer_string(&message));
    }
    return true;
}

static bool load_supertypes(Thread *t, Loader *loader, const ClassFile *file, Class **super, Class **interfaces) {
    for (uint32_t i = 0; i < file->interface_count; i++) {
        TRY(interfaces[i] = class_load(t, loader, pool_text(file, class_file_interface(file, i))));
        if (class_is_interface(interfaces[i]))
            continue;
        BUFFER(message);
        buffer_append_replacing(&message, pool_text(file, file->this_class), '/', '.');
        buffer_format(&message, " can not implement %s, because it is not an interface (", CLASS_NAME(interfaces[i]));
        modules_describe_class(&message, interfaces[i], false);
        return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s)", buffer_string(&message));
    }
    return !file->super_class || (*super = class_load(t, loader, pool_text(file, file->super_class)));
}

// Checks the name, and loads the supertypes.
static bool check_outline(Thread *t, const ClassDefinition *definition, const ClassFile *file, Class **super,
                          Class **interfaces) {
    TRY(check_name(t, definition, file));
    Pending self = {definition->loader, definition->is_hidden ? NO_TEXT : pool_text(file, file->this_class), pending};
    pending = &self;
    bool has_supertypes = load_supertypes(t, definition->loader, file, super, interfaces);
    pending = self.outer;
    return has_supertypes;
}

static bool parse(Thread *t, const ClassDefinition *definition, Arena *arena, ParsedClass *parsed) {
    static const ThrowableKind errors[] = {[PARSE_FORMAT_ERROR] = CLASS_FORMAT_ERROR,
                                           [PARSE_UNSUPPORTED_VERSION] = UNSUPPORTED_CLASS_VERSION_ERROR,
                                           [PARSE_NOT_A_CLASS] = NO_CLASS_DEF_FOUND_ERROR};
    BUFFER(message);
    ParseResult result = class_file_parse(definition->bytes, settings_for(definition), arena, &parsed->file, &message);
    // HotSpot loads interfaces as it reads them, so their errors come before those of the rest of the file.
    if (result != PARSE_OK && parsed->file.this_class)
        TRY(check_outline(t, definition, &parsed->file, &(Class *){NULL},
                          ARENA_ARRAY(arena, Class *, parsed->file.interface_count)));
    if (result != PARSE_OK)
        return throw_new(t, errors[result], "%s", buffer_string(&message));
    if (definition->is_hidden && archives_are_in_use())
        parsed->archive_key = archive_key_of_hidden_class(&parsed->file, settings_for(definition));
    return true;
}

static bool permits(const Class *sealed, const Class *cls) {
    const ClassFile *file = sealed->file;
    Bytes permitted = class_file_attribute(file, file->attributes, TEXT("PermittedSubclasses"));
    if (!permitted.data)
        return true;
    if (class_module(sealed) != class_module(cls) || (!(cls->flags & ACC_PUBLIC) && !class_same_package(sealed, cls)))
        return false;
    for (uint32_t at = 2; at < permitted.length; at += 2)
        if (symbol_is(cls->name, pool_text(file, read_u16(permitted.data + at))))
            return true;
    return false;
}

static bool check_supertype_access(Thread *t, const Class *cls, const Class *super) {
    if (access_to_class_is_allowed(cls, super))
        return true;
    const char *role = class_is_interface(super) ? "superinterface" : "superclass";
    BUFFER(reason);
    if (super->flags & ACC_PUBLIC && !modules_allow_access(cls, super, &reason))
        return throw_new(t, ILLEGAL_ACCESS_ERROR, "%s %scheck failed: %s", role,
                         class_is_interface(super) ? "" : "access ", buffer_string(&reason));
    modules_describe_pair(&reason, cls, super);
    bool is_abstract = !class_is_interface(super) && super->flags & ACC_ABSTRACT;
    return throw_new(t, ILLEGAL_ACCESS_ERROR, "class %s cannot access its %s%s %s (%s)", CLASS_NAME(cls),
                     is_abstract ? "abstract " : "", role, CLASS_NAME(super), buffer_string(&reason));
}

static bool check_final_methods(Thread *t, const Class *cls) {
    for (const Class *super = cls->super; super; super = super->super) {
        for (const Method *final = super->methods; final < super->methods + super->method_count; final++) {
            if ((final->flags & (ACC_FINAL | ACC_STATIC | ACC_PRIVATE)) != ACC_FINAL)
                continue;
            const Method *method = class_declared_method_named(cls, final->name, final->descriptor);
            if (method && !(method->flags & (ACC_STATIC | ACC_PRIVATE)) &&
                (final->flags & (ACC_PUBLIC | ACC_PROTECTED) || class_same_package(cls, super)))
                return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s overrides final method %s.%s%s",
                                 CLASS_NAME(cls), CLASS_NAME(super), final->name->chars, final->descriptor->chars);
        }
    }
    return true;
}

static bool throw_not_permitted(Thread *t, const Class *cls, const Class *sealed) {
    if (options.jdk_version >= 25)
        return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR,
                         "Failed listed permitted subclass check: class %s is not a permitted subclass of %s",
                         CLASS_NAME(cls), CLASS_NAME(sealed));
    const char *relation = !class_is_interface(sealed) ? "inherit from sealed class"
                           : class_is_interface(cls)   ? "extend sealed interface"
                                                       : "implement sealed interface";
    return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s cannot %s %s", CLASS_NAME(cls), relation,
                     CLASS_NAME(sealed));
}

static bool check_superclass(Thread *t, const Class *cls, const Class *super) {
    if (class_is_interface(super))
        return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s has interface %s as super class",
                         CLASS_NAME(cls), CLASS_NAME(super));
    if (super->flags & ACC_FINAL)
        return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s cannot inherit from final class %s",
                         CLASS_NAME(cls), CLASS_NAME(super));
    if (!permits(super, cls))
        return throw_not_permitted(t, cls, super);
    // Such a class escapes access checks, so only the library's own generator may make one.
    if (!cls->loader->is_reflection && cls->loader != &boot_loader && library.classes.MagicAccessorImpl &&
        class_is_subtype(super, library.classes.MagicAccessorImpl))
        return throw_new(t, ILLEGAL_ACCESS_ERROR, "class %s cannot access jdk/internal/reflect superclass %s",
                         CLASS_NAME(cls), CLASS_NAME(super));
    return check_supertype_access(t, cls, super) && check_final_methods(t, cls);
}

static bool check_interface(Thread *t, const Class *cls, const Class *interface) {
    if (!permits(interface, cls))
        return throw_not_permitted(t, cls, interface);
    return check_supertype_access(t, cls, interface);
}

static bool check_supertypes(Thread *t, const Class *cls) {
    for (uint32_t i = 0; i < cls->interface_count; i++)
        TRY(check_interface(t, cls, cls->interfaces[i]));
    return !cls->super || check_superclass(t, cls, cls->super);
}

// Gives the class that the loader knows by this one's name afterwards, or NULL.
static Class *publish(Thread *t, const ClassDefinition *definition, Class *cls) {
    // The image's classes were checked when it was made.
    if (!definition->bytes_are_permanent)
        TRY_OR_NULL(check_supertypes(t, cls));
    Class *known = cls->is_hidden ? cls : loader_record(t, cls->loader, cls);
    if (known && known != cls && !definition->is_from_boot_path) {
        throw_duplicate_class(t, known);
        return NULL;
    }
    return known;
}

static void fill_mirror(const ClassDefinition *definition, Object *mirror) {
    if (definition->protection_domain.slot)
        heap_store(mirror, offsets.mirror_protection_domain, deref(definition->protection_domain));
    if (definition->class_data.slot)
        heap_store(mirror, offsets.mirror_class_data, deref(definition->class_data));
    // A class that may go before its loader isn't on the loader's list, so the link is free to keep its nest host
    // alive.
    if (definition->is_hidden && !definition->is_strong && definition->nest_host)
        heap_store(mirror, offsets.mirror_next_mirror, class_mirror(definition->nest_host));
}

static void announce(const ClassDefinition *definition, Class *cls, ClassRecord archived) {
    const char *source = definition->source ? definition->source : "__JVM_DefineClass__";
    if (!archived.record)
        archived = archive_class_at(cls->index);
    if (archived.record)
        source = archived.layer == LAYER_TOP ? "shared objects file (top)" : "shared objects file";
    if (!cls->is_weak)
        loader_hold(cls);
    STORE_RELEASE(cls->is_published, true);
    __atomic_fetch_add(&class_counts.loaded, 1, __ATOMIC_RELAXED);
    LOG(LOG_CLASS_LOAD, "%s source: %s", CLASS_NAME(cls), source);
}

// The limit is checked between classes, so the last part of the space is kept for those already defined.
static bool has_room(void) {
    size_t limit = metaspace_capacity() / 8 * 7;
    if (options.max_metaspace_size)
        limit = MIN(limit, options.max_metaspace_size);
    return metaspace_used_bytes() <= limit && class_tables_have_room();
}

bool class_ensure_room(Thread *t) {
    if (vm_phase < VM_RUNNING || has_room())
        return true;
    heap_collect(t);
    return has_room() || throw_out_of_memory(t, "Metaspace");
}

static Class *define(Thread *t, const ClassDefinition *definition, Bytes untransformed) {
    SCRATCH_ARENA(scratch);
    ParsedClass parsed = {0};
    TRY_OR_NULL(find_in_archives(definition, &parsed) || parse(t, definition, &scratch, &parsed));
    const ClassFile *file = &parsed.file;
    Class *super = NULL, **interfaces = ARENA_ARRAY(&scratch, Class *, file->interface_count);
    TRY_OR_NULL(check_outline(t, definition, file, &super, interfaces));

    Class *cls = class_build(t, definition, &parsed, super, interfaces);
    TRY_OR_NULL(cls);
    fill_mirror(definition, deref(handle_new(t, class_mirror(cls))));
    if (untransformed.length)
        class_keep_untransformed(cls, untransformed);
    Class *known = publish(t, definition, cls);
    if (known == cls)
        announce(definition, cls, parsed.archived);
    else
        class_free(cls);
    return known;
}

Class *class_define(Thread *t, const ClassDefinition *definition) {
    if (thread_os_stack_is_full(t)) {
        throw_stack_overflow(t);
        return NULL;
    }
    HANDLE_SCOPE(t);
    handle_new(t, loader_object(definition->loader));
    TRY_OR_NULL(class_ensure_room(t));
    if (!class_file_hook || definition->is_hidden)
        return define(t, definition, (Bytes){0});
    BUFFER(transformed);
    BUFFER(untransformed);
    class_file_hook(t, definition, &transformed, &untransformed);
    ClassDefinition changed = *definition;
    if (transformed.length) {
        changed.bytes = buffer_bytes(&transformed);
        changed.bytes_are_permanent = false;
    }
    return define(t, &changed, buffer_bytes(&untransformed));
}
