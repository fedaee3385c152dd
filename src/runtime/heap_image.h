// heap_image.h: a graph of the boot loader's objects, saved by one process and made again in others.
// Classes are named, interned strings are interned again, and identity hashes are kept.
//
// An image is words (archive/words.h). First the class names, after their count. Then the count of constants; each is
// a class, a field's offset, and a counted list of its uses (an object and an offset). Then two counts, and that many
// interned strings and objects (their bytes, with a class's number in the header). Last the roots, after their count.
// A reference is a number: 0 for null, and from 1 on the strings and objects in order.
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

// No root is null or a constant. Either member of the policy may be NULL. False if the graph holds something that
// belongs to this process alone, such as a Class or a Reference. Never polls.
bool heap_image_write(Object *const *roots, uint32_t root_count, ImagePolicy policy, Buffer *image);

// Gives an Object[] that starts with the roots, or NULL if it throws. It runs no Java code, so the objects' classes are
// only linked, and references to constants are still null.
Object *heap_image_load(Thread *t, Text image);
// Fills those in, and initialises the classes. `loaded` is that array.
MUST_CHECK bool heap_image_complete(Thread *t, Text image, Handle loaded);
