#include "jdk/reflection.h"

#include "runtime/access.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

Bytes reflection_class_attribute(const Class *cls, Text name) {
    return cls->file ? class_file_attribute(cls->file, cls->file->attributes, name) : (Bytes){0};
}

Object *reflection_annotations(Thread *t, const Class *cls, Attributes attributes, Text name) {
    Bytes bytes = class_file_attribute(cls->file, attributes, name);
    Object *array = bytes.data ? array_new(t, library.arrays[TYPE_BYTE], (int32_t)bytes.length) : NULL;
    if (array)
        memcpy(ARRAY_DATA(uint8_t, array), bytes.data, bytes.length);
    return array;
}

Object *reflection_signature(Thread *t, const Class *cls, Attributes attributes) {
    Bytes signature = class_file_attribute(cls->file, attributes, TEXT("Signature"));
    return signature.data ? string_new(t, pool_utf8(cls->file, read_u16(signature.data))) : NULL;
}

Class *reflection_pool_class(Thread *t, Class *cls, uint32_t index) {
    if (class_is_linked(cls))
        return resolve_class(t, &cls->pool, index);
    if (index == cls->file->this_class)
        return cls;
    Class *named = class_load(t, cls->loader, pool_text(cls->file, index));
    return named && access_check_class(t, cls, named) ? named : NULL;
}

Object *reflection_class_array(Thread *t, Class *const *classes, uint32_t count) {
    Object *array = array_new_of(t, library.classes.Class, (int32_t)count);
    for (uint32_t i = 0; array && i < count; i++)
        heap_store_element(array, (int32_t)i, class_mirror(classes[i]));
    return array;
}

bool store_field_result(Thread *t, Handle object, uint32_t offset, const Object *value) {
    heap_store(deref(object), offset, value);
    return !exception_is_pending(t);
}

bool store_element_result(Thread *t, Handle array, uint32_t index, const Object *value) {
    return store_field_result(t, array, (uint32_t)element_offset((int32_t)index), value);
}

bool reflection_check_pool_index(Thread *t, const ClassFile *file, int32_t index, uint32_t allowed_tags) {
    if (index < 0 || index >= file->pool_count)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Constant pool index out of bounds");
    return (allowed_tags & TAG_BIT(pool_tag(file, (uint32_t)index))) ||
           throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Wrong type at constant pool index");
}
