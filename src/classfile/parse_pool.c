// The constant pool (JVMS 4.4): one pass to index it, one for the links between entries, and one for names.
#include "classfile/parser.h"

enum { REF_PUT_STATIC = 4, REF_VIRTUAL, REF_STATIC, REF_SPECIAL, REF_NEW, REF_INTERFACE };

static const struct {
    uint8_t size, since;
} entry_formats[POOL_PACKAGE + 1] = {
    [POOL_INTEGER] = {4},
    [POOL_FLOAT] = {4},
    [POOL_LONG] = {8},
    [POOL_DOUBLE] = {8},
    [POOL_CLASS] = {2},
    [POOL_STRING] = {2},
    [POOL_FIELD] = {4},
    [POOL_METHOD] = {4},
    [POOL_INTERFACE_METHOD] = {4},
    [POOL_NAME_AND_TYPE] = {4},
    [POOL_METHOD_HANDLE] = {3, 51},
    [POOL_METHOD_TYPE] = {2, 51},
    [POOL_DYNAMIC] = {4, 55},
    [POOL_INVOKE_DYNAMIC] = {4, 51},
    [POOL_MODULE] = {2, 53},
    [POOL_PACKAGE] = {2, 53},
};

static bool check_late_tag(Parser *p, uint8_t tag) {
    bool is_supported = p->file->major_version >= entry_formats[tag].since;
    if (tag >= POOL_MODULE) {
        PARSER_CHECK(p, is_supported, "Unknown constant tag %u", tag);
        p->module_tag = p->module_tag ? p->module_tag : tag;
    }
    PARSER_CHECK(p, is_supported, "Class file version does not support constant tag %u", tag);
    if (tag == POOL_DYNAMIC || tag == POOL_INVOKE_DYNAMIC) {
        Cursor ahead = p->cursor;
        uint32_t needed = cursor_u16(&ahead) + 1u;
        p->bootstraps_needed = MAX(p->bootstraps_needed, needed);
    }
    return true;
}

static bool index_entries(Parser *p, uint32_t *offsets) {
    const uint32_t count = p->file->pool_count;
    for (uint32_t index = 1; index < count; index++) {
        offsets[index] = parser_offset(p);
        uint8_t tag = cursor_u8(&p->cursor);
        if (tag == POOL_UTF8) {
            uint16_t length = cursor_u16(&p->cursor);
            Text text = {(const char *)cursor_take(&p->cursor, length), length};
            PARSER_CHECK(p, p->settings.trusted || (text.chars && names_is_utf8(text, p->file->major_version <= 47)),
                         "Illegal UTF8 string in constant pool");
            continue;
        }
        PARSER_CHECK(p, tag < COUNT_OF(entry_formats) && entry_formats[tag].size, "Unknown constant tag %u", tag);
        if (entry_formats[tag].since)
            TRY(check_late_tag(p, tag));
        if (entry_formats[tag].size == 8) {
            PARSER_CHECK(p, index + 1 < count, "Invalid constant pool entry %u", index);
            index++;
        }
        cursor_take(&p->cursor, entry_formats[tag].size);
    }
    return parser_is_intact(p);
}

static bool check_link(Parser *p, const uint8_t *link, PoolTag tag) {
    PARSER_CHECK(p, parser_is(p, read_u16(link), tag), "Invalid constant pool index %u", read_u16(link));
    return true;
}

static bool check_method_handle_link(Parser *p, uint32_t index) {
    const uint8_t *data = pool_data(p->file, index);
    uint16_t kind = data[0], target = read_u16(data + 1);
    PARSER_CHECK(p, target > 0 && target < p->file->pool_count, "Invalid constant pool index %u", target);
    PARSER_CHECK(p, kind > 0 && kind <= REF_INTERFACE, "Bad method handle kind at constant pool index %u", index);
    PoolTag wanted = kind <= REF_PUT_STATIC ? POOL_FIELD : kind == REF_INTERFACE ? POOL_INTERFACE_METHOD : POOL_METHOD;
    bool takes_either = (kind == REF_STATIC || kind == REF_SPECIAL) && p->file->major_version >= 52;
    if (parser_is(p, target, wanted) || (takes_either && parser_is(p, target, POOL_INTERFACE_METHOD)))
        return true;
    const char *noun = wanted == POOL_FIELD ? "a field" : wanted == POOL_METHOD ? "a method" : "an interface method";
    return parser_fail_as(p, PARSE_FORMAT_ERROR, "Invalid constant pool index %u in class file %.*s (not %s)", target,
                          TEXT_ARGS(p->class_name), noun);
}

