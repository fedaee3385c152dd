// object.h: references, the object header and raw access to primitive fields.
// Objects are 8-byte aligned and lie below 32 GB. An Object pointer is valid only until the thread next polls.
// References in the heap are loaded and stored through gc/barrier.h alone.
#pragma once

#include "base/base.h"

typedef struct {
    uint32_t bits; // the address divided by 8; 0 is null
} Ref;

typedef struct {
    uint32_t header;
} Object;

typedef struct {
    Object object;
    int32_t length;
} Array;

enum {
    REF_SHIFT = 3,
    OBJECT_ALIGNMENT = 8,
    ARRAY_LENGTH_OFFSET = 4,
    ARRAY_DATA_OFFSET = 8,

    HEADER_LOCKED = 1 << 0,
    HEADER_CONTENDED = 1 << 1,   // a thread may be queued for the lock
    HEADER_HASHED = 1 << 2,      // the identity hash has been asked for
    HEADER_HASH_STORED = 1 << 3, // and has a word of its own: the object had a gap, or has moved since
    HEADER_FORWARDED = 1 << 4,
    HEADER_STAYS = 1 << 5,
    HEADER_AGE_SHIFT = 6,
    HEADER_AGE_MASK = 15 << HEADER_AGE_SHIFT,
    HEADER_CLASS_SHIFT = 10,
    CLASS_INDEX_LIMIT = 1 << (32 - HEADER_CLASS_SHIFT), // index 0 is never a class
};

#define NULL_REF ((Ref){0})
static inline Object *ref_object(Ref ref) { return (Object *)((uintptr_t)ref.bits << REF_SHIFT); }
static inline Ref object_ref(const Object *object) { return (Ref){(uint32_t)((uintptr_t)object >> REF_SHIFT)}; }

static inline uint32_t object_class_index(const Object *object) {
    return LOAD_RELAXED(object->header) >> HEADER_CLASS_SHIFT;
}
static inline int32_t array_length(const Object *array) { return ((const Array *)array)->length; }

#define OBJECT_FIELD(Type, object, offset) (*(Type *)((uint8_t *)(object) + (offset)))
#define ARRAY_DATA(Type, array) ((Type *)((uint8_t *)(array) + ARRAY_DATA_OFFSET))

// A Java value, and one word of a Java stack. Types below int are widened to `i`.
typedef union {
    uint64_t bits;
    int32_t i;
    int64_t j;
    float f;
    double d;
    Ref ref;
} Value;

static inline Value int_value(int32_t i) { return (Value){.bits = (uint32_t)i}; }
static inline Value long_value(int64_t j) { return (Value){.j = j}; }
static inline Value object_value(const Object *object) { return (Value){.bits = object_ref(object).bits}; }
static inline Object *value_object(Value value) { return ref_object(value.ref); }
