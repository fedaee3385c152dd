#include "jdk/builtins.h"

#define AS_TABLE(table) table,
static const BuiltinEntry *const tables[] = {BUILTIN_TABLES(AS_TABLE)};

static bool entry_matches(const BuiltinEntry *entry, const Method *method) {
    return entry->name[0] == method->name->chars[0] && strcmp(entry->name, method->name->chars) == 0 &&
           strcmp(entry->class_name, method->holder->name->chars) == 0 &&
           (!entry->descriptor || strcmp(entry->descriptor, method->descriptor->chars) == 0);
}

Builtin *builtin_find(const Method *method) {
    if (method->holder->loader != &boot_loader)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const BuiltinEntry *entry = tables[i]; entry->function; entry++)
            if (entry_matches(entry, method))
                return entry->function;
    return NULL;
}
