#include "runtime/objects.h"

#include "gc/barrier.h"
#include "gc/heap.h"
#include "model/library.h"
#include "runtime/call.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/throw.h"

enum { MAX_ARRAY_LENGTH = INT32_MAX - 2 };

static Object *allocate(Thread *t, const Class *cls, size_t bytes) {
    // The class may be reachable through nothing but the object that is being made.
    HANDLE_SCOPE(t);
    handle_new(t, class_mirror(cls));
    Object *object = heap_allocate(t, bytes);
    if (UNLIKELY(!object)) {
        throw_out_of_memory(t, "Java heap space");
        return NULL;
    }
    object->header = cls->index << HEADER_CLASS_SHIFT;
    return object;
}

Object *object_register_finalizer(Thread *t, Object *object) {
    HANDLE_SCOPE(t);
    Handle held = handle_new(t, object);
    return call_static(t, library.classes.Finalizer, "register", "(Ljava/lang/Object;)V", NULL, held) ? deref(held)
                                                                                                      : NULL;
}

Object *object_new(Thread *t, Class *cls) { return allocate(t, cls, cls->instance_size); }

Object *object_new_checked(Thread *t, Class *cls) {
    if (cls == library.classes.Class)
        throw_new(t, ILLEGAL_ACCESS_EXCEPTION, "%s", CLASS_NAME(cls));
    else if (cls->flags & (ACC_ABSTRACT | ACC_INTERFACE))
        throw_new(t, INSTANTIATION_EXCEPTION, "%s", CLASS_NAME(cls));
    else if (class_initialize(t, cls))
        return object_new(t, cls);
    return NULL;
}

static bool check_length(Thread *t, int32_t length) {
    if (length < 0)
        return throw_new(t, NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", length);
    return length <= MAX_ARRAY_LENGTH || throw_out_of_memory(t, "Requested array size exceeds VM limit");
}

Object *array_new(Thread *t, Class *array_class, int32_t length) {
    TRY_OR_NULL(check_length(t, length));
    Object *array = allocate(t, array_class, array_size(array_class->element_type, length));
    if (array)
        ((Array *)array)->length = length;
    return array;
}

Object *array_new_of(Thread *t, Class *component, int32_t length) {
    Class *array_class = class_array_of(t, component);
    return array_class ? array_new(t, array_class, length) : NULL;
}

static Object *build_dimensions(Thread *t, Class *array_class, uint32_t dimensions, const int32_t *lengths) {
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, array_new(t, array_class, lengths[0]));
    for (int32_t i = 0; deref(array) && dimensions > 1 && i < lengths[0]; i++) {
        Object *element = build_dimensions(t, array_class->component, dimensions - 1, lengths + 1);
        TRY_OR_NULL(element);
        heap_store_element(deref(array), i, element);
    }
    return deref(array);
}

Object *array_new_multi(Thread *t, Class *array_class, uint32_t dimensions, const int32_t *lengths) {
    for (uint32_t i = 0; i < dimensions; i++)
        TRY_OR_NULL(lengths[i] >= 0 || check_length(t, lengths[i]));
    return build_dimensions(t, array_class, dimensions, lengths);
}

Object *object_clone(Thread *t, Handle original) {
    Class *cls = object_class(deref(original));
    if (!cls->is_cloneable || cls->reference_kind != REFERENCE_NONE) {
        throw_new(t, CLONE_NOT_SUPPORTED_EXCEPTION, "%s", CLASS_NAME(cls));
        return NULL;
    }
    Object *copy =
        class_is_array(cls) ? array_new(t, cls, array_length(deref(original))) : allocate(t, cls, cls->instance_size);
    TRY_OR_NULL(copy);
    heap_copy_contents(deref(original), copy);
    return cls->has_finalizer ? object_register_finalizer(t, copy) : copy;
}

void object_write(Object *object, size_t offset, BasicType type, bool is_volatile, Value value) {
    void *at = (void *)((uintptr_t)object + offset);
    if (is_volatile)
        atomic_thread_fence(memory_order_release);
    switch (type) {
    case TYPE_BOOLEAN: STORE_RELAXED(*(uint8_t *)at, value.i & 1); break;
    case TYPE_BYTE: STORE_RELAXED(*(int8_t *)at, (int8_t)value.i); break;
    case TYPE_CHAR:
    case TYPE_SHORT: STORE_RELAXED(*(int16_t *)at, (int16_t)value.i); break;
    case TYPE_INT:
    case TYPE_FLOAT: STORE_RELAXED(*(int32_t *)at, value.i); break;
    case TYPE_REFERENCE: heap_store(object, offset, value_object(value)); break;
    default: STORE_RELAXED(*(int64_t *)at, value.j); break;
    }
    if (is_volatile)
        atomic_thread_fence(memory_order_seq_cst);
}
