// Arrays and direct buffers. Critical access pins the array; Get<Type>ArrayElements copies it.
#include "gc/barrier.h"
#include "gc/heap.h"
#include "jni/functions.h"
#include "jni/library_calls.h"
#include "runtime/linking.h"
#include "runtime/objects.h"
#include "runtime/throw.h"

static jsize JNICALL get_length(JNIEnv *env, jarray array) {
    ENTER_VM(env);
    return array_length(jni_object(array));
}

static jobjectArray JNICALL new_object_array(JNIEnv *env, jsize length, jclass component, jobject initial) {
    ENTER_VM_TO_CALL(env);
    TRY_OR_NULL(class_initialize(t, class_element(jni_class(component))));
    Object *array = array_new_of(t, jni_class(component), length);
    for (jsize i = 0; array && initial && i < length; i++)
        heap_store_element(array, i, jni_object(initial));
    return jni_local(t, array);
}

static bool check_index(Thread *t, jarray array, jsize index) {
    int32_t length = array_length(jni_object(array));
    return jni_region_fits(index, 1, length) || throw_array_index(t, index, length);
}

static jobject JNICALL get_element(JNIEnv *env, jobjectArray array, jsize index) {
    ENTER_VM(env);
    TRY_OR_NULL(check_index(t, array, index));
    return jni_local(t, heap_load_element(jni_object(array), index));
}

static void JNICALL set_element(JNIEnv *env, jobjectArray array, jsize index, jobject element) {
    ENTER_VM(env);
    if (!check_index(t, array, index))
        return;
    const Class *cls = object_class(jni_object(array));
    const Object *value = jni_object(element);
    if (!value || object_is_instance(value, cls->component)) {
        heap_store_element(jni_object(array), index, value);
        return;
    }
    BUFFER(place);
    class_append_name(&place, class_element(cls));
    buffer_format(&place, "[%d]", index);
    for (uint32_t i = 1; i < cls->dimensions; i++)
        buffer_append(&place, TEXT("[]"));
    throw_new(t, ARRAY_STORE_EXCEPTION, "type mismatch: can not store %s to %s", CLASS_NAME(object_class(value)),
              buffer_string(&place));
}

static jarray new_primitive_array(JNIEnv *env, BasicType type, jsize length) {
    ENTER_VM(env);
    return jni_local(t, array_new(t, library.arrays[type], length));
}

static size_t bytes_of(const Object *array, jsize count) {
    return (size_t)count << type_log2_size(object_class(array)->element_type);
}

static void *get_elements(JNIEnv *env, jarray reference, jboolean *is_copy) {
    ENTER_VM(env);
    const Object *array = jni_object(reference);
    size_t bytes = bytes_of(array, array_length(array));
    void *copy = malloc(MAX(bytes, 1));
    TRY_OR_NULL(copy);
    jni_note_copy(is_copy, bytes != 0);
    return memcpy(copy, ARRAY_DATA(char, array), bytes);
}

static void release_elements(JNIEnv *env, jarray reference, void *copy, jint mode) {
    if (mode != JNI_ABORT) {
        ENTER_VM(env);
        Object *array = jni_object(reference);
        memcpy(ARRAY_DATA(char, array), copy, bytes_of(array, array_length(array)));
    }
    if (mode != JNI_COMMIT)
        free(copy);
}

// Copies from `source` if it is given, and otherwise to `target`.
static void copy_region(JNIEnv *env, jarray reference, jsize start, jsize count, const void *source, void *target) {
    ENTER_VM(env);
    Object *array = jni_object(reference);
    if (count < 0) {
        throw_new(t, ARRAY_INDEX_EXCEPTION, "Length %d is negative", count);
    } else if (!jni_region_fits(start, count, array_length(array))) {
        throw_new(t, ARRAY_INDEX_EXCEPTION, "Array region %d..%lld out of bounds for length %d", start,
                  (long long)start + count, array_length(array));
    } else if (count) {
        char *region = ARRAY_DATA(char, array) + bytes_of(array, start);
        memmove(source ? region : target, source ? source : region, bytes_of(array, count));
    }
}

#define AS_ARRAY_FUNCTIONS(Name, Type, member, type)                                                                 \
    static jarray JNICALL new_##Name(JNIEnv *env, jsize length) { return new_primitive_array(env, type, length); }   \
    static Type *JNICALL get_elements_##Name(JNIEnv *env, jarray array, jboolean *is_copy) {                         \
        return get_elements(env, array, is_copy);                                                                    \
    }                                                                                                                \
    static void JNICALL release_elements_##Name(JNIEnv *env, jarray array, Type *copy, jint mode) {                  \
        release_elements(env, array, copy, mode);                                                                    \
    }                                                                                                                \
    static void JNICALL get_region_##Name(JNIEnv *env, jarray array, jsize start, jsize count, Type *target) {       \
        copy_region(env, array, start, count, NULL, target);                                                         \
    }                                                                                                                \
    static void JNICALL set_region_##Name(JNIEnv *env, jarray array, jsize start, jsize count, const Type *source) { \
        copy_region(env, array, start, count, source, NULL);                                                         \
    }
JNI_PRIMITIVES(AS_ARRAY_FUNCTIONS)

static void *JNICALL get_critical(JNIEnv *env, jarray reference, jboolean *is_copy) {
    ENTER_VM(env);
    Object *array = jni_object(reference);
    heap_pin(array);
    jni_note_copy(is_copy, false);
    return ARRAY_DATA(char, array);
}

static void JNICALL release_critical(JNIEnv *env, jarray reference, UNUSED void *elements, UNUSED jint mode) {
    ENTER_VM(env);
    heap_unpin(jni_object(reference));
}

static jobject JNICALL new_direct_buffer(JNIEnv *env, void *address, jlong capacity) {
    ENTER_VM_TO_CALL(env);
    if (capacity > INT32_MAX || capacity < INT32_MIN) {
        throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "The capacity %lld does not fit a buffer", (long long)capacity);
        return NULL;
    }
    return jni_local(t, library_new_direct_buffer(t, address, (int32_t)capacity));
}

static void *JNICALL get_buffer_address(JNIEnv *env, jobject buffer) {
    ENTER_VM(env);
    void *address;
    int32_t capacity;
    return library_read_direct_buffer(jni_object(buffer), &address, &capacity) ? address : NULL;
}

static jlong JNICALL get_buffer_capacity(JNIEnv *env, jobject buffer) {
    ENTER_VM(env);
    void *address;
    int32_t capacity;
    return library_read_direct_buffer(jni_object(buffer), &address, &capacity) ? capacity : -1;
}

#define INSTALL_ARRAY_FUNCTIONS(Name, ...)                         \
    table->New##Name##Array = new_##Name;                          \
    table->Get##Name##ArrayElements = get_elements_##Name;         \
    table->Release##Name##ArrayElements = release_elements_##Name; \
    table->Get##Name##ArrayRegion = get_region_##Name;             \
    table->Set##Name##ArrayRegion = set_region_##Name;

void jni_install_arrays(JniTable *table) {
    JNI_PRIMITIVES(INSTALL_ARRAY_FUNCTIONS)
    table->GetArrayLength = get_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_element;
    table->SetObjectArrayElement = set_element;
    table->GetPrimitiveArrayCritical = get_critical;
    table->ReleasePrimitiveArrayCritical = release_critical;
    table->NewDirectByteBuffer = new_direct_buffer;
    table->GetDirectBufferAddress = get_buffer_address;
    table->GetDirectBufferCapacity = get_buffer_capacity;
}
