// parser.h: the state and the checks that the parts of the class file parser share. Private to this folder.
// Each function that returns bool gives false after it has recorded the error. Checks come in HotSpot's order and
// with its messages, so that a file with several faults is refused for the same one.
#pragma once

#include "classfile/attributes.h"
#include "classfile/cursor.h"
#include "classfile/names.h"

enum {
    CLASS_FLAGS = ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION |
                  ACC_ENUM | ACC_MODULE
};

// What has been found out about a Utf8 entry, so that it is worked out once.
typedef struct {
    uint8_t attribute; // one more than its AttributeKind, or 0
    uint8_t legal_as;  // the checks that it has passed
} Utf8Facts;

typedef struct {
    Cursor cursor;
    ClassFile *file;
    ParseSettings settings;
    Arena *arena;
    Arena scratch;
    Utf8Facts *facts; // by pool index
    Text class_name;  // for messages
    Spelling spelling;
    uint32_t bootstraps_needed;
    uint8_t module_tag; // a tag that only a module's descriptor may have, if the pool holds one
    uint16_t accepted_name, accepted_interfaces; // this_class, and a count
    ParseResult result;
    Buffer *message;
} Parser;

// After a read past the end, each of these reports that instead.
bool parser_fail_as(Parser *p, ParseResult result, const char *format, ...) PRINTF_LIKE(3, 4);
// Adds " in class file NAME".
bool parser_fail(Parser *p, const char *format, ...) PRINTF_LIKE(2, 3) __attribute__((cold));
#define PARSER_CHECK(p, condition, ...) TRY(LIKELY(condition) || parser_fail(p, __VA_ARGS__))

static inline bool parser_is_intact(Parser *p) { return !p->cursor.overran || parser_fail(p, "Truncated"); }
// Checks that a table's bytes are all there, without moving past them.
static inline bool parser_has_ahead(Parser *p, size_t bytes) {
    if (bytes > (size_t)(p->cursor.end - p->cursor.at))
        cursor_take(&p->cursor, bytes);
    return parser_is_intact(p);
}
static inline uint32_t parser_offset(const Parser *p) { return (uint32_t)(p->cursor.at - p->file->bytes); }
static inline bool parser_is(const Parser *p, uint32_t index, PoolTag tag) { return pool_tag(p->file, index) == tag; }

// These take the indexes of Utf8 entries, and pass everything in a trusted file.
bool parser_check_field(Parser *p, uint16_t name, uint16_t descriptor);
bool parser_check_field_name(Parser *p, uint16_t name);
bool parser_check_method_name(Parser *p, uint16_t name);
bool parser_check_method_type(Parser *p, Text name, uint16_t descriptor);
bool parser_check_class_name(Parser *p, uint16_t name);
bool parser_fail_descriptor(Parser *p, const char *what, Text name, Text descriptor);
// Drops the bits that mean nothing, and checks the rest.
bool parser_check_class_flags(Parser *p, uint16_t *flags);

// A set of pairs of texts with a fixed capacity, for finding duplicates.
typedef struct {
    Text first, second;
    bool is_marked;
} Pair;
typedef struct {
    Pair *pairs;
    uint32_t mask;
} PairSet;

PairSet pair_set_new(Arena *arena, uint32_t capacity);
Pair *pair_set_find(const PairSet *set, Text first, Text second);
// False if the pair was there already.
bool pair_set_add(PairSet *set, Text first, Text second);

typedef struct {
    AttributeKind kind;
    uint32_t length;
    uint32_t seen; // a bit for each kind that came earlier in the same table
} Attribute;

// What a table of attributes belongs to. `parse` takes the kinds that are special to the place, with the cursor at the
// body, which it need not read to the end.
typedef struct AttributeOwner {
    AttributePlace place;
    bool (*parse)(Parser *p, struct AttributeOwner *owner, Attribute attribute);
    MemberInfo *member; // gets the table's offset, the annotations and ACC_SYNTHETIC
} AttributeOwner;

bool parse_attributes(Parser *p, AttributeOwner *owner);
// Reads a count and that many indexes of Class entries. `what` leads the message for a bad one; NULL for exceptions.
bool parse_class_list(Parser *p, const char *what, uint32_t *count);

bool parse_pool(Parser *p);
bool parse_fields(Parser *p);
bool parse_methods(Parser *p);
bool parse_code(Parser *p, const MemberInfo *method, uint32_t length);
bool parse_class_attributes(Parser *p);
