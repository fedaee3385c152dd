// identity.h: what a collector must know of identity hashes and pins before it moves an object.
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

typedef LIST_OF(Ref) RefList;
// An entry for each pin that has not been undone. Pinned objects are roots. Read it only in a pause.
extern RefList pinned_objects;
