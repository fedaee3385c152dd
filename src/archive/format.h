// format.h: the layout of an archive file. docs/archives.md explains the design.
// A file is a header and then its sections, each 8-byte aligned. Nothing in it is an address, so it is mapped anywhere,
// read-only, and shared among processes. A class is named by its index, which the archive reserves for it.
#pragma once

#include "base/base.h"

#define ARCHIVE_MAGIC "TAMPARCH"
#define ARCHIVE_SUFFIX ".tsa"
#define BASE_ARCHIVE_PATH "lib/server/classes" ARCHIVE_SUFFIX // in the home

typedef enum { LAYER_BASE, LAYER_TOP, LAYER_COUNT } Layer;

#define SECTIONS(X)                                                                              \
    X(DESCRIPTION, "description")   /* text: what the layer was written for */                   \
    X(CLASS_INDEX, "class index")   /* uint32_t by class index: into CLASSES, or 0 */            \
    X(CLASS_KEYS, "class keys")     /* ArchivedKey, open-addressed */                            \
    X(CLASSES, "classes")           /* ArchivedClass, in the order of first use */               \
    X(SYMBOLS, "symbols")           /* Symbol: those of the members, unless the base has them */ \
    X(SYMBOL_KEYS, "symbol keys")   /* see SharedSymbols */                                      \
    X(METHOD_INDEX, "method index") /* uint32_t by class index: into METHODS, or 0 */            \
    X(METHODS, "profiles")          /* for a class, an ArchivedMethod for each method */         \
    X(OBJECTS, "objects")           /* in a base layer: see jdk/archived_objects.c */            \
    X(CODE, "code")

#define AS_SECTION(id, name) SECTION_##id,
typedef enum { SECTIONS(AS_SECTION) SECTION_COUNT } Section;
#undef AS_SECTION

typedef struct {
    uint64_t checksum;
    uint32_t offset, size;
} SectionHeader;

// The JDK's lib/modules.
typedef struct {
    uint64_t size, checksum;
    int64_t modified; // while it and the size are the same, the checksum isn't computed again
} ImageIdentity;

typedef struct {
    char magic[8];
    uint64_t build;         // of Tamp. Nothing after this field means anything to another build
    uint64_t layer;         // a Layer
    uint64_t settings;      // the options that decide how classes are laid out
    uint64_t base_checksum; // in a top layer: that of its base's header, which covers the base's sections
    ImageIdentity image;    // in a base layer
    uint64_t file_size;
    uint32_t class_count, compiled_count;
    SectionHeader sections[SECTION_COUNT];
    uint64_t checksum; // of all the above
} ArchiveHeader;

// Where something lies in a section. Offset 0 is never used.
typedef struct {
    uint32_t offset, length;
} Slice;

typedef struct {
    uint32_t key;    // the low half of one of the class's keys
    uint32_t record; // into CLASSES; 0 in an empty entry
} ArchivedKey;

// A class's identity is its key, its bytes and its parents' identities.
typedef struct {
    uint64_t key;
    uint64_t name_key; // a second key, for a class of the application loader; otherwise 0
    uint32_t crc;      // of such a class's file, as a jar has it
    uint32_t index;
    uint32_t kind;  // a ClassKind
    Slice parents;  // uint32_t each: see archive_parent_word
    Slice file;     // a ClassFile whose pointers are offsets; empty for arrays and primitives
    Slice members;  // ArchivedMember for each field, then each method
    Slice verified; // the verifier's constraints; no offset unless it was verified
} ArchivedClass;

typedef struct {
    uint16_t max_stack, max_locals;
    uint8_t parameter_slots;
    uint8_t type; // a BasicType: a field's, or a method's result
} MemberSizes;

typedef struct {
    uint32_t name, descriptor; // an offset into SYMBOLS, plus the Layer of that section
    MemberSizes sizes;
    uint32_t prepared; // into CLASSES, or 0: a method's code in the interpreter's form
} ArchivedMember;

typedef struct {
    Slice profile; // in METHODS
    Slice code;    // in CODE: the method's, and its loops'
} ArchivedMethod;
