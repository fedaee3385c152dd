// evidence.h: the broker's record of the answers that compiled code relies on. In a later process the code may be
// installed once asking again gives the same answers. A class is named by its index, and an object by how it was
// reached. No value that the program computed is recorded: code that folds one gets no evidence, and so is not
// archived.
#pragma once

#include "code/compiled_code.h"

// Each is followed by variable-length numbers. A method is its holder and its place there.
typedef enum {
    EVIDENCE_CLASS,       // class, ClassState that it has reached
    EVIDENCE_NAMED_CLASS, // class, the class that its loader knows by that one's name
    EVIDENCE_POOL_ENTRY,  // class, pool index of a class or member, the class that the entry names
    EVIDENCE_CONSTANT,    // class, pool index, BasicType, value
    EVIDENCE_MIRROR,      // class, value
    EVIDENCE_LINKED_CALL, // method, bci, target method, value of the appendix
    EVIDENCE_READ,        // object, offset, BasicType, value
    EVIDENCE_MEMBER,      // object, the method that it leads to
    EVIDENCE_DEPENDENCY,  // DependencyKind, and its members
} EvidenceKind;
// A reference's value is 0 for null, or its number plus 1. At its first mention, its class and then the class that it
// mirrors, or 0, follow.

// The recording functions do nothing unless the calling thread is between these two.
void evidence_begin(Arena *arena);
// Gives the installed code its evidence, if it may be archived. `code` is NULL if none was installed.
void evidence_end(CompiledCode *code, const Dependency *dependencies, uint32_t count);

void evidence_class(const Class *cls, ClassState reached);
void evidence_named_class(const Class *context, const Class *found);
void evidence_pool_entry(const Pool *pool, uint32_t index);

// What was found. `number` is an object's place in the code's table.
typedef struct {
    BasicType type;
    Value value;
    uint32_t number;
} Finding;

void evidence_constant(const Pool *pool, uint32_t index, Finding found);
void evidence_mirror(const Class *cls, Finding found);
void evidence_linked_call(const Method *method, uint32_t bci, const Method *target, Finding appendix);
// `field` is NULL for an array's length or element.
void evidence_read(uint32_t object, const Field *field, uint32_t offset, Finding found);
void evidence_member(uint32_t object, const Method *target);

// Of the two numbers that name a method, this is the second for a method handle intrinsic. Its name and descriptor
// follow, each as a length and bytes.
enum { INTRINSIC_METHOD = UINT16_MAX };
void evidence_write_method(RecordWriter *writer, const Method *method);
