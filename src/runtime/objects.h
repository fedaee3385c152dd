// objects.h: making objects, and reading and writing them by type. NULL or false means that an exception is pending.
#pragma once

#include "gc/barrier.h"
#include "threads/handles.h"

// The class is a concrete one, and its initialisation has at least begun. Runs no constructor.
Object *object_new(Thread *t, Class *cls);
// For an object whose class has a finalizer, as Object's constructor returns (JLS 12.6.1). Gives the object.
Object *object_register_finalizer(Thread *t, Object *object);
// Throws InstantiationException for a class that can have no instances, and initialises any other.
Object *object_new_checked(Thread *t, Class *cls);
// Throws for a negative length.
Object *array_new(Thread *t, Class *array_class, int32_t length);
Object *array_new_of(Thread *t, Class *component, int32_t length);
Object *array_new_multi(Thread *t, Class *array_class, uint32_t dimensions, const int32_t *lengths);
// Object.clone.
Object *object_clone(Thread *t, Handle original);
// System.arraycopy, with all its checks. It polls only to throw.
bool array_copy(Thread *t, Object *source, int32_t source_index, Object *target, int32_t target_index, int32_t count);

// A field or element of any type, widened or narrowed as bytecode does. With `is_volatile`, sequentially consistent.
// A primitive may be outside the heap, with NULL as the object and its address as the offset.
static ALWAYS_INLINE Value object_read(const Object *object, size_t offset, BasicType type, bool is_volatile) {
    const void *at = (const void *)((uintptr_t)object + offset);
    Value value;
    switch (type) {
    case TYPE_BOOLEAN: value = int_value(LOAD_RELAXED(*(const uint8_t *)at) != 0); break;
    case TYPE_BYTE: value = int_value(LOAD_RELAXED(*(const int8_t *)at)); break;
    case TYPE_CHAR: value = int_value(LOAD_RELAXED(*(const uint16_t *)at)); break;
    case TYPE_SHORT: value = int_value(LOAD_RELAXED(*(const int16_t *)at)); break;
    case TYPE_INT:
    case TYPE_FLOAT: value = int_value(LOAD_RELAXED(*(const int32_t *)at)); break;
    case TYPE_REFERENCE: value = object_value(heap_load(object, offset)); break;
    default: value = long_value(LOAD_RELAXED(*(const int64_t *)at)); break;
    }
    if (is_volatile)
        atomic_thread_fence(memory_order_acquire);
    return value;
}
void object_write(Object *object, size_t offset, BasicType type, bool is_volatile, Value value);
