// members.h: what building a field or method takes from its class file. An archive has it ready, with the symbols,
// so that loading an archived class hashes no names and reads neither its pool nor its code.
#pragma once

#include "archive/classes.h"

typedef struct {
    const Symbol *name, *descriptor; // acquired
    MemberSizes sizes;
} MemberFacts;

MemberFacts member_facts(const ClassFile *file, const MemberInfo *info);
// Fields are numbered first, and then methods.
MemberFacts archive_member_facts(ClassRecord found, uint32_t number);

// What method_write_prepared wrote for the method, or NULL.
const void *archive_prepared_code(const Method *method);

// Makes the layers' symbols known, before any other is made.
void archive_share_symbols(void);
