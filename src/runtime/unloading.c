#include "runtime/unloading.h"

#include "base/log.h"
#include "code/compiled_frame.h"
#include "code/frame.h"
#include "runtime/class_builder.h"
#include "runtime/constraints.h"
#include "runtime/modules.h"
#include "runtime/throw.h"

// Unloaded, and not yet freed.
static LIST_OF(Class *) dead_classes;
static Loader *dead_loaders;

static void visit_metadata(RefVisitor *visit, void *context) {
    for (Loader *loader = boot_loader.next; loader; loader = loader->next)
        visit(&loader->object, context);
    code_cache_visit_constants(visit, context);
}

static bool is_dead(const Class *cls) { return cls && cls->has_mirror && !class_mirror(cls); }

static void forget_dead_relatives(Class *cls) {
    for (Class **link = &cls->first_subclass; *link;) {
        if (is_dead(*link))
            *link = (*link)->next_sibling;
        else
            link = &(*link)->next_sibling;
    }
    if (is_dead(cls->implementor))
        cls->implementor = NULL;
}

static void unlink_dead_classes(ClassKind kind) {
    for (uint32_t index = 1; index < class_index_end; index++) {
        Class *cls = class_table[index];
        if (!is_dead(cls) || cls->kind != kind)
            continue;
        if (kind == CLASS_INSTANCE) {
            LOG(LOG_CLASS_UNLOAD, "unloading class %s", CLASS_NAME(cls));
            class_counts.unloaded++;
        }
        class_unregister(cls);
        cls->index = 0;
        LIST_PUSH(dead_classes, cls);
    }
}

static void unlink_dead_loaders(void) {
    for (Loader **link = &boot_loader.next; *link;) {
        Loader *loader = *link;
        if (!loader->is_dead) {
            link = &loader->next;
            continue;
        }
        *link = loader->next;
        loader->next = dead_loaders;
        dead_loaders = loader;
    }
}

static void unload(void) {
    code_cache_unload();
    bool any_dead = false;
    for (Loader *loader = boot_loader.next; loader; loader = loader->next)
        any_dead |= loader->is_dead = !loader->object.bits;
    for (uint32_t index = 1; index < class_index_end; index++)
        any_dead |= is_dead(class_table[index]);
    if (!any_dead)
        return;
    frames_forget_maps();
    constraints_unload();
    for (uint32_t index = 1; index < class_index_end; index++)
        if (class_table[index] && !is_dead(class_table[index]))
            forget_dead_relatives(class_table[index]);
    // An array class lies in its element's metaspace, so it is freed first.
    unlink_dead_classes(CLASS_ARRAY);
    unlink_dead_classes(CLASS_INSTANCE);
    for (Loader *loader = boot_loader.next; loader; loader = loader->next)
        if (loader->is_dead)
            modules_unload(loader);
    unlink_dead_loaders();
}

static void purge(void) {
    for (uint32_t i = 0; i < dead_classes.count; i++)
        class_free(dead_classes.items[i]);
    LIST_FREE(dead_classes);
    for (Loader *loader; (loader = dead_loaders);) {
        dead_loaders = loader->next;
        table_free(&loader->classes);
        LIST_FREE(loader->kept_alive);
        metaspace_free(&loader->space);
        free(loader);
    }
}

const GcHost runtime_gc_host = {frames_visit_roots, frames_visit_metadata, visit_metadata, unload, purge};
