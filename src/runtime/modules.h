// modules.h: modules, packages, and who may see them (JVMS 5.3.6). None of these polls.
#pragma once

#include "threads/handles.h"

// The loader's package of that name (internal form), made in its unnamed module if no named module has it.
// Until java.base is defined, the boot loader's packages are java.base's.
Package *package_for(Loader *loader, Text name);
Module *package_module(const Package *package);
static inline Module *class_module(const Class *cls) { return package_module(cls->package); }

// The java.lang.Module, or NULL while it is not yet defined; mirrors made before then are patched when it is.
Object *module_object(const Module *module);
// NO_TEXT for an unnamed module.
Text module_name(const Module *module);

// Whether the caller's module reads the target's, and is exported its package. If not, and `reason` isn't NULL,
// appends HotSpot's message.
bool modules_allow_access(const Class *caller, const Class *target, Buffer *reason);
// Appends HotSpot's "A and B are in module java.base of loader 'bootstrap'", or its two-part form.
void modules_describe_pair(Buffer *buffer, const Class *first, const Class *second);

// The module in which the boot loader should look for a class of this package; NO_TEXT if it has none there.
Text modules_boot_module_of(Text package);
// At a safepoint, before a dead loader's metadata is freed.
void modules_unload(Loader *loader);
