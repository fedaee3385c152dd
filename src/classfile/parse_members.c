// Fields and methods (JVMS 4.5, 4.6).
#include "classfile/descriptor.h"
#include "classfile/parser.h"

enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    MEMBER_FLAGS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC,
    FIELD_FLAGS = MEMBER_FLAGS | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM,
    METHOD_FLAGS = MEMBER_FLAGS | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT,
    MAX_ARGUMENT_SLOTS = 255,
    MIN_MEMBER_BYTES = 8,
};

static bool flags_fit(uint32_t flags, uint32_t required, uint32_t forbidden) {
    return (flags & (required | forbidden)) == required;
}

static bool has_one_visibility_at_most(uint32_t flags) {
    return (flags & VISIBILITY & ((flags & VISIBILITY) - 1)) == 0;
}

static bool field_flags_are_legal(const ClassFile *file, uint32_t flags) {
    if (file->flags & ACC_INTERFACE)
        return flags_fit(flags, ACC_PUBLIC | ACC_STATIC | ACC_FINAL,
                         ACC_PRIVATE | ACC_PROTECTED | ACC_VOLATILE | ACC_TRANSIENT |
                             (file->major_version >= 49 ? ACC_ENUM : 0));
    return has_one_visibility_at_most(flags) && !flags_fit(flags, ACC_FINAL | ACC_VOLATILE, 0);
}

static bool method_flags_are_legal(const ClassFile *file, uint32_t flags, bool is_constructor) {
    uint32_t version = file->major_version;
    uint32_t never_abstract = ACC_FINAL | ACC_NATIVE | ACC_STATIC;
    if (version >= 49)
        never_abstract |= ACC_SYNCHRONIZED | (version < 61 ? ACC_STRICT : 0);
    if (file->flags & ACC_INTERFACE) {
        if (version < 52)
            return flags_fit(flags, ACC_PUBLIC | ACC_ABSTRACT,
                             never_abstract | (version >= 49 ? ACC_PRIVATE | ACC_PROTECTED : 0));
        TRY(flags_fit(flags, flags & ACC_PUBLIC ? ACC_PUBLIC : ACC_PRIVATE,
                      ACC_PROTECTED | ACC_FINAL | ACC_NATIVE | ACC_SYNCHRONIZED));
    }
    TRY(has_one_visibility_at_most(flags));
    if (is_constructor)
        return flags_fit(flags, 0,
                         ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT |
                             (version >= 49 ? ACC_BRIDGE : 0));
    return !(flags & ACC_ABSTRACT) || flags_fit(flags, 0, never_abstract | ACC_PRIVATE);
}

static bool check_constant_value(Parser *p, Text descriptor, uint16_t index) {
    PARSER_CHECK(p, index > 0 && index < p->file->pool_count, "Bad initial value index %u in ConstantValue attribute",
                 index);
    PoolTag wanted = POOL_INTEGER;
    switch (descriptor.chars[0]) {
    case '[': return parser_fail(p, "Unable to set initial value %u", index);
    case 'L':
        PARSER_CHECK(p, parser_is(p, index, POOL_STRING) && text_equals(descriptor, TEXT("Ljava/lang/String;")),
                     "Bad string initial value");
        return true;
    case 'J': wanted = POOL_LONG; break;
    case 'F': wanted = POOL_FLOAT; break;
    case 'D': wanted = POOL_DOUBLE; break;
    default: break;
    }
    PARSER_CHECK(p, parser_is(p, index, wanted), "Inconsistent constant value type");
    return true;
}

static bool parse_field_attribute(Parser *p, AttributeOwner *owner, Attribute attribute) {
    MemberInfo *field = owner->member;
    if (attribute.kind != ATTRIBUTE_ConstantValue || !(field->flags & ACC_STATIC))
        return true;
    PARSER_CHECK(p, !field->constant_value, "Duplicate ConstantValue attribute");
    PARSER_CHECK(p, attribute.length == 2, "Invalid ConstantValue field attribute length %u", attribute.length);
    field->constant_value = cursor_u16(&p->cursor);
    return check_constant_value(p, pool_utf8(p->file, field->descriptor), (uint16_t)field->constant_value);
}

static bool parse_field(Parser *p, MemberInfo *field) {
    field->flags &= FIELD_FLAGS;
    if (!p->settings.trusted && !field_flags_are_legal(p->file, field->flags))
        return parser_fail_as(p, PARSE_FORMAT_ERROR, "Illegal field modifiers in class %.*s: 0x%X",
                              TEXT_ARGS(p->class_name), field->flags);
    PARSER_CHECK(p, parser_is(p, field->name, POOL_UTF8), "Invalid constant pool index %u for field name", field->name);
    PARSER_CHECK(p, parser_is(p, field->descriptor, POOL_UTF8), "Invalid constant pool index %u for field signature",
                 field->descriptor);
    TRY(parser_check_field(p, field->name, field->descriptor));
    return parse_attributes(p, &(AttributeOwner){IN_FIELD, parse_field_attribute, field});
}

