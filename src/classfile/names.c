#include "classfile/names.h"

// The length of the longest prefix of whole words that holds only the bytes 1 to 127.
static uint32_t plain_prefix(Text text) {
    uint32_t at = 0;
    for (uint64_t word; at + sizeof word <= text.length; at += sizeof word) {
        memcpy(&word, text.chars + at, sizeof word);
        if ((word | (word - 0x0101010101010101)) & 0x8080808080808080)
            break;
    }
    return at;
}

bool names_is_utf8(Text text, bool allow_overlong) {
    const uint8_t *at = (const uint8_t *)text.chars, *end = at + text.length;
    for (at += plain_prefix(text); at < end;) {
        uint32_t first = *at++;
        if (LIKELY(first - 1 < 0x7f))
            continue;
        uint32_t following = first >> 5 == 0x6 ? 1 : first >> 4 == 0xe ? 2 : 0;
        TRY(following != 0 && following <= end - at);
        uint32_t value = first & (0x3f >> following);
        for (uint32_t i = 0; i < following; i++, at++) {
            TRY(*at >> 6 == 0x2);
            value = value << 6 | (*at & 0x3f);
        }
        TRY(allow_overlong || (following == 1 ? value == 0 || value >= 0x80 : value >= 0x800));
    }
    return true;
}

static bool is_identifier(Text name, NameUse use) {
    for (uint32_t i = 0; i < name.length; i++) {
        uint8_t c = (uint8_t)name.chars[i];
        bool is_letter = (uint8_t)((c | 0x20) - 'a') < 26 || c == '_' || c == '$' || c >= 0x80;
        bool is_later_digit = i > 0 && c >= '0' && c <= '9';
        bool is_lone_slash = use == NAME_OF_CLASS && c == '/' && (i == 0 || name.chars[i - 1] != '/');
        TRY(is_letter || is_later_digit || is_lone_slash);
    }
    return true;
}

static bool is_unqualified(Text name, NameUse use) {
    enum { IN_METHODS = 1 << NAME_OF_METHOD, IN_MEMBERS = IN_METHODS | 1 << NAME_OF_FIELD, IN_ALL = 0xff };
    static const uint8_t forbidden[256] = {
        ['.'] = IN_ALL, [';'] = IN_ALL, ['['] = IN_ALL, ['/'] = IN_MEMBERS, ['<'] = IN_METHODS, ['>'] = IN_METHODS};
    uint32_t found = 0;
    bool has_empty_part = false, after_slash = true;
    for (uint32_t i = 0; i < name.length; i++) {
        bool is_slash = name.chars[i] == '/';
        found |= forbidden[(uint8_t)name.chars[i]];
        has_empty_part |= is_slash & after_slash;
        after_slash = is_slash;
    }
    return !(found >> use & 1) && !has_empty_part && !after_slash;
}

bool names_is_legal(Text name, NameUse use, Spelling spelling) {
    TRY(name.length > 0);
    if (use == NAME_OF_METHOD && name.chars[0] == '<')
        return text_equals(name, TEXT("<init>")) || text_equals(name, TEXT("<clinit>"));
    return spelling == SPELLING_IDENTIFIERS ? is_identifier(name, use) : is_unqualified(name, use);
}

// Checks the field type that starts at `*at`, and moves past it.
static DescriptorFault skip_field_type(Text text, uint32_t *at, Spelling spelling) {
    for (uint32_t dimensions = 0; *at < text.length;) {
        switch (text.chars[(*at)++]) {
        case 'Z':
        case 'B':
        case 'C':
        case 'S':
        case 'I':
        case 'F':
        case 'J':
        case 'D': return DESCRIPTOR_OK;
        case '[':
            if (++dimensions > MAX_ARRAY_DIMENSIONS)
                return DESCRIPTOR_TOO_DEEP;
            break;
        case 'L': {
            const char *semicolon = memchr(text.chars + *at, ';', text.length - *at);
            if (!semicolon)
                return DESCRIPTOR_MALFORMED;
            Text name = text_slice(text, *at, (uint32_t)(semicolon - text.chars));
            *at += name.length + 1;
            if (names_is_legal(name, NAME_OF_CLASS, spelling))
                return DESCRIPTOR_OK;
            return spelling == SPELLING_ANY ? DESCRIPTOR_BAD_CLASS_NAME : DESCRIPTOR_MALFORMED;
        }
        default: return DESCRIPTOR_MALFORMED;
        }
    }
    return DESCRIPTOR_MALFORMED;
}

DescriptorFault names_check_field_descriptor(Text descriptor, Spelling spelling) {
    uint32_t at = 0;
    DescriptorFault fault = skip_field_type(descriptor, &at, spelling);
    return fault == DESCRIPTOR_OK && at != descriptor.length ? DESCRIPTOR_MALFORMED : fault;
}

DescriptorFault names_check_method_descriptor(Text descriptor, Spelling spelling) {
    if (!text_starts_with(descriptor, TEXT("(")))
        return DESCRIPTOR_MALFORMED;
    uint32_t at = 1;
    while (at == descriptor.length || descriptor.chars[at] != ')') {
        DescriptorFault fault = skip_field_type(descriptor, &at, spelling);
        if (fault != DESCRIPTOR_OK)
            return fault;
    }
    Text result = text_slice(descriptor, at + 1, descriptor.length);
    return text_equals(result, TEXT("V")) ? DESCRIPTOR_OK : names_check_field_descriptor(result, spelling);
}
