// catalog.h: the classes of the JDK's image and of a class path, laid out as the VM would, but with no VM.
#pragma once

#include "base/list.h"
#include "cli/jar.h"
#include "model/layout.h"

typedef struct CatalogClass {
    Text name; // in internal form
    JarMember member;
    bool is_in_image;
    bool is_visited;
    // Set by catalog_lay_out.
    const char *problem; // why it has no layout, or NULL
    struct CatalogClass *super;
    Field *fields; // with those that the VM injects
    uint32_t field_count;
    const FieldLayout *layout, *plain_layout; // with and without alternation
} CatalogClass;

typedef LIST_OF(CatalogClass *) CatalogClasses;

// `class_path` holds jars and folders, separated by colons, or is NULL. Failure ends the process with a message.
CatalogClasses catalog_open(const char *jdk, const char *class_path);
// NULL if there is no such class.
CatalogClass *catalog_find(Text name);
// False if the class has a problem.
bool catalog_lay_out(CatalogClass *cls);