static bool parse_method_attribute(Parser *p, AttributeOwner *owner, Attribute attribute) {
    uint32_t count = 0;
    switch (attribute.kind) {
    case ATTRIBUTE_Code:
        PARSER_CHECK(p, !(owner->member->flags & (ACC_NATIVE | ACC_ABSTRACT)),
                     "Code attribute in native or abstract methods");
        owner->member->code = parser_offset(p);
        return p->settings.trusted || parse_code(p, owner->member, attribute.length);
    case ATTRIBUTE_Exceptions:
        TRY(parse_class_list(p, NULL, &count));
        PARSER_CHECK(p, attribute.length == 2 + 2 * count, "Exceptions attribute has wrong length");
        return true;
    case ATTRIBUTE_MethodParameters:
        return attribute.length == 1 + 4u * cursor_u8(&p->cursor) ||
               parser_fail_as(p, PARSE_FORMAT_ERROR,
                              "Invalid MethodParameters method attribute length %u in class file", attribute.length);
    default: return true;
    }
}

static bool check_method_flags(Parser *p, MemberInfo *method, Text name) {
    const ClassFile *file = p->file;
    if (text_equals(name, TEXT("<clinit>"))) {
        PARSER_CHECK(p, file->major_version < 51 || method->flags & ACC_STATIC, "Method <clinit> is not static");
        bool may_be_strict = file->major_version >= 51 && file->major_version < 61;
        method->flags = ACC_STATIC | (may_be_strict ? method->flags & ACC_STRICT : 0);
        return true;
    }
    bool is_constructor = text_equals(name, TEXT("<init>"));
    if (!p->settings.trusted && !method_flags_are_legal(file, method->flags, is_constructor))
        return parser_fail_as(p, PARSE_FORMAT_ERROR, "Method %.*s in class %.*s has illegal modifiers: 0x%X",
                              TEXT_ARGS(name), TEXT_ARGS(p->class_name), method->flags);
    if (is_constructor && file->flags & ACC_INTERFACE)
        return parser_fail_as(p, PARSE_FORMAT_ERROR, "Interface cannot have a method named <init>, class file %.*s",
                              TEXT_ARGS(p->class_name));
    method->flags &= METHOD_FLAGS;
    return true;
}

static bool parse_method(Parser *p, MemberInfo *method) {
    PARSER_CHECK(p, parser_is(p, method->name, POOL_UTF8), "Illegal constant pool index %u for method name",
                 method->name);
    Text name = pool_utf8(p->file, method->name);
    TRY(parser_check_method_name(p, method->name));
    PARSER_CHECK(p, parser_is(p, method->descriptor, POOL_UTF8), "Illegal constant pool index %u for method signature",
                 method->descriptor);
    TRY(check_method_flags(p, method, name) && parser_check_method_type(p, name, method->descriptor));
    // A parameter takes at most two slots for each character.
    bool may_be_too_many =
        !p->settings.trusted && pool_utf8(p->file, method->descriptor).length > MAX_ARGUMENT_SLOTS / 2;
    PARSER_CHECK(p, !may_be_too_many || class_file_argument_slots(p->file, method) <= MAX_ARGUMENT_SLOTS,
                 "Too many arguments in method signature");
    TRY(parse_attributes(p, &(AttributeOwner){IN_METHOD, parse_method_attribute, method}));
    PARSER_CHECK(p, method->code || method->flags & (ACC_NATIVE | ACC_ABSTRACT),
                 "Absent Code attribute in method that is not native or abstract");
    return true;
}

uint32_t class_file_argument_slots(const ClassFile *file, const MemberInfo *method) {
    return descriptor_parameter_slots(pool_utf8(file, method->descriptor)) + !(method->flags & ACC_STATIC);
}

static bool check_distinct(Parser *p, const char *noun, const MemberInfo *members, uint32_t count) {
    if (p->settings.trusted || count < 2)
        return true;
    PairSet declared = pair_set_new(&p->scratch, count);
    for (uint32_t i = 0; i < count; i++) {
        Text name = pool_utf8(p->file, members[i].name), descriptor = pool_utf8(p->file, members[i].descriptor);
        PARSER_CHECK(p, pair_set_add(&declared, name, descriptor), "Duplicate %s name \"%.*s\" with signature \"%.*s\"",
                     noun, TEXT_ARGS(name), TEXT_ARGS(descriptor));
    }
    return true;
}

static bool parse_members(Parser *p, const char *noun, bool (*parse)(Parser *, MemberInfo *), const MemberInfo **result,
                          uint16_t *count) {
    *count = cursor_u16(&p->cursor);
    // A false count takes no more memory than the rest of the file could fill.
    size_t room = MIN(*count, (size_t)(p->cursor.end - p->cursor.at) / MIN_MEMBER_BYTES);
    MemberInfo *members = room ? ARENA_ARRAY(p->arena, MemberInfo, room) : NULL;
    for (uint32_t i = 0; i < *count; i++) {
        MemberInfo member = {.flags = cursor_u16(&p->cursor)};
        member.name = cursor_u16(&p->cursor);
        member.descriptor = cursor_u16(&p->cursor);
        TRY(parse(p, &member));
        REQUIRE(i < room);
        members[i] = member;
    }
    *result = members;
    return parser_is_intact(p) && check_distinct(p, noun, members, *count);
}

bool parse_fields(Parser *p) { return parse_members(p, "field", parse_field, &p->file->fields, &p->file->field_count); }

bool parse_methods(Parser *p) {
    return parse_members(p, "method", parse_method, &p->file->methods, &p->file->method_count);
}
