// Method.invoke and Constructor.newInstance, for the calls before the library generates an accessor.
#include "jdk/reflection.h"
#include "jni/env.h"
#include "runtime/boxes.h"
#include "runtime/call.h"
#include "runtime/linking.h"
#include "runtime/objects.h"
#include "runtime/throw.h"

static bool throw_mismatch(Thread *t) { return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "argument type mismatch"); }

bool reflection_widen(Thread *t, BasicType from, BasicType to, Value *value) {
    return value_widen(from, to, value) || throw_mismatch(t);
}

bool reflection_unbox(Thread *t, const Object *box, BasicType type, Value *value) {
    if (!box)
        return throw_plain(t, ILLEGAL_ARGUMENT_EXCEPTION);
    return reflection_widen(t, box_read(box, value), type, value);
}

// Polls only to throw.
static bool unpack_arguments(Thread *t, const Object *types, const Object *arguments, Value *values) {
    int32_t count = arguments ? array_length(arguments) : 0;
    if (count != array_length(types))
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "wrong number of arguments");
    for (int32_t i = 0; i < count; i++) {
        const Class *type = mirror_class(heap_load_element(types, i));
        const Object *argument = heap_load_element(arguments, i);
        if (type->kind == CLASS_PRIMITIVE)
            TRY(reflection_unbox(t, argument, type->element_type, &values[i]));
        else if (!argument || object_is_instance(argument, type))
            values[i] = object_value(argument);
        else
            return throw_mismatch(t);
    }
    return true;
}

static bool wrap_failure(Thread *t) { return throw_wrapping(t, INVOCATION_TARGET_EXCEPTION, NO_TEXT); }

// The class is initialised. `types_offset` is where the executable keeps its parameter types.
static bool invoke(Thread *t, Handle executable, uint32_t types_offset, Handle receiver, Handle arguments,
                   Value *result) {
    Method *method = reflected_method(deref(executable));
    Value values[MAX_ARGUMENT_SLOTS];
    bool has_receiver = !method_is_static(method);
    if (has_receiver) {
        if (!deref(receiver))
            return throw_null_pointer(t);
        if (!object_is_instance(deref(receiver), method->holder))
            return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "object is not an instance of declaring class");
        if (method->dispatch_index != NO_DISPATCH_INDEX &&
            !(method = method_select(t, object_class(deref(receiver)), method)))
            return wrap_failure(t);
        values[0] = object_value(deref(receiver));
    }
    TRY(unpack_arguments(t, heap_load(deref(executable), types_offset), deref(arguments), values + has_receiver));
    return call_method(t, method, values, result) || wrap_failure(t);
}

Object *reflection_invoke(Thread *t, Handle reflected, Handle receiver, Handle arguments) {
    const Method *method = reflected_method(deref(reflected));
    Value result;
    TRY_OR_NULL(class_initialize(t, method->holder) &&
                invoke(t, reflected, NAMED_OFFSET(reflected, "parameterTypes"), receiver, arguments, &result));
    if (method->result_type == TYPE_VOID)
        return NULL;
    return method->result_type == TYPE_REFERENCE ? value_object(result) : box_new(t, method->result_type, result);
}

Object *reflection_new_instance(Thread *t, Handle constructor, Handle arguments) {
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, object_new_checked(t, reflected_method(deref(constructor))->holder));
    TRY_OR_NULL(deref(object) &&
                invoke(t, constructor, NAMED_OFFSET(constructor, "parameterTypes"), object, arguments, NULL));
    return deref(object);
}

JVM_EXPORT(jobject, JVM_InvokeMethod, JNIEnv *env, jobject method, jobject receiver, jobjectArray arguments) {
    ENTER_VM(env);
    return jni_local(t, reflection_invoke(t, jni_handle(method), jni_handle(receiver), jni_handle(arguments)));
}

JVM_EXPORT(jobject, JVM_NewInstanceFromConstructor, JNIEnv *env, jobject constructor, jobjectArray arguments) {
    ENTER_VM(env);
    return jni_local(t, reflection_new_instance(t, jni_handle(constructor), jni_handle(arguments)));
}
