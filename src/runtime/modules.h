// modules.h: modules, packages, and who may see them (JVMS 5.3.6). Thread-safe. Only those that take a Thread poll.
// A module or package lies in its loader's metaspace. Reads and exports keep no loader alive.
#pragma once

#include "threads/handles.h"

// The loader's package of that name (internal form), made in its unnamed module if no named module has it.
// Until java.base is defined, the boot loader's packages are java.base's.
Package *package_for(Loader *loader, Text name);
bool package_is_known(const Loader *loader, Text name);
Module *package_module(const Package *package);
Text package_name(const Package *package);
// Primitive classes have no package, and are java.base's.
Module *class_module(const Class *cls);

// The java.lang.Module, or NULL while it is not yet defined; mirrors made before then are patched when it is.
Object *module_object(const Module *module);
// The module of a java.lang.Module; NULL for a named one that has not been defined.
Module *module_of(const Object *object);
// NO_TEXT for an unnamed module.
Text module_name(const Module *module);
// NO_TEXT if there is none.
Text module_version(const Module *module);
Text module_location(const Module *module);

typedef struct {
    Text name, version, location;
    bool is_open;
    const Text *packages; // in internal form
    uint32_t package_count;
} ModuleDefinition;

// Throws IllegalStateException if the loader has the module, or one of its packages, already.
MUST_CHECK bool module_define(Thread *t, Loader *loader, Handle object, const ModuleDefinition *definition);
void modules_set_boot_unnamed(Thread *t, Handle object);

// With NULL as `to`, it reads all unnamed modules.
void module_add_read(Module *from, Module *to);
// NULL if the module has no such package.
Package *module_find_package(const Module *module, Text name);
// With NULL as `to`, it is exported to all modules.
void package_export(Package *package, Module *to);
void package_export_to_unnamed(Package *package);

// Whether the caller's module reads the target's, and is exported its package. If not, and `reason` isn't NULL,
// appends HotSpot's message.
bool modules_allow_access(const Class *caller, const Class *target, Buffer *reason);
// Appends HotSpot's "A and B are in module java.base of loader 'bootstrap'", or its two-part form.
void modules_describe_pair(Buffer *buffer, const Class *first, const Class *second);
// Appends "A is in unnamed module of loader 'app'", and if asked the parent of a loader that isn't built in.
void modules_describe_class(Buffer *buffer, const Class *cls, bool with_parent);

// The named module of the loader that has this package, or NULL.
Module *modules_named_module_of(const Loader *loader, Text package);
// The module in which the boot loader should look for a class of this package; NO_TEXT if it has none there.
Text modules_boot_module_of(Text package);
// At a safepoint, before a dead loader's metadata is freed.
void modules_unload(Loader *loader);
