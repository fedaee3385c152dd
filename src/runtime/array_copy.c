// array_copy.c: System.arraycopy.
#include "runtime/objects.h"

#include "gc/barrier.h"
#include "runtime/throw.h"

static const char *kind_name(const Object *array) {
    BasicType type = object_class(array)->element_type;
    return type == TYPE_REFERENCE ? "object array" : type_name(type);
}

static bool throw_bounds(Thread *t, const char *what, int64_t index, const Object *array) {
    return throw_new(t, ARRAY_INDEX_EXCEPTION, "arraycopy: %s index %lld out of bounds for %s[%d]", what,
                     (long long)index, kind_name(array), array_length(array));
}

static bool check_bounds(Thread *t, const Object *source, int64_t source_index, const Object *target,
                         int64_t target_index, int32_t count) {
    if (source_index < 0)
        return throw_bounds(t, "source", source_index, source);
    if (target_index < 0)
        return throw_bounds(t, "destination", target_index, target);
    if (count < 0)
        return throw_new(t, ARRAY_INDEX_EXCEPTION, "arraycopy: length %d is negative", count);
    if (source_index + count > array_length(source))
        return throw_bounds(t, "last source", source_index + count, source);
    if (target_index + count > array_length(target))
        return throw_bounds(t, "last destination", target_index + count, target);
    return true;
}

static bool check_types(Thread *t, const Object *source, const Object *target) {
    if (!source || !target)
        return throw_null_pointer(t);
    const Class *from = object_class(source), *to = object_class(target);
    if (!class_is_array(from))
        return throw_new(t, ARRAY_STORE_EXCEPTION, "arraycopy: source type %s is not an array", CLASS_NAME(from));
    if (!class_is_array(to))
        return throw_new(t, ARRAY_STORE_EXCEPTION, "arraycopy: destination type %s is not an array", CLASS_NAME(to));
    if (from->element_type != to->element_type)
        return throw_new(t, ARRAY_STORE_EXCEPTION, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                         kind_name(source), kind_name(target));
    return true;
}

static bool throw_element_mismatch(Thread *t, const Class *from, const Class *to) {
    if (!class_is_subtype(to, from))
        return throw_new(t, ARRAY_STORE_EXCEPTION, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                         CLASS_NAME(from), CLASS_NAME(to));
    return throw_new(t, ARRAY_STORE_EXCEPTION,
                     "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                     "destination array, %s",
                     CLASS_NAME(from), CLASS_NAME(to));
}

bool array_copy(Thread *t, Object *source, int32_t source_index, Object *target, int32_t target_index, int32_t count) {
    TRY(check_types(t, source, target) && check_bounds(t, source, source_index, target, target_index, count));
    const Class *from = object_class(source), *to = object_class(target);
    if (from->element_type != TYPE_REFERENCE) {
        uint32_t shift = type_log2_size(from->element_type);
        memmove(ARRAY_DATA(uint8_t, target) + ((size_t)target_index << shift),
                ARRAY_DATA(uint8_t, source) + ((size_t)source_index << shift), (size_t)count << shift);
        return true;
    }
    if (class_is_subtype(from, to)) {
        heap_copy_elements(source, source_index, target, target_index, count);
        return true;
    }
    for (int32_t i = 0; i < count; i++) {
        Object *element = heap_load_element(source, source_index + i);
        if (element && !object_is_instance(element, to->component))
            return throw_element_mismatch(t, from->component, to->component);
        heap_store_element(target, target_index + i, element);
    }
    return true;
}
