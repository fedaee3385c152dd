// loader.h: the VM's side of a class loader.
#pragma once

#include "base/list.h"
#include "base/table.h"
#include "base/text.h"
#include "model/metaspace.h"
#include "model/object.h"

typedef struct Module Module;   // runtime/modules.h
typedef struct Package Package; // runtime/modules.h

typedef struct Loader {
    Ref object;         // the ClassLoader, or null for the boot loader; a weak root
    bool is_privileged; // the boot or platform loader
    bool is_builtin;    // those two or the application loader, none of which is ever unloaded
    bool is_reflection; // holds a generated accessor, which is neither verified nor checked for access
    bool is_dead;       // while it is being unloaded
    Metaspace space;
    Table classes; // by name: those it defined or was asked for
    Table packages;
    Module *unnamed_module;
    LIST_OF(struct Loader *) kept_alive; // the other loaders whose classes are in `classes`
    struct Loader *next;
} Loader;

// The head of the list of all loaders.
extern Loader boot_loader;

// Guards the list of loaders, and each one's `classes` and `kept_alive`.
extern Mutex class_dictionary_lock;
Class *loader_find_locked(const Loader *loader, Text name);
