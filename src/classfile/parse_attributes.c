// Tables of attributes, and the attributes that several kinds of declaration share.
#include "classfile/parser.h"

// The parts of messages that differ from place to place.
typedef struct {
    const char *bad_name, *noun, *owner;
} PlaceWords;

static PlaceWords words_for(AttributePlace place) {
    switch (place) {
    case IN_FIELD: return (PlaceWords){"Invalid field attribute index", "field", " for field"};
    case IN_METHOD: return (PlaceWords){"Invalid method attribute name index", "method", " for method"};
    case IN_CODE: return (PlaceWords){"Invalid code attribute name index", "code", ""};
    case IN_COMPONENT: return (PlaceWords){"Invalid Record attribute name index", "component", " for Record component"};
    default: return (PlaceWords){"Attribute name has bad constant pool index", "classfile", ""};
    }
}

static AttributeKind kind_at(Parser *p, uint16_t name, AttributePlace place) {
    Utf8Facts *facts = &p->facts[name];
    if (!facts->attribute)
        facts->attribute = (uint8_t)(attribute_kind(pool_utf8(p->file, name)) + 1);
    AttributeKind kind = facts->attribute - 1;
    bool has_meaning = attribute_info[kind].places & place && p->file->major_version >= attribute_info[kind].since;
    return has_meaning ? kind : ATTRIBUTE_UNKNOWN;
}

static bool fail_repeated(Parser *p, AttributeKind kind, AttributePlace place) {
    bool names_owner = kind != ATTRIBUTE_Code && kind != ATTRIBUTE_Exceptions && kind != ATTRIBUTE_MethodParameters;
    return parser_fail(p, "Multiple %s attributes%s", attribute_info[kind].name.chars,
                       names_owner ? words_for(place).owner : "");
}

static bool parse_signature(Parser *p, AttributePlace place, uint32_t length) {
    if (length != 2) {
        if (place == IN_FIELD)
            return parser_fail(p, "Wrong size %u for field's Signature attribute", length);
        return parser_fail(p, "%s Signature attribute length %u%s", place == IN_CLASS ? "Wrong" : "Invalid", length,
                           place == IN_COMPONENT ? " in Record component" : "");
    }
    uint16_t index = cursor_u16(&p->cursor);
    if (parser_is(p, index, POOL_UTF8))
        return true;
    return place == IN_CLASS ? parser_fail(p, "Invalid constant pool index %u in Signature attribute", index)
                             : parser_fail(p, "Invalid Signature attribute at constant pool index %u", index);
}

static bool parse_body(Parser *p, AttributeOwner *owner, Attribute attribute) {
    switch (attribute.kind) {
    case ATTRIBUTE_UNKNOWN: return true;
    case ATTRIBUTE_Signature: return parse_signature(p, owner->place, attribute.length);
    case ATTRIBUTE_Synthetic: owner->member->flags |= ACC_SYNTHETIC; // fall through
    case ATTRIBUTE_Deprecated:
        PARSER_CHECK(p, attribute.length == 0, "Invalid %s %s attribute length %u",
                     attribute_info[attribute.kind].name.chars, words_for(owner->place).noun, attribute.length);
        return true;
    case ATTRIBUTE_RuntimeVisibleAnnotations: {
        Bytes body = {cursor_take(&p->cursor, attribute.length), attribute.length};
        if (p->settings.privileged && body.data)
            owner->member->annotations = attribute_vm_annotations(p->file, body);
        return true;
    }
    default: return !owner->parse || owner->parse(p, owner, attribute);
    }
}

bool parse_attributes(Parser *p, AttributeOwner *owner) {
    owner->member->attributes.offset = parser_offset(p);
    uint32_t seen = 0;
    for (uint32_t count = cursor_u16(&p->cursor); count > 0; count--) {
        uint16_t name = cursor_u16(&p->cursor);
        uint32_t length = cursor_u32(&p->cursor);
        TRY(parser_is_intact(p));
        PARSER_CHECK(p, parser_is(p, name, POOL_UTF8), "%s %u", words_for(owner->place).bad_name, name);
        AttributeKind kind = kind_at(p, name, owner->place);
        if (seen >> kind & 1 && !attribute_info[kind].repeats)
            return fail_repeated(p, kind, owner->place);
        const uint8_t *body = p->cursor.at;
        TRY(parse_body(p, owner, (Attribute){kind, length, seen}) && parser_is_intact(p));
        p->cursor.at = body;
        cursor_take(&p->cursor, length);
        seen |= 1u << kind;
    }
    return parser_is_intact(p);
}

bool parse_class_list(Parser *p, const char *what, uint32_t *count) {
    *count = cursor_u16(&p->cursor);
    TRY(parser_has_ahead(p, (size_t)2 * *count));
    for (uint32_t i = 0; i < *count; i++) {
        uint16_t index = cursor_u16(&p->cursor);
        if (parser_is(p, index, POOL_CLASS))
            continue;
        return what ? parser_fail(p, "%s class_info_index %u has bad constant type", what, index)
                    : parser_fail(p, "Exception name has bad type at constant pool %u", index);
    }
    return true;
}
