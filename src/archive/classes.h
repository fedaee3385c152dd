// classes.h: finds a class in the archives. Nothing here polls.
// Invariant: an index that an archive reserves is held only by a class with the recorded identity. So whatever is
// archived about an index (field offsets, table slots, profiles, code) is true of the class that holds it now.
#pragma once

#include "archive/archive.h"
#include "model/class.h"

// The keys that classes are found by. None is 0.
uint64_t archive_key_of_image_class(Text name, ParseSettings settings);
uint64_t archive_key_of_bytes(Bytes bytes, ParseSettings settings);
// Leaves the name out, since the library puts a counter in it.
uint64_t archive_key_of_hidden_class(const ClassFile *file, ParseSettings settings);
uint64_t archive_key_of_name(Text name);
// For arrays and primitives.
uint64_t archive_key_of_type(const Class *cls);

typedef struct {
    const ArchivedClass *record; // NULL if there is none
    Layer layer;
} ClassRecord;

// A class file that was parsed in an earlier run. With no bytes, it is the image's class of that name.
ClassRecord archive_find_file(uint64_t key, Text name, Bytes bytes);
// The class that the application loader had by that name.
ClassRecord archive_find_by_name(Text name);
ClassRecord archive_class_at(uint32_t index);
// The result points into the archive.
ClassFile archive_class_file(ClassRecord found);

// Registers a class under the index that is reserved for its identity. False if there is none, or it is taken.
bool archive_claim_index(Class *cls);
bool archive_reserves_index(uint32_t index);

// The component, or the superclass and then the interfaces.
uint32_t archive_parent_count(const Class *cls);
// Whether a parent has the same loader decides which of its methods can be overridden, so the word says that too.
uint32_t archive_parent_word(const Class *cls, uint32_t number);

typedef struct {
    Bytes profile, code; // either may be empty
    Layer layer;
} MethodRecord;

// The top layer's if it has one, and otherwise the base's.
MethodRecord archive_find_method(const Method *method);
