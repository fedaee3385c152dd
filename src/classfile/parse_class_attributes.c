// The attributes of the class itself (JVMS 4.7).
#include "classfile/parser.h"

enum { INNER_CLASS_FLAGS = CLASS_FLAGS | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC };

static bool parse_inner_class(Parser *p, PairSet *seen, bool *has_duplicate) {
    const uint8_t *entry = cursor_take(&p->cursor, 8);
    TRY(parser_is_intact(p));
    uint16_t inner = read_u16(entry), outer = read_u16(entry + 2), name = read_u16(entry + 4);
    uint16_t flags = read_u16(entry + 6) & INNER_CLASS_FLAGS;
    PARSER_CHECK(p, parser_is(p, inner, POOL_CLASS), "inner_class_info_index %u has bad constant type", inner);
    PARSER_CHECK(p, !outer || parser_is(p, outer, POOL_CLASS), "outer_class_info_index %u has bad constant type",
                 outer);
    PARSER_CHECK(p, !outer || pool_text(p->file, outer).chars[0] != '[', "Outer class is an array class");
    PARSER_CHECK(p, !name || parser_is(p, name, POOL_UTF8), "inner_name_index %u has bad constant type", name);
    PARSER_CHECK(p, inner != outer, "Class is both outer and inner class");
    TRY(parser_check_class_flags(p, &flags));
    Text kept_flags = {arena_copy(&p->scratch, &flags, sizeof flags), sizeof flags};
    *has_duplicate |= !pair_set_add(seen, (Text){(const char *)entry, 6}, kept_flags);
    return true;
}

static bool check_inner_classes(Parser *p, uint32_t count, uint32_t length) {
    PairSet seen = pair_set_new(&p->scratch, count);
    bool has_duplicate = false;
    for (uint32_t i = 0; i < count; i++)
        TRY(parse_inner_class(p, &seen, &has_duplicate));
    if (p->file->major_version < 49)
        return true;
    PARSER_CHECK(p, !has_duplicate, "Duplicate entry in InnerClasses attribute");
    PARSER_CHECK(p, length == 2 + 8 * count, "Wrong InnerClasses attribute length");
    return true;
}

static bool parse_inner_classes(Parser *p, uint32_t length) {
    const uint8_t *table = p->cursor.at;
    uint32_t count = cursor_u16(&p->cursor);
    TRY(parser_has_ahead(p, MAX(length, 2) - 2) && parser_has_ahead(p, (size_t)8 * count));
    TRY(p->settings.trusted || check_inner_classes(p, count, length));
    Text own_name = pool_text(p->file, p->file->this_class);
    for (uint32_t i = 0; i < count && !p->file->own_entry.inner; i++) {
        InnerClass entry = inner_class_at(table, i);
        if (pool_tag(p->file, entry.inner) == POOL_CLASS && text_equals(pool_text(p->file, entry.inner), own_name))
            p->file->own_entry = entry;
    }
    return true;
}

static bool parse_enclosing_method(Parser *p, uint32_t length) {
    PARSER_CHECK(p, length == 4, "Wrong EnclosingMethod attribute length %u", length);
    uint16_t owner = cursor_u16(&p->cursor), method = cursor_u16(&p->cursor);
    PARSER_CHECK(p, owner != 0, "Invalid class index in EnclosingMethod attribute");
    PARSER_CHECK(p, parser_is(p, owner, POOL_CLASS),
                 "Invalid or out-of-bounds class index in EnclosingMethod attribute");
    PARSER_CHECK(p, !method || parser_is(p, method, POOL_NAME_AND_TYPE),
                 "Invalid or out-of-bounds method index in EnclosingMethod attribute");
    return true;
}

static bool is_loadable(PoolTag tag) {
    return (tag >= POOL_INTEGER && tag <= POOL_STRING) || (tag >= POOL_METHOD_HANDLE && tag <= POOL_DYNAMIC);
}

static bool parse_bootstrap_method(Parser *p, uint32_t end) {
    uint16_t handle = cursor_u16(&p->cursor), count = cursor_u16(&p->cursor);
    PARSER_CHECK(p, parser_is(p, handle, POOL_METHOD_HANDLE), "bootstrap_method_index %u has bad constant type",
                 handle);
    PARSER_CHECK(p, parser_offset(p) + 2u * count <= end,
                 "Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value");
    for (uint32_t i = 0; i < count; i++) {
        uint16_t argument = cursor_u16(&p->cursor);
        PARSER_CHECK(p, is_loadable(pool_tag(p->file, argument)), "argument_index %u has bad constant type", argument);
    }
    return true;
}

