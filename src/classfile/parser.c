#include "classfile/parser.h"

static bool report(Parser *p, ParseResult result, const char *format, va_list arguments) {
    p->result = p->cursor.overran ? PARSE_FORMAT_ERROR : result;
    if (p->cursor.overran)
        buffer_append(p->message, TEXT("Truncated class file"));
    else
        buffer_format_list(p->message, format, arguments);
    return false;
}

bool parser_fail_as(Parser *p, ParseResult result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(p, result, format, arguments);
    va_end(arguments);
    return false;
}

bool parser_fail(Parser *p, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(p, PARSE_FORMAT_ERROR, format, arguments);
    va_end(arguments);
    if (!p->cursor.overran)
        buffer_format(p->message, " in class file %.*s", TEXT_ARGS(p->class_name));
    return false;
}

enum { AS_FIELD_NAME = 1, AS_METHOD_NAME = 2, AS_FIELD_DESCRIPTOR = 4, AS_METHOD_DESCRIPTOR = 8 };

// True the first time that it is asked. A check that then fails ends the parse, so it can be noted as passed already.
static bool needs_check(Parser *p, uint16_t index, uint8_t check) {
    bool is_needed = !p->settings.trusted && !(p->facts[index].legal_as & check);
    p->facts[index].legal_as |= check;
    return is_needed;
}

bool parser_fail_descriptor(Parser *p, const char *what, Text name, Text descriptor) {
    return parser_fail_as(p, PARSE_FORMAT_ERROR, "%s \"%.*s\" in class %.*s has illegal signature \"%.*s\"", what,
                          TEXT_ARGS(name), TEXT_ARGS(p->class_name), TEXT_ARGS(descriptor));
}

// Reports the faults that have a message of their own.
static bool check_common_faults(Parser *p, DescriptorFault fault) {
    PARSER_CHECK(p, fault != DESCRIPTOR_BAD_CLASS_NAME,
                 "Class name is empty or contains illegal character in descriptor");
    PARSER_CHECK(p, fault != DESCRIPTOR_TOO_DEEP, "Array type descriptor has more than 255 dimensions");
    return true;
}

static bool check_member_name(Parser *p, uint16_t index, NameUse use) {
    Text name = pool_utf8(p->file, index);
    if (!needs_check(p, index, use == NAME_OF_FIELD ? AS_FIELD_NAME : AS_METHOD_NAME) ||
        names_is_legal(name, use, p->spelling))
        return true;
    return parser_fail_as(p, PARSE_FORMAT_ERROR, "Illegal %s name \"%.*s\" in class %.*s",
                          use == NAME_OF_FIELD ? "field" : "method", TEXT_ARGS(name), TEXT_ARGS(p->class_name));
}

bool parser_check_field_name(Parser *p, uint16_t name) { return check_member_name(p, name, NAME_OF_FIELD); }

bool parser_check_field(Parser *p, uint16_t name, uint16_t descriptor) {
    TRY(parser_check_field_name(p, name));
    if (!needs_check(p, descriptor, AS_FIELD_DESCRIPTOR))
        return true;
    Text text = pool_utf8(p->file, descriptor);
    DescriptorFault fault = names_check_field_descriptor(text, p->spelling);
    TRY(check_common_faults(p, fault));
    return fault == DESCRIPTOR_OK || parser_fail_descriptor(p, "Field", pool_utf8(p->file, name), text);
}

bool parser_check_method_type(Parser *p, Text name, uint16_t descriptor) {
    Text text = pool_utf8(p->file, descriptor);
    DescriptorFault fault = DESCRIPTOR_OK;
    if (needs_check(p, descriptor, AS_METHOD_DESCRIPTOR))
        fault = names_check_method_descriptor(text, p->spelling);
    TRY(check_common_faults(p, fault));
    bool is_legal = fault == DESCRIPTOR_OK;
    if (is_legal && !p->settings.trusted && name.chars[0] == '<') {
        bool takes_nothing = p->file->major_version >= 51 && text_equals(name, TEXT("<clinit>"));
        is_legal = takes_nothing ? text_equals(text, TEXT("()V")) : text.chars[text.length - 1] == 'V';
    }
    return is_legal || parser_fail_descriptor(p, "Method", name, text);
}

bool parser_check_method_name(Parser *p, uint16_t name) { return check_member_name(p, name, NAME_OF_METHOD); }

bool parser_check_class_name(Parser *p, uint16_t name) {
    Text text = pool_utf8(p->file, name);
    DescriptorFault fault = DESCRIPTOR_OK;
    if (text_starts_with(text, TEXT("[")))
        fault = names_check_field_descriptor(text, p->spelling);
    else if (!names_is_legal(text, NAME_OF_CLASS, p->spelling))
        fault = DESCRIPTOR_MALFORMED;
    TRY(check_common_faults(p, fault));
    PARSER_CHECK(p, fault == DESCRIPTOR_OK, "Illegal class name \"%.*s\"", TEXT_ARGS(text));
    return true;
}

bool parser_check_class_flags(Parser *p, uint16_t *flags) {
    uint16_t version = p->file->major_version;
    if (version >= 53 && *flags & ACC_MODULE)
        return parser_fail_as(p, PARSE_NOT_A_CLASS, "%.*s is not a class because access_flag ACC_MODULE is set",
                              TEXT_ARGS(p->class_name));
    *flags &= (uint16_t)~ACC_MODULE;
    bool is_interface = *flags & ACC_INTERFACE;
    if (is_interface && version < 50)
        *flags |= ACC_ABSTRACT;
    uint16_t forbidden = version < 49 ? 0 : is_interface ? ACC_SUPER | ACC_ENUM : ACC_ANNOTATION;
    bool is_legal = !(*flags & forbidden) && (*flags & ACC_ABSTRACT ? !(*flags & ACC_FINAL) : !is_interface);
    return is_legal || p->settings.trusted ||
           parser_fail_as(p, PARSE_FORMAT_ERROR, "Illegal class modifiers in class %.*s: 0x%X",
                          TEXT_ARGS(p->class_name), *flags);
}

PairSet pair_set_new(Arena *arena, uint32_t capacity) {
    uint32_t size = 2;
    while (size <= capacity + capacity / 2)
        size *= 2;
    return (PairSet){ARENA_ARRAY(arena, Pair, size), size - 1};
}

// The pair, or the empty place where it belongs.
static Pair *pair_set_place(const PairSet *set, Text first, Text second) {
    for (uint32_t at = text_hash(first) * 31 + text_hash(second);; at++) {
        Pair *pair = &set->pairs[at & set->mask];
        if (!pair->first.chars || (text_equals(pair->first, first) && text_equals(pair->second, second)))
            return pair;
    }
}

Pair *pair_set_find(const PairSet *set, Text first, Text second) {
    Pair *pair = pair_set_place(set, first, second);
    return pair->first.chars ? pair : NULL;
}

bool pair_set_add(PairSet *set, Text first, Text second) {
    Pair *pair = pair_set_place(set, first, second);
    TRY(!pair->first.chars);
    *pair = (Pair){first, second, false};
    return true;
}
