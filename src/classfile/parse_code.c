// The Code attribute and its tables (JVMS 4.7.3, 4.7.12 to 4.7.14). The instructions are the verifier's business.
#include "classfile/descriptor.h"
#include "classfile/parser.h"

enum { MAX_CODE_LENGTH = 65535, VARIABLE_BYTES = 10 };

typedef struct {
    AttributeOwner base;
    uint32_t length, max_locals;
    uint32_t variable_count;
    bool has_variable_table, has_type_table;
} CodeOwner;

static bool parse_handlers(Parser *p, uint32_t code_length) {
    CodeInfo code = {.handler_count = cursor_u16(&p->cursor)};
    code.handlers = cursor_take(&p->cursor, (size_t)8 * code.handler_count);
    TRY(parser_is_intact(p));
    for (uint32_t i = 0; i < code.handler_count; i++) {
        Handler handler = code_handler(&code, i);
        PARSER_CHECK(p, handler.start < handler.end && handler.end <= code_length, "Illegal exception table range");
        PARSER_CHECK(p, handler.handler < code_length, "Illegal exception table handler");
        PARSER_CHECK(p, handler.catch_type == 0 || parser_is(p, handler.catch_type, POOL_CLASS),
                     "Catch type in exception table has bad constant type");
    }
    return true;
}

static bool parse_line_numbers(Parser *p, const CodeOwner *code, uint32_t length) {
    uint32_t count = cursor_u16(&p->cursor);
    PARSER_CHECK(p, length == 2 + 4 * count, "LineNumberTable attribute has wrong length");
    const uint8_t *entries = cursor_take(&p->cursor, (size_t)4 * count);
    TRY(parser_is_intact(p));
    for (size_t i = 0; i < count; i++)
        PARSER_CHECK(p, read_u16(entries + 4 * i) < code->length, "Invalid pc in LineNumberTable");
    return true;
}

static bool check_variable(Parser *p, const CodeOwner *code, AttributeKind kind, const uint8_t *entry) {
    const char *table = attribute_info[kind].name.chars;
    uint32_t start = read_u16(entry), length = read_u16(entry + 2), local = read_u16(entry + 8), slots = 1;
    uint16_t name = read_u16(entry + 4), descriptor = read_u16(entry + 6);
    PARSER_CHECK(p, start < code->length, "Invalid start_pc %u in %s", start, table);
    PARSER_CHECK(p, start + length <= code->length, "Invalid length %u in %s", length, table);
    PARSER_CHECK(p, parser_is(p, name, POOL_UTF8), "Name index %u in %s has bad constant type", name, table);
    PARSER_CHECK(p, parser_is(p, descriptor, POOL_UTF8), "Signature index %u in %s has bad constant type", descriptor,
                 table);
    if (kind == ATTRIBUTE_LocalVariableTable) {
        TRY(parser_check_field(p, name, descriptor));
        slots = type_slots(type_of_letter(pool_utf8(p->file, descriptor).chars[0]));
    } else {
        TRY(parser_check_field_name(p, name));
    }
    PARSER_CHECK(p, local + slots <= code->max_locals, "Invalid index %u in %s", local, table);
    return true;
}

static bool parse_variables(Parser *p, CodeOwner *code, Attribute attribute) {
    uint32_t count = cursor_u16(&p->cursor);
    PARSER_CHECK(p, attribute.length == 2 + VARIABLE_BYTES * count, "%s has wrong length",
                 attribute_info[attribute.kind].name.chars);
    const uint8_t *entries = cursor_take(&p->cursor, (size_t)VARIABLE_BYTES * count);
    TRY(parser_is_intact(p));
    for (size_t i = 0; i < count; i++)
        TRY(check_variable(p, code, attribute.kind, entries + VARIABLE_BYTES * i));
    if (attribute.kind == ATTRIBUTE_LocalVariableTable) {
        code->variable_count += count;
        code->has_variable_table = true;
    } else {
        code->has_type_table = true;
    }
    return true;
}

static bool parse_code_attribute(Parser *p, AttributeOwner *owner, Attribute attribute) {
    CodeOwner *code = (CodeOwner *)owner;
    if (attribute.kind == ATTRIBUTE_LineNumberTable)
        return parse_line_numbers(p, code, attribute.length);
    return attribute.kind == ATTRIBUTE_StackMapTable || parse_variables(p, code, attribute);
}

// A variable is known by its range, name and slot. It is declared once, and has one generic type at most.
static bool match_variable(Parser *p, PairSet *variables, AttributeKind kind, const uint8_t *entry) {
    Text range_and_name = {(const char *)entry, 6}, slot = {(const char *)entry + 8, 2};
    Text name = pool_utf8(p->file, read_u16(entry + 4));
    if (kind == ATTRIBUTE_LocalVariableTypeTable) {
        Pair *variable = pair_set_find(variables, range_and_name, slot);
        if (!variable)
            return parser_fail_as(p, PARSE_FORMAT_ERROR,
                                  "LVTT entry for '%.*s' in class file %.*s does not match any LVT entry",
                                  TEXT_ARGS(name), TEXT_ARGS(p->class_name));
        if (!variable->is_marked)
            return variable->is_marked = true;
    } else if (pair_set_add(variables, range_and_name, slot)) {
        return true;
    }
    return parser_fail(p, "Duplicated %s attribute entry for '%.*s'", attribute_info[kind].name.chars, TEXT_ARGS(name));
}

static bool match_variables(Parser *p, const CodeOwner *code, PairSet *variables, AttributeKind kind) {
    AttributeSearch tables = attribute_search(p->file, code->base.member->attributes, attribute_info[kind].name);
    while (attribute_search_next(&tables))
        for (uint32_t at = 2; at < tables.body.length; at += VARIABLE_BYTES)
            TRY(match_variable(p, variables, kind, tables.body.data + at));
    return true;
}

bool parse_code(Parser *p, const MemberInfo *method, uint32_t length) {
    uint32_t start = parser_offset(p);
    CodeOwner code = {.base = {IN_CODE, parse_code_attribute, &(MemberInfo){0}}};
    cursor_take(&p->cursor, 2); // max_stack
    code.max_locals = cursor_u16(&p->cursor);
    code.length = cursor_u32(&p->cursor);
    PARSER_CHECK(p, class_file_argument_slots(p->file, method) <= code.max_locals, "Arguments can't fit into locals");
    PARSER_CHECK(p, code.length > 0 && code.length <= MAX_CODE_LENGTH, "Invalid method Code length %u", code.length);
    cursor_take(&p->cursor, code.length);
    TRY(parse_handlers(p, code.length) && parse_attributes(p, &code.base));
    PARSER_CHECK(p, parser_offset(p) - start == length, "Code segment has wrong length");
    if (p->file->major_version < 49 || !code.has_variable_table || (code.variable_count < 2 && !code.has_type_table))
        return true;
    PairSet variables = pair_set_new(&p->scratch, code.variable_count);
    return match_variables(p, &code, &variables, ATTRIBUTE_LocalVariableTable) &&
           (!code.has_type_table || match_variables(p, &code, &variables, ATTRIBUTE_LocalVariableTypeTable));
}
