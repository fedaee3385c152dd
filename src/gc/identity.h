// identity.h: what a collector needs to move an object: its hash, its words, and whether it is pinned.
#pragma once

#include "base/list.h"
#include "model/shape.h"

// The hash of an object that has not moved since it was first asked for.
uint32_t identity_address_hash(const Object *object);

// Whether moving the object makes it store its hash.
static inline bool identity_must_store(uint32_t header) {
    return (header & (HEADER_HASHED | HEADER_HASH_STORED)) == HEADER_HASHED;
}
// Whether that takes 8 more bytes.
static inline bool identity_grows(const Object *object, Head head, Shape shape) {
    return identity_must_store(head.header) && object_hash_offset(object, head, shape) % OBJECT_ALIGNMENT == 0;
}

// For a whole copy of such an object, with room for the hash.
static inline void identity_store_hash(Object *copy, const Object *original, Shape shape) {
    OBJECT_FIELD(uint32_t, copy, object_hash_offset(copy, object_head(copy), shape)) = identity_address_hash(original);
    copy->header |= HEADER_HASH_STORED;
}

// Most objects are a few words long, for which a call costs more than the copy. `to` may overlap `from` from below.
static ALWAYS_INLINE void copy_words(uint64_t *to, const uint64_t *from, size_t count) {
    if (count > 16) {
        memmove(to, from, count * sizeof(uint64_t));
        return;
    }
    for (size_t i = 0; i < count; i++)
        STORE_RELAXED(to[i], from[i]); // a plain store would let the compiler make this a call again
}

typedef LIST_OF(Ref) RefList;
// An entry for each pin that has not been undone. Pinned objects are roots. Read it only in a pause.
extern RefList pinned_objects;
