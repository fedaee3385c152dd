// The words are: the count of modules; their names; the rest of each one's definition, with a word of flags for each
// package; the count of edges; and for each its two modules, and a package's name unless it is a read.
#include "runtime/module_archive.h"
#include "archive/words.h"
#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/loading.h"
#include "runtime/module_tables.h"

enum { EXPORTED_TO_ALL = 1, EXPORTED_TO_UNNAMED = 2 };

typedef LIST_OF(const Module *) ModuleList;

static void put_module(Buffer *output, const Module *module) {
    words_put_text(output, module->version);
    words_put_text(output, module->location);
    words_put(output, module->is_open);
    words_put(output, module->reads_all_unnamed);
    BUFFER(names);
    BUFFER(flags);
    uint32_t cursor = 0;
    for (const Package *package; (package = table_next(&module->loader->packages, &cursor));) {
        if (package->module != module)
            continue;
        words_put_text(&names, package->name);
        words_put(&flags, package->is_exported_to_all * EXPORTED_TO_ALL +
                              package->is_exported_to_unnamed * EXPORTED_TO_UNNAMED);
    }
    words_put(output, (uint32_t)(flags.length / sizeof(uint32_t)));
    buffer_append(output, buffer_text(&names));
    buffer_append(output, buffer_text(&flags));
}

static bool put_module_number(Buffer *output, const ModuleList *modules, const Module *module) {
    for (uint32_t i = 0; i < modules->count; i++) {
        if (modules->items[i] == module) {
            words_put(output, i);
            return true;
        }
    }
    return false;
}

bool module_archive_write(Buffer *output, ObjectList *objects) {
    SCRATCH_ARENA(arena);
    ModuleList modules = {0};
    LOCKED(&modules_lock);
    for (const Loader *loader = &boot_loader; loader; loader = loader->next)
        for (const Module *module = loader->unnamed_module; module; module = module->next)
            if (module->name.chars)
                LIST_PUSH_IN(&arena, modules, module);
    words_put(output, modules.count);
    for (uint32_t i = 0; i < modules.count; i++)
        words_put_text(output, modules.items[i]->name);
    for (uint32_t i = 0; i < modules.count; i++) {
        put_module(output, modules.items[i]);
        LIST_PUSH(*objects, module_object(modules.items[i]));
    }
    words_put(output, module_edges.count);
    uint32_t cursor = 0;
    for (const Edge *edge; (edge = table_next(&module_edges, &cursor));) {
        TRY(put_module_number(output, &modules, edge->owner) && put_module_number(output, &modules, edge->to));
        words_put_text(output, edge->from == edge->owner ? NO_TEXT : package_name(edge->from));
    }
    return true;
}

bool module_archive_has(Text saved, Text name) {
    Words words = words_of(saved);
    for (uint32_t count = words_take(&words); count > 0; count--)
        if (text_equals(words_take_text(&words), name))
            return true;
    return false;
}

static Module *define(Thread *t, Words *words, Text name, Handle object) {
    SCRATCH_ARENA(arena);
    ModuleDefinition definition = {.name = name};
    definition.version = words_take_text(words);
    definition.location = words_take_text(words);
    definition.is_open = words_take(words);
    bool reads_all_unnamed = words_take(words);
    definition.package_count = words_take(words);
    Text *packages = ARENA_ARRAY(&arena, Text, definition.package_count);
    for (uint32_t i = 0; i < definition.package_count; i++)
        packages[i] = words_take_text(words);
    definition.packages = packages;
    TRY_OR_NULL(module_define(t, loader_of(heap_load(deref(object), offsets.module_loader)), object, &definition));
    Module *module = module_of(deref(object));
    if (reads_all_unnamed)
        module_add_read(module, NULL);
    for (uint32_t i = 0; i < definition.package_count; i++) {
        uint32_t flags = words_take(words);
        if (flags & EXPORTED_TO_ALL)
            package_export(module_find_package(module, packages[i]), NULL);
        if (flags & EXPORTED_TO_UNNAMED)
            package_export_to_unnamed(module_find_package(module, packages[i]));
    }
    return module;
}

bool module_archive_define(Thread *t, Text saved, Handle objects, int32_t first) {
    HANDLE_SCOPE(t);
    SCRATCH_ARENA(arena);
    Words words = words_of(saved);
    int32_t count = (int32_t)words_take(&words);
    Module **modules = ARENA_ARRAY(&arena, Module *, count);
    Words names = words;
    for (int32_t i = 0; i < count; i++)
        words_take_text(&words);
    for (int32_t i = 0; i < count; i++)
        TRY(modules[i] = define(t, &words, words_take_text(&names),
                                handle_new(t, heap_load_element(deref(objects), first + i))));
    for (uint32_t edges = words_take(&words); edges > 0; edges--) {
        Module *from = modules[words_take(&words)];
        Module *to = modules[words_take(&words)];
        Text package = words_take_text(&words);
        if (package.chars)
            package_export(module_find_package(from, package), to);
        else
            module_add_read(from, to);
    }
    return true;
}
