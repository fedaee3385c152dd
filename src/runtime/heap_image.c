// Loading first allocates every object, empty, in a table by its number; that may collect. Then, with no poll, it
// copies their contents in and turns the numbers into references.
#include "runtime/heap_image.h"
#include "archive/words.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "gc/scan.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

typedef struct {
    Words words;
    Class **classes;
    Handle table;
    int32_t count; // of the numbers that are given out
} ImageLoader;

static bool load_classes(Thread *t, ImageLoader *loader, Arena *arena) {
    uint32_t count = words_take(&loader->words);
    loader->classes = ARENA_ARRAY(arena, Class *, count);
    for (uint32_t i = 0; i < count; i++) {
        loader->classes[i] = class_load(t, &boot_loader, words_take_text(&loader->words));
        TRY(loader->classes[i] && class_link(t, loader->classes[i]));
    }
    return true;
}

static bool add(ImageLoader *loader, const Object *object) {
    heap_store_element(deref(loader->table), loader->count++, object);
    return object != NULL;
}

static bool add_empty_object(Thread *t, ImageLoader *loader) {
    Text saved = words_take_text(&loader->words);
    Object *object = heap_allocate(t, saved.length);
    if (!object)
        return throw_out_of_memory(t, "Java heap space");
    const Array *head = (const Array *)saved.chars;
    const Class *cls = loader->classes[object_class_index(&head->object)];
    object->header = cls->index << HEADER_CLASS_SHIFT | (head->object.header & (HEADER_HASHED | HEADER_HASH_STORED));
    if (class_is_array(cls))
        ((Array *)object)->length = head->length;
    return add(loader, object);
}

// The numbers are replaced in a draft, as a concurrent marker may be reading the object.
typedef struct {
    Object *table, *object, *draft;
} Filling;

static ALWAYS_INLINE void replace_number(Ref *slot, void *context) {
    const Filling *filling = context;
    Object *target = heap_load_element(filling->table, (int32_t)slot->bits);
    heap_store(filling->object, (size_t)((uint8_t *)slot - (uint8_t *)filling->draft), target);
    *slot = object_ref(target);
}

static void fill_objects(const ImageLoader *loader, Words words, int32_t first) {
    Filling filling = {.table = deref(loader->table)};
    size_t draft_bytes = 0;
    for (int32_t number = first; number < loader->count; number++) {
        Text saved = words_take_text(&words);
        if (saved.length > draft_bytes)
            filling.draft = memory_resize(filling.draft, draft_bytes = saved.length);
        filling.object = heap_load_element(filling.table, number);
        memcpy(filling.draft, saved.chars, saved.length);
        filling.draft->header = filling.object->header;
        scan_object(filling.draft, object_shape(filling.object), replace_number, &filling);
        memcpy(filling.object + 1, filling.draft + 1, saved.length - sizeof(Object));
    }
    free(filling.draft);
}

Object *heap_image_load(Thread *t, Text image) {
    HANDLE_SCOPE(t);
    SCRATCH_ARENA(arena);
    ImageLoader loader = {.words = words_of(image), .count = 1};
    TRY_OR_NULL(load_classes(t, &loader, &arena));
    for (uint32_t constants = words_take(&loader.words); constants > 0; constants--) {
        loader.words.next += 2;
        words_take_text(&loader.words);
    }
    uint32_t strings = words_take(&loader.words);
    uint32_t objects = words_take(&loader.words);
    loader.table = handle_new(t, array_new(t, library.arrays[TYPE_REFERENCE], (int32_t)(1 + strings + objects)));
    TRY_OR_NULL(deref(loader.table));
    for (uint32_t i = 0; i < strings; i++)
        TRY_OR_NULL(add(&loader, string_intern_text(t, words_take_text(&loader.words))));
    Words contents = loader.words;
    for (uint32_t i = 0; i < objects; i++)
        TRY_OR_NULL(add_empty_object(t, &loader));
    fill_objects(&loader, contents, (int32_t)(1 + strings));

    int32_t root_count = (int32_t)words_take(&loader.words);
    Object *loaded = array_new(t, library.arrays[TYPE_REFERENCE], root_count + 1);
    TRY_OR_NULL(loaded);
    for (int32_t i = 0; i < root_count; i++)
        heap_store_element(loaded, i, heap_load_element(deref(loader.table), (int32_t)words_take(&loader.words)));
    heap_store_element(loaded, root_count, deref(loader.table));
    return loaded;
}

static bool fill_constant(Thread *t, ImageLoader *loader) {
    Class *holder = loader->classes[words_take(&loader->words)];
    TRY(class_initialize(t, holder));
    const Object *constant = heap_load(class_mirror(holder), words_take(&loader->words));
    Text uses = words_take_text(&loader->words);
    for (Words words = words_of(uses); (const char *)words.next < uses.chars + uses.length;) {
        Object *user = heap_load_element(deref(loader->table), (int32_t)words_take(&words));
        heap_store(user, words_take(&words), constant);
    }
    return true;
}

bool heap_image_complete(Thread *t, Text image, Handle loaded) {
    HANDLE_SCOPE(t);
    SCRATCH_ARENA(arena);
    ImageLoader loader = {.words = words_of(image),
                          .table = handle_new(t, heap_load_element(deref(loaded), array_length(deref(loaded)) - 1))};
    uint32_t class_count = *loader.words.next;
    TRY(load_classes(t, &loader, &arena));
    for (uint32_t constants = words_take(&loader.words); constants > 0; constants--)
        TRY(fill_constant(t, &loader));
    for (uint32_t i = 0; i < class_count; i++)
        TRY(class_initialize(t, loader.classes[i]));
    return true;
}
