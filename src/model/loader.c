#include "model/loader.h"

#include "model/class.h"

Loader boot_loader = {.is_privileged = true, .is_builtin = true};
Mutex class_dictionary_lock;

static bool has_name(const void *cls, const void *name) {
    return symbol_is(((const Class *)cls)->name, *(const Text *)name);
}

Class *loader_find_locked(const Loader *loader, Text name) {
    return table_find(&loader->classes, text_hash(name), has_name, &name);
}
