// linker_calls.h: the calls of the library's linker in java.lang.invoke, whose signatures differ between releases.
// Defined by jdk/. Each puts what the library returns in `result`; false means that an exception is pending.
#pragma once

#include "runtime/member_name.h"

// A Dynamic or InvokeDynamic entry, resolved.
typedef struct {
    Class *caller;
    uint32_t index;
    Handle method, name, type;
    Handle arguments; // null for none, an Object[], or a lone argument that is neither null nor an array
} Bootstrap;

// These two give the MemberName to call, and put the appendix in an Object[1].
MUST_CHECK bool linker_link_call_site(Thread *t, const Bootstrap *bootstrap, Handle appendix, Handle result);
MUST_CHECK bool linker_link_method(Thread *t, Class *caller, Class *holder, Handle name, Handle type, Handle appendix,
                                   Handle result);

MUST_CHECK bool linker_link_constant(Thread *t, const Bootstrap *bootstrap, Handle result);
MUST_CHECK bool linker_make_handle(Thread *t, const MemberReference *member, Handle name, Handle type, Handle result);
MUST_CHECK bool linker_make_type(Thread *t, Class *returned, Handle parameters, Handle result);

// A call site that the VM can link without its bootstrap method.
typedef struct {
    Class *generated;     // the site calls its last method; NULL for any other site. Not yet initialised
    bool passes_instance; // that method takes an instance of the class, made with no constructor, as its appendix
} DirectCall;

// The class's mirror is in a handle of the caller's scope.
MUST_CHECK bool linker_link_directly(Thread *t, Class *caller, uint32_t index, DirectCall *call);
