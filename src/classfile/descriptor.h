// descriptor.h: reads field and method descriptors that are known to be well formed (JVMS 4.3).
#pragma once

#include "base/text.h"

// The primitive types have the numbers that newarray uses.
typedef enum {
    TYPE_BOOLEAN = 4,
    TYPE_CHAR,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_BYTE,
    TYPE_SHORT,
    TYPE_INT,
    TYPE_LONG,
    TYPE_REFERENCE,
    TYPE_VOID,
    TYPE_LIMIT,
} BasicType;

#define PRIMITIVE_TYPES(X) /* type, name, descriptor letter, log2 of the size */ \
    X(TYPE_BOOLEAN, boolean, 'Z', 0)                                             \
    X(TYPE_CHAR, char, 'C', 1)                                                   \
    X(TYPE_FLOAT, float, 'F', 2)                                                 \
    X(TYPE_DOUBLE, double, 'D', 3)                                               \
    X(TYPE_BYTE, byte, 'B', 0)                                                   \
    X(TYPE_SHORT, short, 'S', 1)                                                 \
    X(TYPE_INT, int, 'I', 2)                                                     \
    X(TYPE_LONG, long, 'J', 3)

// The type of the descriptor that starts with `letter`.
BasicType type_of_letter(char letter);
char type_letter(BasicType type);
// "int", "void" and so on.
const char *type_name(BasicType type);
// Primitives keep their size in the low two bits of their number; a reference takes four bytes.
static inline uint32_t type_log2_size(BasicType type) { return type == TYPE_REFERENCE ? 2 : type & 3; }
static inline uint32_t type_slots(BasicType type) {
    return type == TYPE_VOID ? 0 : type == TYPE_LONG || type == TYPE_DOUBLE ? 2 : 1;
}

// for (Parameters p = parameters_of(descriptor); parameters_next(&p);) use(p.type, p.text);
typedef struct {
    const char *next;
    BasicType type;
    Text text; // the parameter's own descriptor
} Parameters;

static inline Parameters parameters_of(Text descriptor) { return (Parameters){.next = descriptor.chars + 1}; }
bool parameters_next(Parameters *parameters);
Text descriptor_result(Text descriptor);
// Neither counts a receiver.
uint32_t descriptor_parameter_count(Text descriptor);
uint32_t descriptor_parameter_slots(Text descriptor);

// Of a field descriptor or a class name.
static inline uint32_t descriptor_dimensions(Text descriptor) {
    uint32_t count = 0;
    while (count < descriptor.length && descriptor.chars[count] == '[')
        count++;
    return count;
}

// Appends a field descriptor (or V) as source code writes it: "java.lang.String[]".
void descriptor_append_type(Buffer *buffer, Text descriptor);
// Appends "int, java.lang.String".
void descriptor_append_parameters(Buffer *buffer, Text descriptor);

// These two take any text. A class name is in internal form, and is not an array's.
bool descriptor_is_valid_field(Text descriptor);
bool class_name_is_valid(Text name);
// "java/lang" for "java/lang/String"; empty in the unnamed package.
Text class_name_package(Text name);
