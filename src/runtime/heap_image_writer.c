#include "archive/words.h"
#include "base/log.h"
#include "gc/heap.h"
#include "gc/scan.h"
#include "runtime/heap_image.h"
#include "runtime/strings.h"

typedef enum { SAVED_CONSTANT, SAVED_STRING, SAVED_OBJECT, SAVED_KIND_COUNT } SavedKind;

typedef struct {
    Object *original;
    SavedKind kind;
    uint32_t position; // among those of its kind
    const Field *constant;
    Buffer uses;  // of a constant
    Object *copy; // on the C heap, without what the policy omits
    size_t size;
} Saved;

typedef struct {
    ImagePolicy policy;
    Arena *arena;
    Table seen;
    LIST_OF(Saved *) saved[SAVED_KIND_COUNT];
    LIST_OF(const Class *) classes;
    const Saved *scanned;
    bool is_refused;
} ImageWriter;

static bool is_saved_as(const void *entry, const void *object) { return ((const Saved *)entry)->original == object; }
static uint32_t address_hash(const Object *object) { return object_ref(object).bits * UINT32_C(0x9e3779b1); }

static uint32_t class_number(ImageWriter *writer, const Class *cls) {
    for (uint32_t i = 0; i < writer->classes.count; i++)
        if (writer->classes.items[i] == cls)
            return i;
    LIST_PUSH_IN(writer->arena, writer->classes, cls);
    return writer->classes.count - 1;
}

static void copy_object(ImageWriter *writer, Saved *saved) {
    const Class *cls = object_class(saved->original);
    Head head = object_head(saved->original);
    size_t end = object_hash_offset(saved->original, head, object_shape(saved->original));
    bool is_hashed = head.header & HEADER_HASHED;
    saved->size = align_up(end + (is_hashed ? sizeof(uint32_t) : 0), OBJECT_ALIGNMENT);
    saved->copy = memcpy(arena_allocate(writer->arena, saved->size), saved->original, end);
    saved->copy->header = cls->index << HEADER_CLASS_SHIFT | (is_hashed ? HEADER_HASHED | HEADER_HASH_STORED : 0);
    if (is_hashed)
        OBJECT_FIELD(int32_t, saved->copy, end) = heap_identity_hash(saved->original);
    for (; cls && writer->policy.omits; cls = cls->super)
        for (const Field *field = cls->fields; field < cls->fields + cls->field_count + cls->injected_field_count;
             field++)
            if (!field_is_static(field) && writer->policy.omits(field))
                memset((uint8_t *)saved->copy + field->offset, 0, (size_t)1 << type_log2_size(field->type));
}

static bool can_be_copied(const Class *cls) {
    return cls->loader == &boot_loader && !class_element(cls)->is_hidden && cls != library.classes.Class &&
           !cls->has_finalizer && !class_is_subtype(cls, library.classes.Reference) &&
           !class_is_subtype(cls, library.classes.Thread);
}

static void reach(Ref *slot, void *context) {
    ImageWriter *writer = context;
    Object *object = ref_object(*slot);
    if (!object || writer->is_refused || table_find(&writer->seen, address_hash(object), is_saved_as, object))
        return;
    const Class *cls = object_class(object);
    Saved *saved = ARENA_NEW(writer->arena, Saved);
    saved->original = object;
    if (cls == library.classes.String && string_is_interned(object))
        saved->kind = SAVED_STRING;
    else if (writer->policy.find_constant &&
             (saved->constant = writer->policy.find_constant(object, &writer->is_refused)))
        saved->kind = SAVED_CONSTANT;
    else if (can_be_copied(cls))
        saved->kind = SAVED_OBJECT;
    else
        writer->is_refused = true;
    if (writer->is_refused) {
        LOG(LOG_CDS, "Cannot archive an instance of %s", cls->name->chars);
        return;
    }
    if (saved->kind == SAVED_OBJECT)
        copy_object(writer, saved);
    saved->position = writer->saved[saved->kind].count;
    LIST_PUSH_IN(writer->arena, writer->saved[saved->kind], saved);
    table_add(&writer->seen, address_hash(object), saved);
}

