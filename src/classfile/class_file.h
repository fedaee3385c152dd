// class_file.h: checks the format of a class file (JVMS 4.8) and indexes it.
// A ClassFile holds offsets into the bytes and copies nothing, so the bytes must outlive it.
// Once parsing has succeeded, the accessors need no further checks.
#pragma once

#include "base/arena.h"
#include "base/text.h"

enum {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_BRIDGE = 0x0040,
    ACC_TRANSIENT = 0x0080,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

typedef enum {
    POOL_UNUSED = 0,
    POOL_UTF8 = 1,
    POOL_INTEGER = 3,
    POOL_FLOAT,
    POOL_LONG,
    POOL_DOUBLE,
    POOL_CLASS,
    POOL_STRING,
    POOL_FIELD,
    POOL_METHOD,
    POOL_INTERFACE_METHOD,
    POOL_NAME_AND_TYPE,
    POOL_METHOD_HANDLE = 15,
    POOL_METHOD_TYPE,
    POOL_DYNAMIC,
    POOL_INVOKE_DYNAMIC,
    POOL_MODULE,
    POOL_PACKAGE,
} PoolTag;

// The library's annotations that mean something to the VM. They are seen only in privileged classes.
enum {
    ANNOTATION_CALLER_SENSITIVE = 1 << 0,
    ANNOTATION_HIDDEN = 1 << 1,
    ANNOTATION_FORCE_INLINE = 1 << 2,
    ANNOTATION_DONT_INLINE = 1 << 3,
    ANNOTATION_STABLE = 1 << 4,
    ANNOTATION_CONTENDED = 1 << 5,
    ANNOTATION_INTRINSIC_CANDIDATE = 1 << 6,
    ANNOTATION_LAMBDA_FORM = 1 << 7,
    ANNOTATION_RESERVED_STACK = 1 << 8,
    ANNOTATION_CHANGES_CURRENT_THREAD = 1 << 9,
};

// The offset of an attributes_count in the bytes.
typedef struct {
    uint32_t offset;
} Attributes;

typedef struct {
    uint16_t flags; // only the bits that the specification assigns, with ACC_SYNTHETIC for the attribute
    uint16_t name, descriptor;
    uint16_t annotations;
    Attributes attributes;
    union {
        uint32_t code;           // a method: the offset of its Code attribute's body, or 0
        uint32_t constant_value; // a static field: the pool index of its ConstantValue, or 0
    };
} MemberInfo;

// One entry of InnerClasses (JVMS 4.7.6). All zeros is no entry.
typedef struct {
    uint16_t inner, outer, name, flags;
} InnerClass;

typedef struct {
    const uint8_t *bytes;
    uint32_t length;
    uint16_t minor_version, major_version;
    uint16_t flags, annotations;
    uint16_t this_class, super_class;
    uint16_t pool_count, interface_count, field_count, method_count, bootstrap_count;
    InnerClass own_entry; // the first that describes this class
    uint32_t interfaces;  // the offset of the first
    Attributes attributes;
    const uint32_t *pool;       // the offset of each entry's tag, or 0 where unused
    const uint32_t *bootstraps; // the offset of each bootstrap method
    const MemberInfo *fields, *methods;
} ClassFile;

typedef struct {
    bool privileged; // honour the VM's annotations
    bool trusted;    // take the pool, names and code on trust, as for the JDK's own classes
    bool enable_preview;
    uint16_t java_version; // the newest whose class files are accepted; 0 is 17
    Text expected_name;    // for messages, or NO_TEXT
} ParseSettings;

typedef enum { PARSE_OK, PARSE_FORMAT_ERROR, PARSE_UNSUPPORTED_VERSION, PARSE_NOT_A_CLASS } ParseResult;

// Takes the index tables from `arena`. On failure, appends the error's message; this_class (if not 0) and the
// interfaces are then those that came before the fault, which the caller may have its own objections to.
ParseResult class_file_parse(Bytes bytes, ParseSettings settings, Arena *arena, ClassFile *file, Buffer *message);

static inline uint16_t read_u16(const uint8_t *at) { return (uint16_t)(at[0] << 8 | at[1]); }
static inline uint32_t read_u32(const uint8_t *at) { return (uint32_t)read_u16(at) << 16 | read_u16(at + 2); }
static inline uint64_t read_u64(const uint8_t *at) { return (uint64_t)read_u32(at) << 32 | read_u32(at + 4); }

// POOL_UNUSED for an index that is out of range.
static inline PoolTag pool_tag(const ClassFile *file, uint32_t index) {
    return index < file->pool_count && file->pool[index] ? (PoolTag)file->bytes[file->pool[index]] : POOL_UNUSED;
}
// The bytes after the tag.
static inline const uint8_t *pool_data(const ClassFile *file, uint32_t index) {
    return file->bytes + file->pool[index] + 1;
}
static inline Text pool_utf8(const ClassFile *file, uint32_t index) {
    const uint8_t *data = pool_data(file, index);
    return (Text){(const char *)data + 2, read_u16(data)};
}
// The text of a Class, String or MethodType entry.
static inline Text pool_text(const ClassFile *file, uint32_t index) {
    return pool_utf8(file, read_u16(pool_data(file, index)));
}

// A Fieldref, Methodref, InterfaceMethodref, Dynamic or InvokeDynamic entry.
typedef struct {
    uint16_t owner; // the index of the Class entry, or of the bootstrap method
    Text name, descriptor;
} PoolMember;

static inline PoolMember pool_member(const ClassFile *file, uint32_t index) {
    const uint8_t *data = pool_data(file, index);
    const uint8_t *pair = pool_data(file, read_u16(data + 2));
    return (PoolMember){read_u16(data), pool_utf8(file, read_u16(pair)), pool_utf8(file, read_u16(pair + 2))};
}

static inline uint16_t class_file_interface(const ClassFile *file, uint32_t number) {
    return read_u16(file->bytes + file->interfaces + (size_t)2 * number);
}
// `table` is the body of an InnerClasses attribute.
static inline InnerClass inner_class_at(const uint8_t *table, uint32_t number) {
    const uint8_t *at = table + 2 + (size_t)8 * number;
    return (InnerClass){read_u16(at), read_u16(at + 2), read_u16(at + 4), read_u16(at + 6)};
}
// The body of the first attribute of that name; `data` is NULL if there is none, or if the file's version predates it.
Bytes class_file_attribute(const ClassFile *file, Attributes attributes, Text name);
// NO_TEXT if the class file doesn't say.
static inline Text class_file_source_name(const ClassFile *file) {
    Bytes attribute = class_file_attribute(file, file->attributes, TEXT("SourceFile"));
    return attribute.data ? pool_utf8(file, read_u16(attribute.data)) : NO_TEXT;
}

typedef struct {
    uint16_t start, end, handler, catch_type;
} Handler;

typedef struct {
    const uint8_t *bytecode;
    uint32_t length;
    uint16_t max_stack, max_locals, handler_count;
    const uint8_t *handlers;
    Attributes attributes;
} CodeInfo;

// With the receiver.
uint32_t class_file_argument_slots(const ClassFile *file, const MemberInfo *method);
CodeInfo class_file_code(const ClassFile *file, const MemberInfo *method);
static inline Handler code_handler(const CodeInfo *code, uint32_t number) {
    const uint8_t *at = code->handlers + (size_t)8 * number;
    return (Handler){read_u16(at), read_u16(at + 2), read_u16(at + 4), read_u16(at + 6)};
}
// The name that a LocalVariableTable gives the local at that place, or NO_TEXT.
Text class_file_local_name(const ClassFile *file, const CodeInfo *code, uint32_t local, uint32_t bci);
// -1 if the class file doesn't say.
int32_t class_file_line_number(const ClassFile *file, const MemberInfo *method, uint32_t bci);
