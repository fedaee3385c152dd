#include "archive/classes.h"

#include "archive/identity.h"

enum { CACHE_LINE = 64 };

typedef enum { KEY_IMAGE, KEY_BYTES, KEY_HIDDEN, KEY_TYPE, KEY_NAME } KeyKind;

static uint64_t make_key(KeyKind kind, ParseSettings settings, const void *data, size_t size, uint64_t more) {
    uint64_t seed = kind << 3 | settings.privileged << 2 | settings.trusted << 1 | settings.enable_preview;
    return archive_checksum(data, size, seed ^ more) | 1ULL << 63;
}

uint64_t archive_key_of_image_class(Text name, ParseSettings settings) {
    return make_key(KEY_IMAGE, settings, name.chars, name.length, 0);
}
uint64_t archive_key_of_bytes(Bytes bytes, ParseSettings settings) {
    return make_key(KEY_BYTES, settings, bytes.data, bytes.length, 0);
}

// The bytes before and after the pool entry of the class's own name.
static void split_at_name(const ClassFile *file, Bytes parts[2]) {
    Text name = pool_text(file, file->this_class);
    uint32_t start = (uint32_t)((const uint8_t *)name.chars - file->bytes), end = start + name.length;
    parts[0] = (Bytes){file->bytes, start - sizeof(uint16_t)};
    parts[1] = (Bytes){file->bytes + end, file->length - end};
}

uint64_t archive_key_of_hidden_class(const ClassFile *file, ParseSettings settings) {
    Bytes parts[2];
    split_at_name(file, parts);
    return make_key(KEY_HIDDEN, settings, parts[0].data, parts[0].length,
                    archive_checksum(parts[1].data, parts[1].length, 0));
}

uint64_t archive_key_of_name(Text name) { return make_key(KEY_NAME, (ParseSettings){0}, name.chars, name.length, 0); }

uint64_t archive_key_of_type(const Class *cls) {
    uint32_t words[] = {cls->element_type, cls->component ? cls->component->index : 0};
    return make_key(KEY_TYPE, (ParseSettings){0}, words, sizeof words, 0);
}

static const void *at_offset(Layer layer, Section section, uint32_t offset) {
    return offset ? archive_section(layer, section).data + offset : NULL;
}

static uint32_t word_at(Layer layer, Section section, uint32_t index) {
    Bytes words = archive_section(layer, section);
    return index < words.length / sizeof(uint32_t) ? ((const uint32_t *)words.data)[index] : 0;
}

ClassRecord archive_class_at(uint32_t index) {
    Layer layer = word_at(LAYER_BASE, SECTION_CLASS_INDEX, index) ? LAYER_BASE : LAYER_TOP;
    return (ClassRecord){at_offset(layer, SECTION_CLASSES, word_at(layer, SECTION_CLASS_INDEX, index)), layer};
}

bool archive_reserves_index(uint32_t index) { return archive_class_at(index).record; }

ClassFile archive_class_file(ClassRecord found) {
    const uint8_t *section = archive_section(found.layer, SECTION_CLASSES).data;
    ClassFile file = *(const ClassFile *)(section + found.record->file.offset);
    file.bytes = section + (uintptr_t)file.bytes;
    file.pool = (const uint32_t *)(section + (uintptr_t)file.pool);
    file.bootstraps = (const uint32_t *)(section + (uintptr_t)file.bootstraps);
    file.fields = (const MemberInfo *)(section + (uintptr_t)file.fields);
    file.methods = (const MemberInfo *)(section + (uintptr_t)file.methods);
    return file;
}

// The first record with this key that `accepts` takes.
static ClassRecord search(uint64_t key, bool (*accepts)(ClassRecord found, void *context), void *context) {
    for (Layer layer = LAYER_BASE; layer < LAYER_COUNT; layer++) {
        Bytes table = archive_section(layer, SECTION_CLASS_KEYS);
        uint32_t mask = table.length / sizeof(ArchivedKey) - 1;
        for (uint32_t at = (uint32_t)key; table.length > 0; at++) {
            const ArchivedKey *entry = (const ArchivedKey *)table.data + (at & mask);
            ClassRecord found = {at_offset(layer, SECTION_CLASSES, entry->record), layer};
            if (!found.record)
                break;
            if (entry->key == (uint32_t)key && (found.record->key == key || found.record->name_key == key) &&
                accepts(found, context))
                return found;
        }
    }
    return (ClassRecord){0};
}