static uint32_t number_of(const ImageWriter *writer, const Saved *saved) {
    return 1 + saved->position + (saved->kind == SAVED_OBJECT ? writer->saved[SAVED_STRING].count : 0);
}

static Saved *find_saved(const ImageWriter *writer, const Object *object) {
    return table_find(&writer->seen, address_hash(object), is_saved_as, object);
}

static void replace_with_number(Ref *slot, void *context) {
    const ImageWriter *writer = context;
    Saved *saved = find_saved(writer, ref_object(*slot));
    slot->bits = saved && !saved->constant ? number_of(writer, saved) : 0;
    if (saved && saved->constant) {
        words_put(&saved->uses, number_of(writer, writer->scanned));
        words_put(&saved->uses, (uint32_t)((uint8_t *)slot - (uint8_t *)writer->scanned->copy));
    }
}

static void put_strings_and_objects(ImageWriter *writer, Buffer *list) {
    words_put(list, writer->saved[SAVED_STRING].count);
    words_put(list, writer->saved[SAVED_OBJECT].count);
    for (uint32_t i = 0; i < writer->saved[SAVED_STRING].count; i++) {
        BUFFER(text);
        string_append_utf8(&text, writer->saved[SAVED_STRING].items[i]->original);
        words_put_text(list, buffer_text(&text));
    }
    for (uint32_t i = 0; i < writer->saved[SAVED_OBJECT].count; i++) {
        writer->scanned = writer->saved[SAVED_OBJECT].items[i];
        Object *copy = writer->scanned->copy;
        scan_object(copy, object_shape(copy), replace_with_number, writer);
        copy->header ^= (object_class_index(copy) ^ class_number(writer, object_class(copy))) << HEADER_CLASS_SHIFT;
        words_put_text(list, (Text){(const char *)copy, (uint32_t)writer->scanned->size});
    }
}

static void put_constants(ImageWriter *writer, Buffer *list) {
    words_put(list, writer->saved[SAVED_CONSTANT].count);
    for (uint32_t i = 0; i < writer->saved[SAVED_CONSTANT].count; i++) {
        Saved *saved = writer->saved[SAVED_CONSTANT].items[i];
        words_put(list, class_number(writer, saved->constant->holder));
        words_put(list, saved->constant->offset);
        words_put_text(list, buffer_text(&saved->uses));
        buffer_free(&saved->uses);
    }
}

// Each list is known only once the one after it has been made.
static void put_image(ImageWriter *writer, Object *const *roots, uint32_t root_count, Buffer *image) {
    BUFFER(objects);
    BUFFER(constants);
    put_strings_and_objects(writer, &objects);
    put_constants(writer, &constants);
    words_put(image, writer->classes.count);
    for (uint32_t i = 0; i < writer->classes.count; i++)
        words_put_text(image, symbol_text(writer->classes.items[i]->name));
    buffer_append(image, buffer_text(&constants));
    buffer_append(image, buffer_text(&objects));
    words_put(image, root_count);
    for (uint32_t i = 0; i < root_count; i++)
        words_put(image, number_of(writer, find_saved(writer, roots[i])));
    LOG(LOG_CDS, "Archived %u objects of %u classes, with %u strings and %u constants, in %zu bytes",
        writer->saved[SAVED_OBJECT].count, writer->classes.count, writer->saved[SAVED_STRING].count,
        writer->saved[SAVED_CONSTANT].count, image->length);
}

bool heap_image_write(Object *const *roots, uint32_t root_count, ImagePolicy policy, Buffer *image) {
    SCRATCH_ARENA(arena);
    ImageWriter writer = {.policy = policy, .arena = &arena};
    for (uint32_t i = 0; i < root_count; i++)
        reach((Ref[]){object_ref(roots[i])}, &writer);
    for (uint32_t i = 0; i < writer.saved[SAVED_OBJECT].count; i++) {
        Object *copy = writer.saved[SAVED_OBJECT].items[i]->copy;
        scan_object(copy, object_shape(copy), reach, &writer);
    }
    if (!writer.is_refused)
        put_image(&writer, roots, root_count, image);
    table_free(&writer.seen);
    return !writer.is_refused;
}
