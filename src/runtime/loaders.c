#include "runtime/loaders.h"

#include "gc/barrier.h"
#include "gc/heap.h"
#include "model/library.h"
#include "runtime/constraints.h"
#include "runtime/linkage_errors.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

Loader *loader_of(Object *class_loader) {
    if (!class_loader)
        return &boot_loader;
    Loader **data = &OBJECT_FIELD(Loader *, class_loader, offsets.loader_data);
    Loader *loader = LOAD_ACQUIRE(*data);
    if (loader)
        return loader;
    LOCKED(&class_dictionary_lock);
    if (*data)
        return *data;
    const Class *type = object_class(class_loader);
    loader = memory_allocate(sizeof *loader);
    loader->object = object_ref(class_loader);
    loader->is_privileged = type == library.classes.PlatformClassLoader;
    loader->is_builtin = loader->is_privileged || type == library.classes.AppClassLoader;
    loader->is_reflection = type == library.classes.DelegatingClassLoader;
    loader->next = boot_loader.next;
    boot_loader.next = loader;
    STORE_RELEASE(*data, loader);
    return loader;
}

void loader_append_name(Buffer *buffer, const Loader *loader) {
    Object *object = loader_object(loader);
    Object *name = object ? heap_load(object, offsets.loader_name_and_id) : NULL;
    if (name)
        string_append_utf8(buffer, name);
    else if (object)
        class_append_name(buffer, object_class(object));
    else
        buffer_append(buffer, TEXT("'bootstrap'"));
}

Class *class_find_loaded(const Loader *loader, Text name) {
    LOCKED(&class_dictionary_lock);
    return loader_find_locked(loader, name);
}

// Puts `node` at the head of a list that starts in a field of `owner` and runs through a field of each node.
static void push_node(Object *owner, size_t head_offset, Object *node, size_t next_offset) {
    Object *head;
    do {
        head = heap_load(owner, head_offset);
        heap_store(node, next_offset, head);
    } while (heap_compare_exchange(owner, head_offset, head, node) != head);
}

void loader_hold(Class *cls) {
    if (!cls->loader->is_builtin)
        push_node(loader_object(cls->loader), offsets.loader_first_mirror, class_mirror(cls),
                  offsets.mirror_next_mirror);
}

static bool keeps_alive(const Loader *loader, const Loader *other) {
    if (other == loader || other->is_builtin)
        return true;
    LOCKED(&class_dictionary_lock);
    for (uint32_t i = 0; i < loader->kept_alive.count; i++)
        if (loader->kept_alive.items[i] == other)
            return true;
    return false;
}

static bool keep_alive(Thread *t, Loader *loader, Loader *other) {
    if (keeps_alive(loader, other))
        return true;
    Object *node = array_new(t, library.arrays[TYPE_REFERENCE], 2);
    TRY(node);
    heap_store_element(node, 0, loader_object(other));
    push_node(loader_object(loader), offsets.loader_kept_alive, node, element_offset(1));
    LOCKED(&class_dictionary_lock);
    LIST_PUSH(loader->kept_alive, other);
    return true;
}

static Class *enter(Loader *loader, Class *cls) {
    LOCKED(&class_dictionary_lock);
    Class *known = loader_find_locked(loader, symbol_text(cls->name));
    if (known)
        return known;
    if (!constraints_allow(loader, cls))
        return NULL;
    table_add(&loader->classes, cls->name->hash, cls);
    return cls;
}

Class *loader_record(Thread *t, Loader *loader, Class *cls) {
    TRY_OR_NULL(keep_alive(t, loader, cls->loader));
    Class *known = enter(loader, cls);
    if (!known)
        throw_loading_constraint(t, loader, cls, constraints_promised(loader, cls->name));
    return known;
}