static bool bytes_equal(Bytes a, Bytes b) {
    return a.length == b.length && (a.data == b.data || memcmp(a.data, b.data, a.length) == 0);
}

static void prefetch(const uint8_t *start, const uint8_t *end) {
    for (; start < end; start += CACHE_LINE)
        __builtin_prefetch(start, 0, 2);
}

static const ArchivedMethod *methods_of(Layer layer, uint32_t class_index) {
    return at_offset(layer, SECTION_METHODS, word_at(layer, SECTION_METHOD_INDEX, class_index));
}

// A class that is loaded and run reads its record in many places, and fetching all of it at once costs less.
static void prefetch_class(ClassRecord found, const ClassFile *file) {
    prefetch((const uint8_t *)found.record, file->bytes + file->length);
    for (Layer layer = found.layer; layer < LAYER_COUNT; layer++) {
        const ArchivedMethod *methods = methods_of(layer, found.record->index);
        if (methods)
            prefetch((const uint8_t *)methods, (const uint8_t *)(methods + file->method_count));
    }
}

typedef struct {
    Text name;
    Bytes bytes;
} WantedFile;

static bool is_wanted_file(ClassRecord found, void *context) {
    const WantedFile *wanted = context;
    TRY(found.record->kind == CLASS_INSTANCE);
    ClassFile file = archive_class_file(found);
    if (wanted->bytes.data)
        return bytes_equal(wanted->bytes, (Bytes){file.bytes, file.length});
    prefetch_class(found, &file);
    return text_equals(wanted->name, pool_text(&file, file.this_class));
}

ClassRecord archive_find_file(uint64_t key, Text name, Bytes bytes) {
    return search(key, is_wanted_file, &(WantedFile){name, bytes});
}

ClassRecord archive_find_by_name(Text name) { return archive_find_file(archive_key_of_name(name), name, (Bytes){0}); }

uint32_t archive_parent_count(const Class *cls) {
    return cls->component ? 1 : cls->super ? 1 + cls->interface_count : 0;
}

uint32_t archive_parent_word(const Class *cls, uint32_t number) {
    const Class *parent = cls->component ? cls->component : number == 0 ? cls->super : cls->interfaces[number - 1];
    return parent->index << 1 | (parent->loader == cls->loader);
}

static bool has_same_file(ClassRecord found, const Class *cls) {
    ClassFile file = archive_class_file(found);
    if (!cls->is_hidden)
        return bytes_equal((Bytes){file.bytes, file.length}, (Bytes){cls->file->bytes, cls->file->length});
    Bytes archived[2], own[2];
    split_at_name(&file, archived);
    split_at_name(cls->file, own);
    return bytes_equal(archived[0], own[0]) && bytes_equal(archived[1], own[1]);
}

static bool try_claim(ClassRecord found, void *context) {
    Class *cls = context;
    Bytes parents = archive_slice(found.layer, SECTION_CLASSES, found.record->parents);
    TRY(found.record->kind == cls->kind && !class_table[found.record->index]);
    TRY(parents.length == archive_parent_count(cls) * sizeof(uint32_t));
    for (uint32_t i = 0; i < archive_parent_count(cls); i++)
        TRY(((const uint32_t *)parents.data)[i] == archive_parent_word(cls, i));
    return (!cls->file || has_same_file(found, cls)) && class_register_at(cls, found.record->index);
}

bool archive_claim_index(Class *cls) { return search(cls->archive_key, try_claim, cls).record; }

MethodRecord archive_find_method(const Method *method) {
    for (int layer = LAYER_TOP; layer >= LAYER_BASE && method->pool == &method->holder->pool; layer--) {
        const ArchivedMethod *methods = methods_of(layer, method->holder->index);
        const ArchivedMethod *found = methods ? &methods[method - method->holder->methods] : NULL;
        if (found && found->profile.offset)
            return (MethodRecord){archive_slice(layer, SECTION_METHODS, found->profile),
                                  archive_slice(layer, SECTION_CODE, found->code), layer};
    }
    return (MethodRecord){0};
}