static bool parse_bootstrap_methods(Parser *p, uint32_t length) {
    PARSER_CHECK(p, length >= 2, "Invalid BootstrapMethods attribute length %u", length);
    const uint8_t *body = cursor_take(&p->cursor, length);
    TRY(parser_is_intact(p));
    uint32_t end = parser_offset(p);
    p->cursor.at = body;
    uint16_t count = cursor_u16(&p->cursor);
    PARSER_CHECK(p, count >= p->bootstraps_needed, "Short length on BootstrapMethods");
    uint32_t *offsets = ARENA_ARRAY(p->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        offsets[i] = parser_offset(p);
        TRY(parse_bootstrap_method(p, end));
    }
    PARSER_CHECK(p, parser_offset(p) == end, "Bad length on BootstrapMethods");
    p->file->bootstraps = offsets;
    p->file->bootstrap_count = count;
    return true;
}

static bool parse_record(Parser *p, uint32_t length) {
    uint32_t start = parser_offset(p);
    for (uint32_t count = cursor_u16(&p->cursor); count > 0; count--) {
        uint16_t name = cursor_u16(&p->cursor), descriptor = cursor_u16(&p->cursor);
        PARSER_CHECK(p, parser_is(p, name, POOL_UTF8), "Invalid constant pool index %u for name in Record attribute",
                     name);
        PARSER_CHECK(p, parser_is(p, descriptor, POOL_UTF8),
                     "Invalid constant pool index %u for descriptor in Record attribute", descriptor);
        TRY(parser_check_field(p, name, descriptor));
        TRY(parse_attributes(p, &(AttributeOwner){IN_COMPONENT, NULL, &(MemberInfo){0}}));
    }
    PARSER_CHECK(p, parser_offset(p) - start == length, "Record attribute has wrong length");
    return true;
}

static bool parse_related_classes(Parser *p, const char *what, Attribute attribute) {
    uint32_t count = 0;
    TRY(parser_has_ahead(p, attribute.length) && parse_class_list(p, what, &count));
    PARSER_CHECK(p, attribute.length == 2 + 2 * count, "Wrong %s attribute length",
                 attribute_info[attribute.kind].name.chars);
    return true;
}

static bool parse_class_attribute(Parser *p, UNUSED AttributeOwner *owner, Attribute attribute) {
    uint16_t index = 0;
    switch (attribute.kind) {
    case ATTRIBUTE_SourceFile:
        PARSER_CHECK(p, attribute.length == 2, "Wrong SourceFile attribute length");
        index = cursor_u16(&p->cursor);
        PARSER_CHECK(p, parser_is(p, index, POOL_UTF8), "Invalid SourceFile attribute at constant pool index %u",
                     index);
        return true;
    case ATTRIBUTE_NestHost:
        PARSER_CHECK(p, !(attribute.seen >> ATTRIBUTE_NestMembers & 1),
                     "Conflicting NestMembers and NestHost attributes");
        PARSER_CHECK(p, attribute.length == 2, "Wrong NestHost attribute length");
        index = cursor_u16(&p->cursor);
        PARSER_CHECK(p, parser_is(p, index, POOL_CLASS), "Nest-host class_info_index %u has bad constant type", index);
        return true;
    case ATTRIBUTE_NestMembers:
        PARSER_CHECK(p, !(attribute.seen >> ATTRIBUTE_NestHost & 1), "Conflicting NestHost and NestMembers attributes");
        return parse_related_classes(p, "Nest member", attribute);
    case ATTRIBUTE_PermittedSubclasses:
        if (p->file->flags & ACC_FINAL)
            return parser_fail_as(p, PARSE_FORMAT_ERROR, "PermittedSubclasses attribute in final class file %.*s",
                                  TEXT_ARGS(p->class_name));
        return parse_related_classes(p, "Permitted subclass", attribute);
    case ATTRIBUTE_InnerClasses: return parse_inner_classes(p, attribute.length);
    case ATTRIBUTE_EnclosingMethod: return parse_enclosing_method(p, attribute.length);
    case ATTRIBUTE_BootstrapMethods: return parse_bootstrap_methods(p, attribute.length);
    case ATTRIBUTE_Record: return parse_record(p, attribute.length);
    default: return true;
    }
}

bool parse_class_attributes(Parser *p) {
    MemberInfo found = {0};
    TRY(parse_attributes(p, &(AttributeOwner){IN_CLASS, parse_class_attribute, &found}));
    p->file->attributes = found.attributes;
    p->file->annotations = found.annotations;
    p->file->flags |= found.flags;
    PARSER_CHECK(p, p->file->bootstrap_count >= p->bootstraps_needed, "Missing BootstrapMethods attribute");
    return true;
}