static bool check_links(Parser *p, uint32_t index) {
    const uint8_t *data = pool_data(p->file, index);
    switch (pool_tag(p->file, index)) {
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE: return check_link(p, data, POOL_UTF8);
    case POOL_FIELD:
    case POOL_METHOD:
    case POOL_INTERFACE_METHOD: return check_link(p, data, POOL_CLASS) && check_link(p, data + 2, POOL_NAME_AND_TYPE);
    case POOL_NAME_AND_TYPE: return check_link(p, data, POOL_UTF8) && check_link(p, data + 2, POOL_UTF8);
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC: return check_link(p, data + 2, POOL_NAME_AND_TYPE);
    case POOL_METHOD_HANDLE: return check_method_handle_link(p, index);
    default: return true;
    }
}

static bool check_name_and_type(Parser *p, uint16_t name, uint16_t descriptor) {
    Text text = pool_utf8(p->file, descriptor);
    if (text.length == 0 || pool_utf8(p->file, name).length == 0)
        return parser_fail_as(p, PARSE_FORMAT_ERROR, "Illegal zero length constant pool entry at %d in class %.*s",
                              text.length == 0 ? descriptor : name, TEXT_ARGS(p->class_name));
    if (text.chars[0] != '(')
        return parser_check_field(p, name, descriptor);
    return parser_check_method_name(p, name) && parser_check_method_type(p, pool_utf8(p->file, name), descriptor);
}

static uint16_t member_name_index(const ClassFile *file, uint32_t index) {
    return read_u16(pool_data(file, read_u16(pool_data(file, index) + 2)));
}

// The NameAndType entry is checked in its own turn, so all that is left is that it suits this use.
static bool check_member(Parser *p, uint32_t index, PoolTag tag) {
    PoolMember member = pool_member(p->file, index);
    bool wants_method = tag != POOL_FIELD && tag != POOL_DYNAMIC;
    if (text_starts_with(member.descriptor, TEXT("(")) != wants_method) {
        const char *what = wants_method ? "Method" : tag == POOL_FIELD ? "Field" : "CONSTANT_Dynamic";
        return parser_fail_descriptor(p, what, member.name, member.descriptor);
    }
    PARSER_CHECK(
        p, tag != POOL_METHOD || !text_starts_with(member.name, TEXT("<")) || text_equals(member.name, TEXT("<init>")),
        "Bad method name at constant pool index %u", member_name_index(p->file, index));
    return true;
}

static bool check_method_handle_name(Parser *p, uint8_t kind, uint16_t target) {
    if (kind < REF_VIRTUAL || kind > REF_NEW)
        return true;
    uint16_t name = member_name_index(p->file, target);
    PARSER_CHECK(p, text_equals(pool_utf8(p->file, name), TEXT("<init>")) == (kind == REF_NEW),
                 "Bad %s name at constant pool index %u", kind == REF_NEW ? "constructor" : "method", name);
    return true;
}

static bool check_names(Parser *p, uint32_t index) {
    const uint8_t *data = pool_data(p->file, index);
    PoolTag tag = pool_tag(p->file, index);
    switch (tag) {
    case POOL_CLASS: return parser_check_class_name(p, read_u16(data));
    case POOL_NAME_AND_TYPE: return check_name_and_type(p, read_u16(data), read_u16(data + 2));
    case POOL_FIELD:
    case POOL_METHOD:
    case POOL_INTERFACE_METHOD:
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC: return check_member(p, index, tag);
    case POOL_METHOD_HANDLE: return check_method_handle_name(p, data[0], read_u16(data + 1));
    case POOL_METHOD_TYPE: return parser_check_method_type(p, TEXT("type"), read_u16(data));
    default: return true;
    }
}

bool parse_pool(Parser *p) {
    ClassFile *file = p->file;
    file->pool_count = cursor_u16(&p->cursor);
    PARSER_CHECK(p, file->pool_count > 0, "Illegal constant pool size %u", file->pool_count);
    uint32_t *offsets = ARENA_ARRAY(p->arena, uint32_t, file->pool_count);
    file->pool = offsets;
    p->facts = ARENA_ARRAY(&p->scratch, Utf8Facts, file->pool_count);
    TRY(index_entries(p, offsets));
    if (p->settings.trusted || p->module_tag)
        return true;
    for (uint32_t index = 1; index < file->pool_count; index++)
        TRY(check_links(p, index));
    for (uint32_t index = 1; index < file->pool_count; index++)
        TRY(check_names(p, index));
    return true;
}
