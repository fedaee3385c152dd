#include "runtime/strings.h"

#include "base/table.h"
#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/objects.h"
#include "runtime/throw.h"

// A string's characters as its byte array holds them: Latin-1 whenever all of them fit, and otherwise UTF-16.
// So equal strings have equal bytes. `is_wide` is the string's coder.
typedef struct {
    Text bytes;
    bool is_wide;
} Characters;

static Characters characters_of(const Object *string) {
    const Object *array = heap_load(string, offsets.string_value);
    return (Characters){{ARRAY_DATA(const char, array), (uint32_t)array_length(array)},
                        OBJECT_FIELD(uint8_t, string, offsets.string_coder)};
}

static uint16_t character_at(Characters characters, int32_t index) {
    const char *bytes = characters.bytes.chars;
    return characters.is_wide ? ((const uint16_t *)bytes)[index] : (uint8_t)bytes[index];
}

static Characters characters_from_utf16(Arena *scratch, const uint16_t *chars, uint32_t length) {
    uint16_t all = 0;
    for (uint32_t i = 0; i < length; i++)
        all |= chars[i];
    if (all > UINT8_MAX)
        return (Characters){{(const char *)chars, 2 * length}, true};
    char *narrow = ARENA_ARRAY(scratch, char, length);
    for (uint32_t i = 0; i < length; i++)
        narrow[i] = (char)chars[i];
    return (Characters){{narrow, length}, false};
}

static bool continues(Text text, uint32_t at) { return at < text.length && (text.chars[at] & 0xc0) == 0x80; }

uint16_t utf8_next(Text text, uint32_t *at) {
    const uint8_t *bytes = (const uint8_t *)text.chars + (*at)++;
    if (bytes[0] >> 5 == 6 && continues(text, *at)) {
        *at += 1;
        return (uint16_t)((bytes[0] & 0x1f) << 6 | (bytes[1] & 0x3f));
    }
    if (bytes[0] >> 4 == 14 && continues(text, *at) && continues(text, *at + 1)) {
        *at += 2;
        return (uint16_t)((bytes[0] & 0x0f) << 12 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f));
    }
    return bytes[0];
}

static Characters characters_from_utf8(Arena *scratch, Text text) {
    uint8_t all = 0;
    for (uint32_t i = 0; i < text.length; i++)
        all |= (uint8_t)text.chars[i];
    if (all < 0x80)
        return (Characters){text, false};
    uint16_t *chars = ARENA_ARRAY(scratch, uint16_t, text.length);
    uint32_t length = 0;
    for (uint32_t at = 0; at < text.length;)
        chars[length++] = utf8_next(text, &at);
    return characters_from_utf16(scratch, chars, length);
}

// The characters are outside the Java heap.
static Object *string_from(Thread *t, Characters characters) {
    HANDLE_SCOPE(t);
    if (characters.bytes.length > INT32_MAX) {
        throw_out_of_memory(t, "Requested array size exceeds VM limit");
        return NULL;
    }
    Object *bytes = array_new(t, library.arrays[TYPE_BYTE], (int32_t)characters.bytes.length);
    TRY_OR_NULL(bytes);
    if (characters.bytes.length)
        memcpy(ARRAY_DATA(char, bytes), characters.bytes.chars, characters.bytes.length);
    Handle array = handle_new(t, bytes);
    Object *string = object_new(t, library.classes.String);
    TRY_OR_NULL(string);
    OBJECT_FIELD(uint8_t, string, offsets.string_coder) = characters.is_wide;
    heap_store(string, offsets.string_value, deref(array));
    return string;
}

Object *string_new(Thread *t, Text text) {
    SCRATCH_ARENA(scratch);
    return string_from(t, characters_from_utf8(&scratch, text));
}

Object *string_new_utf16(Thread *t, const uint16_t *chars, int32_t length) {
    SCRATCH_ARENA(scratch);
    return string_from(t, characters_from_utf16(&scratch, chars, (uint32_t)length));
}

