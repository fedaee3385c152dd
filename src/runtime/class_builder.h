// class_builder.h: makes a Class and its mirror, once its supertypes are known, and frees one again.
// NULL means that an exception is pending. A new class is reachable only through its mirror.
#pragma once

#include "archive/classes.h"
#include "runtime/loading.h"

typedef struct {
    ClassFile file;
    uint64_t archive_key;
    ClassRecord archived; // if it has a record, `file` lies in that archive
} ParsedClass;

// Copies what it keeps of the file.
Class *class_build(Thread *t, const ClassDefinition *definition, const ParsedClass *parsed, Class *super,
                   Class *const *interfaces);
const ClassFile *class_keep_file(Metaspace *space, const ParsedClass *source, bool bytes_are_permanent);
// Fills in a zeroed Method, which has no dispatch index yet.
void method_build(Pool *pool, const MemberInfo *info, Method *method);
Class *class_build_array(Thread *t, Class *component);
Class *class_build_primitive(Thread *t, BasicType type);
// For a class that nothing uses any more. Its metaspace is freed too if it has one to itself.
void class_free(Class *cls);
