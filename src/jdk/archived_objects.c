// The section holds a heap image for each cache, then the boot layer's image, then its module tables.
// One that could not be made is NO_TEXT.
#include "jdk/archived_objects.h"
#include "archive/archive.h"
#include "archive/words.h"
#include "base/log.h"
#include "gc/barrier.h"
#include "jdk/archived_layer.h"
#include "jdk/library_fields.h"
#include "runtime/heap_image.h"
#include "runtime/loading.h"
#include "runtime/module_archive.h"

typedef struct {
    const char *class_name, *field;
} Root;

// Each of these shares nothing with any other, and is made when its class asks.
static const Root caches[] = {
    {"java/lang/Integer$IntegerCache", "archivedCache"},     {"java/lang/Long$LongCache", "archivedCache"},
    {"java/lang/Short$ShortCache", "archivedCache"},         {"java/lang/Byte$ByteCache", "archivedCache"},
    {"java/lang/Character$CharacterCache", "archivedCache"}, {"java/util/jar/Attributes$Name", "KNOWN_NAMES"},
    {"sun/util/locale/BaseLocale", "constantBaseLocales"},   {"jdk/internal/math/FDBigInteger", "archivedCaches"},
};

// These are one graph, so either all are given or none. The first to ask does so before there is a second thread.
static const Root layer_roots[] = {
    {"jdk/internal/module/ArchivedBootLayer", "archivedBootLayer"},
    {"jdk/internal/loader/ArchivedClassLoaders", "archivedClassLoaders"},
    {"java/lang/Module$ArchivedData", "archivedData"},
    {"java/lang/ModuleLayer", "EMPTY_LAYER"},
    {"java/lang/module/Configuration", "EMPTY_CONFIGURATION"},
    {"java/util/ImmutableCollections", "archivedObjects"},
};

enum { PART_LAYER = COUNT_OF(caches), PART_MODULES };

static Buffer captured;
static bool layer_was_asked_for;
static Handle layer_objects; // its roots and then its modules, until those are defined

static Object *root_value(const Class *cls, Root root) {
    return heap_load(class_mirror(cls), library_field_offset(cls, root.field));
}

static bool capture_cache(Thread *t, Root root) {
    const Class *cls = class_load_system(t, root.class_name);
    TRY(cls);
    BUFFER(image);
    bool is_written = heap_image_write((Object *[]){root_value(cls, root)}, 1, (ImagePolicy){0}, &image);
    words_put_text(&captured, is_written ? buffer_text(&image) : NO_TEXT);
    return true;
}

static bool write_layer(Buffer *image, Buffer *modules) {
    ObjectList objects = {0};
    bool is_whole = archived_layer_is_default();
    for (size_t i = 0; is_whole && i < COUNT_OF(layer_roots); i++) {
        const Class *cls = class_find_loaded(&boot_loader, text_of(layer_roots[i].class_name));
        LIST_PUSH(objects, cls ? root_value(cls, layer_roots[i]) : NULL);
        is_whole = objects.items[i] != NULL;
    }
    is_whole = is_whole && module_archive_write(modules, &objects) &&
               heap_image_write(objects.items, objects.count, archived_layer_policy, image);
    LIST_FREE(objects);
    return is_whole;
}

bool archived_objects_capture(Thread *t) {
    for (size_t i = 0; i < COUNT_OF(caches); i++)
        TRY(capture_cache(t, caches[i]));
    TRY(archived_layer_prepare(t));
    BUFFER(image);
    BUFFER(modules);
    bool is_written = write_layer(&image, &modules);
    if (!is_written)
        LOG(LOG_CDS, "Not archiving the boot layer");
    words_put_text(&captured, is_written ? buffer_text(&image) : NO_TEXT);
    words_put_text(&captured, buffer_text(&modules));
    return true;
}

Text archived_objects_section(void) { return buffer_text(&captured); }

static Text archived_part(size_t number) {
    Bytes section = archive_section(LAYER_BASE, SECTION_OBJECTS);
    if (section.length == 0)
        return NO_TEXT;
    Words words = {(const uint32_t *)section.data};
    for (; number > 0; number--)
        words_take_text(&words);
    return words_take_text(&words);
}

static bool store_roots(Thread *t, const Root *roots, size_t count, Handle values) {
    for (size_t i = 0; i < count; i++) {
        const Class *cls = class_load(t, &boot_loader, text_of(roots[i].class_name));
        TRY(cls);
        heap_store(class_mirror(cls), library_field_offset(cls, roots[i].field),
                   heap_load_element(deref(values), (int32_t)i));
    }
    return true;
}

static bool provide_cache(Thread *t, size_t number) {
    Text image = archived_part(number);
    if (!image.chars)
        return true;
    HANDLE_SCOPE(t);
    Handle values = handle_new(t, heap_image_load(t, image));
    return deref(values) && store_roots(t, &caches[number], 1, values) && heap_image_complete(t, image, values);
}

static bool provide_layer(Thread *t) {
    if (layer_was_asked_for)
        return true;
    layer_was_asked_for = true;
    Text image = archived_part(PART_LAYER);
    if (!image.chars || !archived_layer_suits_options(archived_part(PART_MODULES)))
        return true;
    const Object *objects = heap_image_load(t, image);
    TRY(objects);
    LOG(LOG_CDS, "Using the archived boot layer");
    layer_objects = global_handle_new(GLOBAL_STRONG, objects);
    return store_roots(t, layer_roots, COUNT_OF(layer_roots), layer_objects);
}

bool archived_objects_provide(Thread *t, const Class *cls) {
    for (size_t i = 0; i < COUNT_OF(caches); i++)
        if (symbol_is(cls->name, text_of(caches[i].class_name)))
            return provide_cache(t, i);
    for (size_t i = 0; i < COUNT_OF(layer_roots); i++)
        if (symbol_is(cls->name, text_of(layer_roots[i].class_name)))
            return provide_layer(t);
    return true;
}

bool archived_objects_define_modules(Thread *t) {
    REQUIRE(layer_objects.slot);
    HANDLE_SCOPE(t);
    Handle objects = handle_new(t, deref(layer_objects));
    global_handle_free(layer_objects);
    layer_objects.slot = NULL;
    const Object *holder = heap_load_element(deref(objects), 0);
    Handle layer = handle_new(t, heap_load(holder, library_field_offset(object_class(holder), "bootLayer")));
    return module_archive_define(t, archived_part(PART_MODULES), objects, COUNT_OF(layer_roots)) &&
           heap_image_complete(t, archived_part(PART_LAYER), objects) && archived_layer_apply_options(t, layer);
}
