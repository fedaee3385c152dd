// reflection.h: what the natives of Class and java.lang.reflect share.
// An Object or Class result of NULL is Java's null, unless an exception is pending.
#pragma once

#include "gc/barrier.h"
#include "jdk/library_fields.h"
#include "runtime/reflected.h"
#include "threads/handles.h"

// `data` is NULL if there is none, as for any array or primitive class.
Bytes reflection_class_attribute(const Class *cls, Text name);
// For attributes that are a count, then that many pool indexes.
static inline uint32_t index_list_count(Bytes list) { return list.data ? read_u16(list.data) : 0; }
static inline uint16_t index_list_at(Bytes list, uint32_t number) {
    return read_u16(list.data + 2 + (size_t)2 * number);
}

// The body of an attribute that holds annotations, as a byte[].
Object *reflection_annotations(Thread *t, const Class *cls, Attributes attributes, Text name);
// The Signature attribute, as a String.
Object *reflection_signature(Thread *t, const Class *cls, Attributes attributes);
// Resolves a Class entry, without linking `cls`.
Class *reflection_pool_class(Thread *t, Class *cls, uint32_t index);
// A Class[] of classes that their loaders keep alive.
Object *reflection_class_array(Thread *t, Class *const *classes, uint32_t count);
static inline Object *mirror_or_null(const Class *cls) { return cls ? class_mirror(cls) : NULL; }

// These store what a call has just returned. False if that call threw.
MUST_CHECK bool store_field_result(Thread *t, Handle object, uint32_t offset, const Object *value);
MUST_CHECK bool store_element_result(Thread *t, Handle array, uint32_t index, const Object *value);
// By the field's name. The object's class is the same each time.
#define STORE_FIELD(t, object, name, value) store_field_result(t, object, NAMED_OFFSET(object, name), value)
#define NAMED_OFFSET(handle, name) FIELD_OFFSET(object_class(deref(handle)), name)

// Checks a pool index that came from Java code or an unchecked attribute. Throws IllegalArgumentException.
MUST_CHECK bool reflection_check_pool_index(Thread *t, const ClassFile *file, int32_t index, uint32_t allowed_tags);
#define TAG_BIT(tag) (1U << (tag))

bool reflection_is_record(const Class *cls);
int32_t reflection_class_modifiers(Class *cls);
Object *reflection_declaring_class(Thread *t, Class *cls);
Object *reflection_enclosing_method(Thread *t, Class *cls);
Object *reflection_simple_name(Thread *t, Class *cls);
MUST_CHECK bool reflection_are_nest_mates(Thread *t, Class *first, Class *second, bool *are_mates);

// Method.invoke and Constructor.newInstance, once access has been checked.
Object *reflection_invoke(Thread *t, Handle reflected, Handle receiver, Handle arguments);
Object *reflection_new_instance(Thread *t, Handle constructor, Handle arguments);
// Unboxes and widens. Throws IllegalArgumentException.
MUST_CHECK bool reflection_unbox(Thread *t, const Object *box, BasicType type, Value *value);
MUST_CHECK bool reflection_widen(Thread *t, BasicType from, BasicType to, Value *value);

// java.lang.reflect.Array. The length is -1 if it throws.
int32_t reflection_array_length(Thread *t, const Object *array);
Object *reflection_array_get(Thread *t, const Object *array, int32_t index);
bool reflection_array_set(Thread *t, Object *array, int32_t index, const Object *element);
Object *reflection_array_new(Thread *t, const Object *component, int32_t length);
// Class.getName. NULL if it throws.
Object *reflection_class_name(Thread *t, const Class *cls);
