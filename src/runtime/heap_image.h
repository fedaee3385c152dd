// heap_image.h: a graph of the boot loader's objects, saved by one process and made again in others.
// Classes are named, interned strings are interned again, and identity hashes are kept.
//
// An image is words (archive/words.h): the class names, after their count; three counts; that many constants (a class
// and a field's offset), interned strings, and objects (their bytes, with a class's number in the header); the roots,
// after their count. A reference is a number: 0 for null, and from 1 on the constants, strings and objects in order.
#pragma once

#include "base/arena.h"
#include "threads/handles.h"

typedef struct {
    // Whether the field is saved as zero.
    bool (*omits)(const Field *field);
    // The static field that holds the object in every run, if there is one that the image should refer to.
    // Setting `*is_refused` gives the image up.
    const Field *(*find_constant)(const Object *object, bool *is_refused);
} ImagePolicy;

// Either member of the policy may be NULL. False if the graph holds something that belongs to this process alone,
// such as a Class or a Reference. Never polls.
bool heap_image_write(Object *const *roots, uint32_t root_count, ImagePolicy policy, Buffer *image);

// The roots, in an Object[]. NULL if it throws. The objects' classes are linked, and those of constants initialised.
Object *heap_image_load(Thread *t, Text image);
MUST_CHECK bool heap_image_initialize_classes(Thread *t, Text image);
