// module_tables.h: what modules.c shares with module_archive.c. modules_lock guards all that changes.
#pragma once

#include "runtime/modules.h"

struct Module {
    Loader *loader;
    Text name, version, location;
    // Of a named module, or the boot loader's unnamed one. It is weak if the loader can be unloaded; the object then
    // lives on a list that starts at the loader's unnamed module.
    Handle object;
    Module *next; // the loader's modules, from its unnamed one
    bool is_open, reads_all_unnamed;
    bool has_edges;
};

struct Package {
    Text name;
    Module *module;
    bool is_exported_to_all, is_exported_to_unnamed;
};

// A module reads, or a package is exported to, the module `to`.
typedef struct {
    const void *from;
    const Module *owner, *to; // `owner` is `from`, or its module
} Edge;

extern Mutex modules_lock;
extern Table module_edges;
