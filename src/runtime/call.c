#include "runtime/call.h"

#include "runtime/linking.h"
#include "runtime/members.h"
#include "runtime/objects.h"
#include "runtime/throw.h"

static Method *find(Thread *t, const Class *cls, const char *name, const char *descriptor) {
    Method *method = method_lookup(cls, text_of(name), text_of(descriptor));
    if (method && (method->holder == cls || name[0] != '<'))
        return method;
    throw_new(t, NO_SUCH_METHOD_ERROR, "%s.%s%s", CLASS_NAME(cls), name, descriptor);
    return NULL;
}

static Value next_value(BasicType type, va_list *list) {
    switch (type) {
    case TYPE_REFERENCE: return object_value(deref(va_arg(*list, Handle)));
    case TYPE_LONG: return long_value(va_arg(*list, int64_t));
    case TYPE_FLOAT: return (Value){.f = (float)va_arg(*list, double)};
    case TYPE_DOUBLE: return (Value){.d = va_arg(*list, double)};
    default: return int_value(va_arg(*list, int));
    }
}

static bool call_with_list(Thread *t, Method *method, Handle receiver, va_list *list, Value *result) {
    enum { MAX_UP_CALL_ARGUMENTS = 32 };
    TRY(method);
    REQUIRE(method->argument_slots <= MAX_UP_CALL_ARGUMENTS);
    Value arguments[MAX_UP_CALL_ARGUMENTS], *next = arguments;
    if (!method_is_static(method))
        *next++ = object_value(deref(receiver));
    for (Parameters p = parameters_of(symbol_text(method->descriptor)); parameters_next(&p);)
        *next++ = next_value(p.type, list);
    return call_method(t, method, arguments, result);
}

#define RETURN_CALL(method, receiver, last_parameter, result)           \
    va_list list;                                                       \
    va_start(list, last_parameter);                                     \
    bool returned = call_with_list(t, method, receiver, &list, result); \
    va_end(list);                                                       \
    return returned

bool call_static(Thread *t, Class *cls, const char *name, const char *descriptor, Value *result, ...) {
    TRY(class_initialize(t, cls));
    RETURN_CALL(find(t, cls, name, descriptor), null_handle, result, result);
}

bool call_virtual(Thread *t, Handle receiver, const char *name, const char *descriptor, Value *result, ...) {
    if (!deref(receiver))
        return throw_null_pointer(t);
    RETURN_CALL(find(t, object_class(deref(receiver)), name, descriptor), receiver, result, result);
}

bool call_constructor(Thread *t, Handle receiver, const char *descriptor, ...) {
    RETURN_CALL(find(t, object_class(deref(receiver)), "<init>", descriptor), receiver, descriptor, NULL);
}

Object *call_new(Thread *t, Class *cls, const char *descriptor, ...) {
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, object_new_checked(t, cls));
    TRY_OR_NULL(deref(object));
    va_list list;
    va_start(list, descriptor);
    bool returned = call_with_list(t, find(t, cls, "<init>", descriptor), object, &list, NULL);
    va_end(list);
    return returned ? deref(object) : NULL;
}
