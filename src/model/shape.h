// shape.h: one word for each class index that gives an object's kind, its size and where its references are,
// so that tracing reads no class metadata. A class that doesn't fit has SHAPE_OVERFLOW, and is traced from its layout.
#pragma once

#include "model/layout.h"
#include "model/library.h"

typedef struct {
    uint64_t bits;
} Shape;

typedef enum {
    SHAPE_INSTANCE,
    SHAPE_REFERENCE, // a java.lang.ref.Reference whose referent isn't strong
    SHAPE_MIRROR,    // its size and its number of static references are fields of the object
    SHAPE_REFERENCE_ARRAY,
    SHAPE_PRIMITIVE_ARRAY,
} ShapeKind;

enum {
    SHAPE_KIND_MASK = 7,
    SHAPE_OVERFLOW = 1 << 3,
    SHAPE_HASH_FITS = 1 << 4,  // an instance's last four bytes are free
    SHAPE_UNLOADABLE = 1 << 5, // an instance keeps the mirror alive. The collector sets it before it marks
    SHAPE_ELEMENT_SHIFT = 6,   // 2 bits: log2 of an array element's size
    SHAPE_SIZE_SHIFT = 8,      // 8 bits: an instance's size in 8-byte words
    SHAPE_RUNS_SHIFT = 16,     // each run is a first slot and a count, 8 bits each
    SHAPE_RUN_BITS = 16,
    SHAPE_MAX_RUNS = 3,

    // No class has this index. It is shaped as an array of longs, and makes unused memory walkable.
    FILLER_CLASS_INDEX = 0,
};

extern Shape *shape_table;

Shape shape_of_fields(ShapeKind kind, const FieldLayout *layout);
Shape shape_of_array(BasicType component);

static inline Shape header_shape(uint32_t header) { return shape_table[header >> HEADER_CLASS_SHIFT]; }
static inline Shape object_shape(const Object *object) { return shape_table[object_class_index(object)]; }
static inline ShapeKind shape_kind(Shape shape) { return (ShapeKind)(shape.bits & SHAPE_KIND_MASK); }
static inline bool shape_is_array(Shape shape) { return shape_kind(shape) >= SHAPE_REFERENCE_ARRAY; }
// The common case: the word says everything.
static inline bool shape_is_plain(Shape shape) { return !(shape.bits & (SHAPE_KIND_MASK | SHAPE_OVERFLOW)); }
static inline bool shape_has_references(Shape shape) {
    return shape.bits >> SHAPE_RUNS_SHIFT || (!shape_is_plain(shape) && shape_kind(shape) != SHAPE_PRIMITIVE_ARRAY);
}

// An object's first eight bytes, which forwarding replaces at once.
typedef union {
    uint64_t bits;
    struct {
        uint32_t header;
        union {
            uint32_t length; // of an array
            Ref forwardee;   // with HEADER_FORWARDED
        };
    };
} Head;

static inline Head object_head(const Object *object) { return (Head){LOAD_RELAXED(*(const uint64_t *)object)}; }

// Where an identity hash is stored once the object has moved: in its last four bytes if they are free, else just after
// it. The object's size without a stored hash is this offset rounded up to 8.
static ALWAYS_INLINE size_t object_hash_offset(const Object *object, Head head, Shape shape) {
    if (shape_is_array(shape)) {
        size_t end = ARRAY_DATA_OFFSET + ((size_t)head.length << (shape.bits >> SHAPE_ELEMENT_SHIFT & 3));
        return align_up(end, sizeof(uint32_t));
    }
    if (UNLIKELY(shape_kind(shape) == SHAPE_MIRROR))
        return OBJECT_FIELD(uint32_t, object, offsets.mirror_size);
    size_t size = UNLIKELY(shape.bits & SHAPE_OVERFLOW) ? class_table[head.header >> HEADER_CLASS_SHIFT]->instance_size
                                                        : (shape.bits >> SHAPE_SIZE_SHIFT & UINT8_MAX) * 8;
    return shape.bits & SHAPE_HASH_FITS ? size - sizeof(uint32_t) : size;
}

// In bytes, with any stored hash.
static ALWAYS_INLINE size_t object_size_from(const Object *object, Head head, Shape shape) {
    if (LIKELY(shape_is_plain(shape) && !(head.header & HEADER_HASH_STORED)))
        return (shape.bits >> SHAPE_SIZE_SHIFT & UINT8_MAX) * 8;
    size_t hash_bytes = head.header & HEADER_HASH_STORED ? sizeof(uint32_t) : 0;
    return align_up(object_hash_offset(object, head, shape) + hash_bytes, OBJECT_ALIGNMENT);
}
static inline size_t object_size(const Object *object) {
    Head head = object_head(object);
    return object_size_from(object, head, header_shape(head.header));
}
