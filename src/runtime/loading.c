// loading.c: finds the class that a loader gives for a name.
#include "runtime/loading.h"

#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/boot_path.h"
#include "runtime/call.h"
#include "runtime/class_builder.h"
#include "runtime/linking.h"
#include "runtime/loaders.h"
#include "runtime/modules.h"
#include "runtime/monitor.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

enum { MAX_DIMENSIONS = 255 };

static Class *load_from_boot_path(Thread *t, Text name) {
    Text module = modules_boot_module_of(class_name_package(name));
    ClassDefinition definition = {.loader = &boot_loader, .name = name, .is_from_boot_path = true};
    if (module.chars && !boot_path_is_patched() && class_find_in_archived_image(&definition))
        return class_define(t, &definition);
    BootClassFile file;
    TRY_OR_NULL(boot_path_find(module, name, &file));
    definition.bytes = file.bytes;
    definition.source = file.source;
    definition.bytes_are_permanent = file.is_permanent;
    Class *cls = class_define(t, &definition);
    if (!file.is_permanent)
        free((void *)file.bytes.data);
    return cls;
}

static Class *ask_loader(Thread *t, Loader *loader, Handle object, Text name) {
    BUFFER(binary_name);
    buffer_append_replacing(&binary_name, name, '/', '.');
    Object *string = string_new(t, buffer_text(&binary_name));
    TRY_OR_NULL(string);
    Value mirror;
    TRY_OR_NULL(
        call_virtual(t, object, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", &mirror, handle_new(t, string)));
    TRY_OR_NULL(value_object(mirror));
    Class *cls = mirror_class(deref(handle_new(t, value_object(mirror))));
    TRY_OR_NULL(cls->kind == CLASS_INSTANCE && symbol_is(cls->name, name));
    return loader_record(t, loader, cls);
}

// A loader that is not parallel capable counts on the VM to hold its lock.
static Class *load_from_loader(Thread *t, Loader *loader, Text name) {
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, loader_object(loader));
    if (heap_load(deref(object), offsets.loader_parallel_lock_map))
        return ask_loader(t, loader, object, name);
    monitor_enter(t, deref(object));
    Class *cls = class_find_loaded(loader, name);
    if (!cls)
        cls = ask_loader(t, loader, object, name);
    monitor_exit(t, deref(object));
    return cls;
}

Class *class_find_known(const Loader *loader, Text name) {
    Class *cls = class_find_loaded(loader, name);
    return !cls && loader->is_builtin && text_starts_with(name, TEXT("java/")) ? class_find_loaded(&boot_loader, name)
                                                                               : cls;
}

// A missing class gives NULL, with the loader's own exception or with none.
static Class *find_instance_class(Thread *t, Loader *loader, Text name) {
    if (loader->is_reflection)
        loader = loader_of(heap_load(loader_object(loader), offsets.loader_parent));
    Class *cls = class_find_loaded(loader, name);
    if (cls)
        return cls;
    if (loader != &boot_loader && (cls = class_find_known(loader, name)))
        return loader_record(t, loader, cls);
    TRY_OR_NULL(class_check_circularity(t, loader, name));
    return loader == &boot_loader ? load_from_boot_path(t, name) : load_from_loader(t, loader, name);
}

static Class *find_for_descriptor(Thread *t, Loader *loader, Text descriptor) {
    uint32_t dimensions = 0;
    while (descriptor.chars[dimensions] == '[')
        dimensions++;
    BasicType type = type_of_letter(descriptor.chars[dimensions]);
    Class *cls = type == TYPE_REFERENCE
                     ? find_instance_class(t, loader, text_slice(descriptor, dimensions + 1, descriptor.length - 1))
                     : library.primitives[type];
    for (; cls && dimensions > 0; dimensions--)
        cls = class_array_of(t, cls);
    return cls;
}

static Class *find_class(Thread *t, Loader *loader, Text name) {
    if (name.length == 0 || name.length > SYMBOL_MAX_LENGTH)
        return NULL;
    if (name.chars[0] != '[')
        return find_instance_class(t, loader, name);
    return descriptor_is_valid_field(name) ? find_for_descriptor(t, loader, name) : NULL;
}

static Class *require_definition(Thread *t, Class *cls, Text name) {
    if (cls)
        return cls;
    if (!exception_is_pending(t))
        throw_new(t, NO_CLASS_DEF_FOUND_ERROR, "%.*s", TEXT_ARGS(name));
    else if (object_is_instance(ref_object(t->exception), library.classes.ClassNotFoundException))
        throw_wrapping(t, NO_CLASS_DEF_FOUND_ERROR, name);
    return NULL;
}

Class *class_load(Thread *t, Loader *loader, Text name) {
    return require_definition(t, find_class(t, loader, name), name);
}

Class *class_load_descriptor(Thread *t, Loader *loader, Text descriptor) {
    if (descriptor.chars[0] == 'L')
        return class_load(t, loader, text_slice(descriptor, 1, descriptor.length - 1));
    return require_definition(t, find_for_descriptor(t, loader, descriptor), descriptor);
}

Class *class_for_name(Thread *t, Loader *loader, Text name) {
    Class *cls = find_class(t, loader, name);
    if (!cls && !exception_is_pending(t))
        throw_new(t, CLASS_NOT_FOUND_EXCEPTION, "%.*s", TEXT_ARGS(name));
    return cls;
}

Class *class_load_boot_or_null(Thread *t, Text name) { return find_class(t, &boot_loader, name); }

Class *class_load_system(Thread *t, const char *name) {
    Class *cls = class_load(t, &boot_loader, text_of(name));
    return cls && class_initialize(t, cls) ? cls : NULL;
}

Class *class_array_of(Thread *t, Class *component) {
    Class *array = LOAD_ACQUIRE(component->array_class);
    if (array)
        return array;
    if (component->dimensions == MAX_DIMENSIONS || component == library.primitives[TYPE_VOID]) {
        throw_plain(t, ILLEGAL_ARGUMENT_EXCEPTION);
        return NULL;
    }
    HANDLE_SCOPE(t);
    Handle mirror = handle_new(t, class_mirror(component));
    Class *made = class_ensure_room(t) ? class_build_array(t, component) : NULL;
    TRY_OR_NULL(made);
    if (!__atomic_compare_exchange_n(&component->array_class, &array, made, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST)) {
        class_free(made);
        return array;
    }
    heap_store(deref(mirror), offsets.mirror_array_mirror, class_mirror(made));
    STORE_RELEASE(made->is_published, true);
    return made;
}
