// The natives of java.lang.reflect.Array.
#include "jdk/reflection.h"
#include "jni/values.h"
#include "runtime/boxes.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/throw.h"

enum { MAX_DIMENSIONS = 255 };

int32_t reflection_array_length(Thread *t, const Object *array) {
    if (!array)
        throw_null_pointer(t);
    else if (class_is_array(object_class(array)))
        return array_length(array);
    else
        throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Argument is not an array");
    return -1;
}

typedef struct {
    size_t offset;
    BasicType type;
} Element;

static bool find_element(Thread *t, const Object *array, int32_t index, bool wants_primitive, Element *element) {
    int32_t length = reflection_array_length(t, array);
    TRY(length >= 0);
    BasicType type = object_class(array)->element_type;
    *element = (Element){ARRAY_DATA_OFFSET + ((size_t)index << type_log2_size(type)), type};
    if (wants_primitive && type == TYPE_REFERENCE)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Argument is not an array of primitive type");
    return (index >= 0 && index < length) || throw_plain(t, ARRAY_INDEX_EXCEPTION);
}

Object *reflection_array_get(Thread *t, const Object *array, int32_t index) {
    Element element;
    TRY_OR_NULL(find_element(t, array, index, false, &element));
    Value value = object_read(array, element.offset, element.type, false);
    return element.type == TYPE_REFERENCE ? value_object(value) : box_new(t, element.type, value);
}

bool reflection_array_set(Thread *t, Object *array, int32_t index, const Object *stored) {
    Element element;
    Value value = object_value(stored);
    TRY(find_element(t, array, index, false, &element));
    if (element.type != TYPE_REFERENCE)
        TRY(reflection_unbox(t, stored, element.type, &value));
    else if (stored && !object_is_instance(stored, object_class(array)->component))
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "array element type mismatch");
    object_write(array, element.offset, element.type, false, value);
    return true;
}

static Class *array_class_for(Thread *t, const Object *component, const int32_t *lengths, int32_t dimensions) {
    if (!component) {
        throw_null_pointer(t);
        return NULL;
    }
    for (int32_t i = 0; i < dimensions; i++)
        TRY_OR_NULL(lengths[i] >= 0 || throw_new(t, NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", lengths[i]));
    Class *cls = mirror_class(component);
    if (cls == library.primitives[TYPE_VOID] || cls->dimensions + dimensions > MAX_DIMENSIONS) {
        throw_plain(t, ILLEGAL_ARGUMENT_EXCEPTION);
        return NULL;
    }
    for (int32_t i = 0; cls && i < dimensions; i++)
        cls = class_array_of(t, cls);
    return cls;
}

Object *reflection_array_new(Thread *t, const Object *component, int32_t length) {
    Class *cls = array_class_for(t, component, &length, 1);
    return cls ? array_new(t, cls, length) : NULL;
}

JVM_EXPORT(jobject, JVM_NewArray, JNIEnv *env, jclass component, jint length) {
    ENTER_VM(env);
    return jni_local(t, reflection_array_new(t, jni_object(component), length));
}

JVM_EXPORT(jobject, JVM_NewMultiArray, JNIEnv *env, jclass component, jintArray sizes) {
    ENTER_VM(env);
    int32_t lengths[MAX_DIMENSIONS], dimensions = reflection_array_length(t, jni_object(sizes));
    TRY_OR_NULL(dimensions >= 0);
    if (dimensions == 0 || dimensions > MAX_DIMENSIONS) {
        throw_plain(t, ILLEGAL_ARGUMENT_EXCEPTION);
        return NULL;
    }
    memcpy(lengths, ARRAY_DATA(int32_t, jni_object(sizes)), (size_t)dimensions * sizeof *lengths);
    Class *cls = array_class_for(t, jni_object(component), lengths, dimensions);
    return cls ? jni_local(t, array_new_multi(t, cls, (uint32_t)dimensions, lengths)) : NULL;
}

JVM_EXPORT(jint, JVM_GetArrayLength, JNIEnv *env, jobject array) {
    ENTER_VM(env);
    return reflection_array_length(t, jni_object(array));
}

JVM_EXPORT(jobject, JVM_GetArrayElement, JNIEnv *env, jobject array, jint index) {
    ENTER_VM(env);
    return jni_local(t, reflection_array_get(t, jni_object(array), index));
}

JVM_EXPORT(void, JVM_SetArrayElement, JNIEnv *env, jobject array, jint index, jobject element) {
    ENTER_VM(env);
    reflection_array_set(t, jni_object(array), index, jni_object(element));
}

// The library numbers the types as newarray does.
JVM_EXPORT(jvalue, JVM_GetPrimitiveArrayElement, JNIEnv *env, jobject array, jint index, jint type) {
    ENTER_VM(env);
    Element element;
    TRY_OR(find_element(t, jni_object(array), index, true, &element), (jvalue){0});
    Value value = object_read(jni_object(array), element.offset, element.type, false);
    TRY_OR(reflection_widen(t, element.type, (BasicType)type, &value), (jvalue){0});
    return jni_from_value(t, (BasicType)type, value);
}

JVM_EXPORT(void, JVM_SetPrimitiveArrayElement, JNIEnv *env, jobject array, jint index, jvalue stored,
           unsigned char type) {
    ENTER_VM(env);
    Element element;
    Value value = jni_to_value(type, stored);
    if (find_element(t, jni_object(array), index, true, &element) && reflection_widen(t, type, element.type, &value))
        object_write(jni_object(array), element.offset, element.type, false, value);
}