Object *string_array_made_by(Thread *t, StringMaker *make, const Text *texts, uint32_t count) {
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, array_new_of(t, library.classes.String, (int32_t)count));
    for (uint32_t i = 0; deref(array) && i < count; i++) {
        const Object *string = make(t, texts[i]);
        TRY_OR_NULL(string);
        heap_store_element(deref(array), (int32_t)i, string);
    }
    return deref(array);
}

// The entries are the slots of weak handles. Those that the collector has cleared go when the table has doubled.
enum { FIRST_SWEEP = 4096 };
static struct {
    Mutex lock;
    Table table;
    uint32_t sweep_at;
} interned = {.sweep_at = FIRST_SWEEP};

static bool entry_matches(const void *entry, const void *key) {
    const Object *string = ref_object(*(const Ref *)entry);
    if (!string)
        return false;
    Characters found = characters_of(string);
    const Characters *wanted = key;
    return found.is_wide == wanted->is_wide && text_equals(found.bytes, wanted->bytes);
}

static bool drop_if_dead(void *entry, UNUSED void *context) {
    Handle handle = {entry};
    if (deref(handle))
        return false;
    global_handle_free(handle);
    return true;
}

// If no equal string is interned yet, this enters `candidate`, unless that is NULL.
static Object *find_or_add(Characters characters, uint32_t hash, Object *candidate) {
    LOCKED(&interned.lock);
    const Ref *entry = table_find(&interned.table, hash, entry_matches, &characters);
    if (entry)
        return ref_object(*entry);
    if (!candidate)
        return NULL;
    if (interned.table.count >= interned.sweep_at) {
        table_remove_if(&interned.table, drop_if_dead, NULL);
        interned.sweep_at = MAX(FIRST_SWEEP, 2 * interned.table.count);
    }
    table_add(&interned.table, hash, global_handle_new(GLOBAL_WEAK, candidate).slot);
    return candidate;
}

Object *string_intern_text(Thread *t, Text text) {
    SCRATCH_ARENA(scratch);
    Characters characters = characters_from_utf8(&scratch, text);
    uint32_t hash = text_hash(characters.bytes);
    Object *string = find_or_add(characters, hash, NULL);
    if (string)
        return string;
    TRY_OR_NULL(string = string_from(t, characters));
    return find_or_add(characters, hash, string);
}

Object *string_intern(UNUSED Thread *t, Handle string) {
    Characters characters = characters_of(deref(string));
    return find_or_add(characters, text_hash(characters.bytes), deref(string));
}

bool string_is_interned(const Object *string) {
    Characters characters = characters_of(string);
    return find_or_add(characters, text_hash(characters.bytes), NULL) == string;
}

int32_t string_length(const Object *string) {
    Characters characters = characters_of(string);
    return (int32_t)(characters.bytes.length >> characters.is_wide);
}

uint16_t string_char_at(const Object *string, int32_t index) { return character_at(characters_of(string), index); }

void string_copy_utf16(const Object *string, int32_t start, int32_t count, uint16_t *chars) {
    Characters characters = characters_of(string);
    for (int32_t i = 0; i < count; i++)
        chars[i] = character_at(characters, start + i);
}

void string_append_utf8_range(Buffer *buffer, const Object *string, int32_t start, int32_t count) {
    Characters characters = characters_of(string);
    char chunk[256];
    uint32_t used = 0;
    for (int32_t i = start; i < start + count; i++) {
        uint16_t unit = character_at(characters, i);
        if (unit && unit < 0x80) {
            chunk[used++] = (char)unit;
        } else {
            if (unit >= 0x800)
                chunk[used++] = (char)(0xe0 | unit >> 12);
            chunk[used++] = (char)(unit >= 0x800 ? 0x80 | (unit >> 6 & 0x3f) : 0xc0 | unit >> 6);
            chunk[used++] = (char)(0x80 | (unit & 0x3f));
        }
        if (used > sizeof chunk - 3) {
            buffer_append(buffer, (Text){chunk, used});
            used = 0;
        }
    }
    buffer_append(buffer, (Text){chunk, used});
}

void string_append_utf8(Buffer *buffer, const Object *string) {
    string_append_utf8_range(buffer, string, 0, string_length(string));
}
