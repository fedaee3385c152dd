// The outline of a class file (JVMS 4.1). The parse_*.c files take its larger parts.
#include "classfile/parser.h"

#define MAGIC 0xcafebabeu
enum { OLDEST_VERSION = 45, FIRST_WITH_PREVIEWS = 56, JAVA_TO_MAJOR = 44, PREVIEW_MINOR = 0xffff };

static bool check_version(Parser *p) {
    unsigned major = p->file->major_version, minor = p->file->minor_version;
    unsigned newest = JAVA_TO_MAJOR + MAX(p->settings.java_version, 17U);
    if (major > newest)
        return parser_fail_as(p, PARSE_UNSUPPORTED_VERSION,
                              "%.*s has been compiled by a more recent version of the Java Runtime (class file version "
                              "%u.%u), this version of the Java Runtime only recognizes class file versions up to %u.0",
                              TEXT_ARGS(p->class_name), major, minor, newest);
    if (major >= OLDEST_VERSION && (major < FIRST_WITH_PREVIEWS || minor == 0))
        return true;
    if (major == newest && minor == PREVIEW_MINOR)
        return p->settings.enable_preview ||
               parser_fail_as(p, PARSE_UNSUPPORTED_VERSION,
                              "Preview features are not enabled for %.*s (class file version %u.%u). Try running with "
                              "'--enable-preview'",
                              TEXT_ARGS(p->class_name), major, minor);
    parser_fail_as(p, PARSE_UNSUPPORTED_VERSION, "%.*s (class file version %u.%u) was compiled with ",
                   TEXT_ARGS(p->class_name), major, minor);
    if (major >= OLDEST_VERSION && minor == PREVIEW_MINOR)
        buffer_format(p->message,
                      "preview features that are unsupported. This version of the Java Runtime only recognizes preview "
                      "features for class file version %u.%u",
                      newest, PREVIEW_MINOR);
    else
        buffer_format(p->message, "an invalid %s version", major < OLDEST_VERSION ? "major" : "non-zero minor");
    return false;
}

static bool parse_header(Parser *p) {
    uint32_t magic = cursor_u32(&p->cursor);
    p->file->minor_version = cursor_u16(&p->cursor);
    p->file->major_version = cursor_u16(&p->cursor);
    TRY(parser_is_intact(p));
    PARSER_CHECK(p, magic == MAGIC, "Incompatible magic value %u", magic);
    p->spelling = p->file->major_version < 49 ? SPELLING_IDENTIFIERS : SPELLING_ANY;
    return check_version(p);
}

static bool names_array(const ClassFile *file, uint16_t index) {
    return text_starts_with(pool_text(file, index), TEXT("["));
}
static bool names_object(const ClassFile *file, uint16_t index) {
    return index && text_equals(pool_text(file, index), TEXT("java/lang/Object"));
}

static bool parse_identity(Parser *p) {
    ClassFile *file = p->file;
    file->flags = cursor_u16(&p->cursor) & CLASS_FLAGS;
    file->this_class = cursor_u16(&p->cursor);
    file->super_class = cursor_u16(&p->cursor);
    file->interface_count = cursor_u16(&p->cursor);
    TRY(parser_is_intact(p) && parser_check_class_flags(p, &file->flags));
    PARSER_CHECK(p, !p->module_tag, "Unknown constant tag %u", p->module_tag);
    PARSER_CHECK(p, parser_is(p, file->this_class, POOL_CLASS), "Invalid this class index %u in constant pool",
                 file->this_class);
    PARSER_CHECK(p, !names_array(file, file->this_class), "Bad class name");
    p->accepted_name = file->this_class;
    if (!p->settings.expected_name.chars)
        p->class_name = pool_text(file, file->this_class);
    PARSER_CHECK(p,
                 file->super_class ? parser_is(p, file->super_class, POOL_CLASS) : names_object(file, file->this_class),
                 "Invalid superclass index %u", file->super_class);
    PARSER_CHECK(p, !file->super_class || !names_array(file, file->super_class), "Bad superclass name");
    return true;
}

static bool parse_interfaces(Parser *p) {
    ClassFile *file = p->file;
    file->interfaces = parser_offset(p);
    for (uint32_t i = 0; i < file->interface_count; i++) {
        uint16_t index = cursor_u16(&p->cursor);
        PARSER_CHECK(p, parser_is(p, index, POOL_CLASS), "Interface name has bad constant pool index %u", index);
        PARSER_CHECK(p, !names_array(file, index), "Bad interface name");
        p->accepted_interfaces++;
    }
    if (p->settings.trusted || file->interface_count < 2)
        return true;
    PairSet seen = pair_set_new(&p->scratch, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count; i++) {
        Text name = pool_text(file, class_file_interface(file, i));
        PARSER_CHECK(p, pair_set_add(&seen, name, TEXT("")), "Duplicate interface name \"%.*s\"", TEXT_ARGS(name));
    }
    return true;
}

static bool parse_class(Parser *p) {
    const ClassFile *file = p->file;
    TRY(parse_header(p) && parse_pool(p) && parse_identity(p) && parse_interfaces(p));
    TRY(parse_fields(p) && parse_methods(p) && parse_class_attributes(p));
    if (p->cursor.at != p->cursor.end)
        return parser_fail_as(p, PARSE_FORMAT_ERROR, "Extra bytes at the end of class file %.*s",
                              TEXT_ARGS(p->class_name));
    PARSER_CHECK(p, file->interface_count == 0 || !names_object(file, file->this_class),
                 "java.lang.Object cannot implement an interface");
    PARSER_CHECK(p, !(file->flags & ACC_INTERFACE) || names_object(file, file->super_class),
                 "Interfaces must have java.lang.Object as superclass");
    return true;
}

ParseResult class_file_parse(Bytes bytes, ParseSettings settings, Arena *arena, ClassFile *file, Buffer *message) {
    *file = (ClassFile){.bytes = bytes.data, .length = bytes.length};
    Parser parser = {
        .cursor = cursor_over(bytes),
        .file = file,
        .settings = settings,
        .arena = arena,
        .class_name = settings.expected_name.chars ? settings.expected_name : TEXT("<Unknown>"),
        .message = message,
    };
    bool is_accepted = parse_class(&parser);
    arena_free(&parser.scratch);
    if (is_accepted)
        return PARSE_OK;
    file->this_class = parser.accepted_name;
    file->interface_count = parser.accepted_interfaces;
    file->super_class = 0;
    return parser.result;
}
