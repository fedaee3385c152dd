// method_handles.h: the linking that java.lang.invoke does for the VM. NULL or false means that an exception is
// pending.
#pragma once

#include "model/profile.h"
#include "runtime/member_name.h"

// False for a polymorphic method whose calls are linked by the library.
bool method_handle_is_intrinsic(const Method *declared);
// The intrinsic for the erased form of a call's descriptor. It is permanent. Never polls.
Method *method_handle_intrinsic(const Method *declared, Text descriptor);

// Loads a parameter or result type of a MethodType, and checks the caller's access to it.
Class *method_type_class(Thread *t, Class *caller, Text descriptor);
// Resolves the method that a MethodHandle entry refers to.
Method *method_handle_member(Thread *t, Pool *pool, uint32_t index, MemberReference *member);

// Asks the library how to run the call of a polymorphic method in a pool entry. The result is in the caller's
// metaspace.
LinkedCall *method_handle_link_call(Thread *t, Pool *pool, uint32_t index, const Method *declared);
// Runs the bootstrap method of an InvokeDynamic entry. The caller keeps the first result, or LinkageError, for its
// site.
LinkedCall *method_handle_link_dynamic(Thread *t, Pool *pool, uint32_t index);
// Computes a MethodType, MethodHandle or Dynamic entry, without caching it. A primitive comes boxed; null is possible.
MUST_CHECK bool method_handle_make_constant(Thread *t, Pool *pool, uint32_t index, Handle constant);
