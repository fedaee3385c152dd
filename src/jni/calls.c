// Calls from native code to Java methods and constructors.
#include "jni/functions.h"
#include "jni/values.h"
#include "runtime/call.h"
#include "runtime/linking.h"
#include "runtime/objects.h"
#include "runtime/throw.h"

typedef enum { CALL_VIRTUAL, CALL_NONVIRTUAL, CALL_STATIC, CALL_NEW } CallKind;

// NOLINTBEGIN(clang-analyzer-valist.Uninitialized): the list is started by the function that native code called
jvalue jni_next_argument(NativeArguments *source, BasicType type) {
    if (!source->list)
        return *source->array++;
    switch (type) {
    case TYPE_REFERENCE: return (jvalue){.l = va_arg(*source->list, jobject)};
    case TYPE_LONG: return (jvalue){.j = va_arg(*source->list, jlong)};
    case TYPE_DOUBLE: return (jvalue){.d = va_arg(*source->list, double)};
    case TYPE_FLOAT: return (jvalue){.f = (float)va_arg(*source->list, double)};
    default: return (jvalue){.i = va_arg(*source->list, int)};
    }
}
// NOLINTEND(clang-analyzer-valist.Uninitialized)

static bool invoke(Thread *t, CallKind kind, Handle receiver, Method *method, NativeArguments source, Value *result) {
    Value arguments[MAX_ARGUMENT_SLOTS];
    uint32_t count = 0;
    if (kind == CALL_STATIC) {
        TRY(class_initialize(t, method->holder));
    } else {
        if (!deref(receiver))
            return throw_null_pointer(t);
        if (kind == CALL_VIRTUAL && method->dispatch_index != NO_DISPATCH_INDEX)
            TRY(method = method_select(t, object_class(deref(receiver)), method));
        arguments[count++] = object_value(deref(receiver));
    }
    for (Parameters p = parameters_of(symbol_text(method->descriptor)); parameters_next(&p);)
        arguments[count++] = jni_to_value(p.type, jni_next_argument(&source, p.type));
    return call_method(t, method, arguments, result);
}

static Object *construct(Thread *t, Class *cls, Method *constructor, NativeArguments source) {
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, object_new_checked(t, cls));
    TRY_OR_NULL(deref(object) && invoke(t, CALL_NONVIRTUAL, object, constructor, source, NULL));
    return deref(object);
}

// `target` is the receiver, or the class.
static jvalue call(JNIEnv *env, CallKind kind, jobject target, jmethodID id, NativeArguments source) {
    ENTER_VM_TO_CALL(env);
    Method *method = (Method *)id;
    if (kind == CALL_NEW)
        return (jvalue){.l = jni_local(t, construct(t, jni_class(target), method, source))};
    Value result = {0};
    if (!invoke(t, kind, jni_handle(target), method, source, &result))
        return (jvalue){.j = 0};
    return jni_from_value(t, method->result_type, result);
}

static jvalue call_with_list(JNIEnv *env, CallKind kind, jobject target, jmethodID id, va_list list) {
    va_list copy;
    va_copy(copy, list);
    jvalue result = call(env, kind, target, id, (NativeArguments){.list = &copy});
    va_end(copy);
    return result;
}

// The three forms of one call. `finish` is what goes before the result, and the rest are the leading parameters.
#define DEFINE_FORMS(name, Type, member, finish, kind, ...)                                         \
    static Type JNICALL name##_array(JNIEnv *env, __VA_ARGS__, jmethodID id, const jvalue *array) { \
        finish call(env, kind, target, id, (NativeArguments){.array = array}).member;               \
    }                                                                                               \
    static Type JNICALL name##_list(JNIEnv *env, __VA_ARGS__, jmethodID id, va_list list) {         \
        finish call_with_list(env, kind, target, id, list).member;                                  \
    }                                                                                               \
    static Type JNICALL name(JNIEnv *env, __VA_ARGS__, jmethodID id, ...) {                         \
        va_list list;                                                                               \
        va_start(list, id);                                                                         \
        jvalue result = call(env, kind, target, id, (NativeArguments){.list = &list});              \
        va_end(list);                                                                               \
        finish result.member;                                                                       \
    }
#define DEFINE_CALLS(Name, Type, member, finish)                                                                   \
    DEFINE_FORMS(call_virtual_##Name, Type, member, finish, CALL_VIRTUAL, jobject target)                          \
    DEFINE_FORMS(call_nonvirtual_##Name, Type, member, finish, CALL_NONVIRTUAL, jobject target, UNUSED jclass cls) \
    DEFINE_FORMS(call_static_##Name, Type, member, finish, CALL_STATIC, jclass target)
#define AS_CALLS(Name, Type, member, type) DEFINE_CALLS(Name, Type, member, return )

JNI_TYPES(AS_CALLS)
DEFINE_CALLS(Void, void, j, (void))
DEFINE_FORMS(new_object, jobject, l, return, CALL_NEW, jclass target)

#define INSTALL_FORMS(Slot, name) \
    table->Slot = name;           \
    table->Slot##V = name##_list; \
    table->Slot##A = name##_array;
#define INSTALL_CALLS(Name, ...)                                        \
    INSTALL_FORMS(Call##Name##Method, call_virtual_##Name)              \
    INSTALL_FORMS(CallNonvirtual##Name##Method, call_nonvirtual_##Name) \
    INSTALL_FORMS(CallStatic##Name##Method, call_static_##Name)

void jni_install_calls(JniTable *table) {
    JNI_TYPES(INSTALL_CALLS)
    INSTALL_CALLS(Void)
    INSTALL_FORMS(NewObject, new_object)
}
