#include "runtime/linker_calls.h"
#include "base/options.h"
#include "model/library.h"
#include "runtime/call.h"

#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define STRING "Ljava/lang/String;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"
#define BOOTSTRAP OBJECT "I" OBJECT OBJECT OBJECT OBJECT
// From JDK 21 the library does not take the pool index.
#define SHORT_BOOTSTRAP OBJECT OBJECT OBJECT OBJECT OBJECT
#define MEMBER CLASS "I" CLASS STRING OBJECT

#define CALL_LINKER(t, name, descriptor, result, ...)                                                         \
    __extension__({                                                                                           \
        Value value;                                                                                          \
        bool ok = call_static(t, library.classes.MethodHandleNatives, name, descriptor, &value, __VA_ARGS__); \
        if (ok)                                                                                               \
            handle_set(result, value_object(value));                                                          \
        ok;                                                                                                   \
    })

bool linker_link_call_site(Thread *t, const Bootstrap *bootstrap, Handle appendix, Handle result) {
    if (options.jdk_version >= 21)
        return CALL_LINKER(t, "linkCallSite", "(" SHORT_BOOTSTRAP "[" OBJECT ")" MEMBER_NAME, result,
                           mirror_handle(bootstrap->caller), bootstrap->method, bootstrap->name, bootstrap->type,
                           bootstrap->arguments, appendix);
    return CALL_LINKER(t, "linkCallSite", "(" BOOTSTRAP "[" OBJECT ")" MEMBER_NAME, result,
                       mirror_handle(bootstrap->caller), (int)bootstrap->index, bootstrap->method, bootstrap->name,
                       bootstrap->type, bootstrap->arguments, appendix);
}

bool linker_link_method(Thread *t, Class *caller, Class *holder, Handle name, Handle type, Handle appendix,
                        Handle result) {
    return CALL_LINKER(t, "linkMethod", "(" MEMBER "[" OBJECT ")" MEMBER_NAME, result, mirror_handle(caller),
                       (int)REF_INVOKE_VIRTUAL, mirror_handle(holder), name, type, appendix);
}

bool linker_link_constant(Thread *t, const Bootstrap *bootstrap, Handle result) {
    if (options.jdk_version >= 21)
        return CALL_LINKER(t, "linkDynamicConstant", "(" SHORT_BOOTSTRAP ")" OBJECT, result,
                           mirror_handle(bootstrap->caller), bootstrap->method, bootstrap->name, bootstrap->type,
                           bootstrap->arguments);
    return CALL_LINKER(t, "linkDynamicConstant", "(" BOOTSTRAP ")" OBJECT, result, mirror_handle(bootstrap->caller),
                       (int)bootstrap->index, bootstrap->method, bootstrap->name, bootstrap->type,
                       bootstrap->arguments);
}

bool linker_make_handle(Thread *t, const MemberReference *member, Handle name, Handle type, Handle result) {
    return CALL_LINKER(t, "linkMethodHandleConstant", "(" MEMBER ")Ljava/lang/invoke/MethodHandle;", result,
                       mirror_handle(member->caller), (int)member->kind, mirror_handle(member->named), name, type);
}

bool linker_make_type(Thread *t, Class *returned, Handle parameters, Handle result) {
    return CALL_LINKER(t, "findMethodHandleType", "(" CLASS "[" CLASS ")Ljava/lang/invoke/MethodType;", result,
                       mirror_handle(returned), parameters);
}
