#include "classfile/attributes.h"

#include "classfile/cursor.h"

#define AS_INFO(name, since, places, repeats) {{#name, sizeof #name - 1}, since, places, repeats},
const AttributeInfo attribute_info[ATTRIBUTE_UNKNOWN + 1] = {ATTRIBUTES(AS_INFO){.repeats = true}};
#undef AS_INFO

AttributeKind attribute_kind(Text name) {
    AttributeKind kind = 0;
    while (kind < ATTRIBUTE_UNKNOWN && !text_equals(attribute_info[kind].name, name))
        kind++;
    return kind;
}

AttributeSearch attribute_search(const ClassFile *file, Attributes attributes, Text name) {
    const uint8_t *count = file->bytes + attributes.offset;
    return (AttributeSearch){.file = file, .name = name, .next = count + 2, .remaining = read_u16(count)};
}

bool attribute_search_next(AttributeSearch *search) {
    while (search->remaining > 0) {
        const uint8_t *header = search->next;
        search->body = (Bytes){header + 6, read_u32(header + 2)};
        search->next = search->body.data + search->body.length;
        search->remaining--;
        if (text_equals(pool_utf8(search->file, read_u16(header)), search->name))
            return search->file->major_version >= attribute_info[attribute_kind(search->name)].since;
    }
    return false;
}

Bytes class_file_attribute(const ClassFile *file, Attributes attributes, Text name) {
    AttributeSearch search = attribute_search(file, attributes, name);
    return attribute_search_next(&search) ? search.body : (Bytes){0};
}

CodeInfo class_file_code(const ClassFile *file, const MemberInfo *method) {
    const uint8_t *body = file->bytes + method->code;
    CodeInfo code = {.max_stack = read_u16(body),
                     .max_locals = read_u16(body + 2),
                     .length = read_u32(body + 4),
                     .bytecode = body + 8};
    code.handler_count = read_u16(code.bytecode + code.length);
    code.handlers = code.bytecode + code.length + 2;
    code.attributes.offset = (uint32_t)(code.handlers - file->bytes) + 8u * code.handler_count;
    return code;
}

// Entries come in any order. The first that starts exactly at `bci` wins, or else the last of the nearest before it.
int32_t class_file_line_number(const ClassFile *file, const MemberInfo *method, uint32_t bci) {
    TRY_OR(method->code, -1);
    int32_t line = -1;
    uint32_t nearest = 0;
    AttributeSearch tables = attribute_search(file, class_file_code(file, method).attributes, TEXT("LineNumberTable"));
    while (attribute_search_next(&tables)) {
        for (uint32_t at = 2; at + 4 <= tables.body.length; at += 4) {
            uint32_t start = read_u16(tables.body.data + at);
            if (start > bci || start < nearest)
                continue;
            nearest = start;
            line = read_u16(tables.body.data + at + 2);
            if (start == bci)
                return line;
        }
    }
    return line;
}

Text class_file_local_name(const ClassFile *file, const CodeInfo *code, uint32_t local, uint32_t bci) {
    AttributeSearch tables = attribute_search(file, code->attributes, TEXT("LocalVariableTable"));
    while (attribute_search_next(&tables)) {
        for (uint32_t at = 2; at + 10 <= tables.body.length; at += 10) {
            const uint8_t *entry = tables.body.data + at;
            uint32_t start = read_u16(entry);
            if (read_u16(entry + 8) == local && start <= bci && bci <= start + read_u16(entry + 2))
                return pool_utf8(file, read_u16(entry + 4));
        }
    }
    return NO_TEXT;
}

enum { MAX_ANNOTATION_NESTING = 64 };

// Skips a count and that many element values (JVMS 4.7.16.1), with or without a name before each.
static bool skip_values(Cursor *cursor, bool named, uint32_t depth) {
    TRY(depth < MAX_ANNOTATION_NESTING);
    for (uint32_t count = cursor_u16(cursor); count > 0; count--) {
        cursor_take(cursor, named ? 2 : 0);
        uint8_t tag = cursor_u8(cursor);
        cursor_take(cursor, tag == '[' ? 0 : tag == 'e' ? 4 : 2);
        TRY(!cursor->overran);
        if (tag == '[' || tag == '@')
            TRY(skip_values(cursor, tag == '@', depth + 1));
    }
    return !cursor->overran;
}

static uint16_t annotation_bit(Text type) {
#define VM_ANNOTATION(name) TEXT("Ljdk/internal/vm/annotation/" name ";")
    const struct {
        Text type;
        uint16_t bit;
    } known[] = {
        {VM_ANNOTATION("ForceInline"), ANNOTATION_FORCE_INLINE},
        {VM_ANNOTATION("IntrinsicCandidate"), ANNOTATION_INTRINSIC_CANDIDATE},
        {VM_ANNOTATION("Stable"), ANNOTATION_STABLE},
        {VM_ANNOTATION("Hidden"), ANNOTATION_HIDDEN},
        {VM_ANNOTATION("DontInline"), ANNOTATION_DONT_INLINE},
        {VM_ANNOTATION("ChangesCurrentThread"), ANNOTATION_CHANGES_CURRENT_THREAD | ANNOTATION_DONT_INLINE},
        {VM_ANNOTATION("Contended"), ANNOTATION_CONTENDED},
        {VM_ANNOTATION("ReservedStackAccess"), ANNOTATION_RESERVED_STACK},
        {TEXT("Ljdk/internal/reflect/CallerSensitive;"), ANNOTATION_CALLER_SENSITIVE},
        {TEXT("Ljava/lang/invoke/LambdaForm$Compiled;"), ANNOTATION_LAMBDA_FORM},
    };
#undef VM_ANNOTATION
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_equals(known[i].type, type))
            return known[i].bit;
    return 0;
}

uint16_t attribute_vm_annotations(const ClassFile *file, Bytes body) {
    Cursor cursor = cursor_over(body);
    uint16_t bits = 0;
    for (uint32_t count = cursor_u16(&cursor); count > 0; count--) {
        uint16_t type = cursor_u16(&cursor);
        if (pool_tag(file, type) != POOL_UTF8 || !skip_values(&cursor, true, 0))
            break;
        bits |= annotation_bit(pool_utf8(file, type));
    }
    return bits;
}
