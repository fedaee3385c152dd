// member_name.h: resolves the members that method handles refer to, and records them in the library's MemberNames.
#pragma once

#include "threads/handles.h"

// JVMS 5.4.3.5.
typedef enum {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE,
} HandleKind;

static inline bool handle_kind_is_field(HandleKind kind) { return kind <= REF_PUT_STATIC; }

// A symbolic reference to a field or method.
typedef struct {
    HandleKind kind;
    Class *caller; // NULL skips the checks of access and loader constraints
    Class *named;
    Text name, descriptor;
} MemberReference;

// NULL means that an exception is pending. Access to a field is left for the library to check.
Field *member_resolve_field(Thread *t, const MemberReference *reference);
Method *member_resolve_method(Thread *t, const MemberReference *reference);

// A final field that neither reflection nor a method handle may set: a static one, a record's or a hidden class's.
bool field_is_trusted_final(const Field *field);

// These set the class, the flags and the target, but not the name and type.
void member_name_set_field(Object *member, Field *field, bool is_setter);
// `named` is the class through which the method was reached. Unless `dispatches`, calls run exactly this method.
MUST_CHECK bool member_name_set_method(Thread *t, Handle member, Method *method, const Class *named, bool dispatches);

// A ResolvedMethodName. NULL if it throws.
Object *resolved_method_new(Thread *t, Method *method);
// MemberName.flags, but for the kind.
uint32_t member_name_method_flags(const Method *method);

// None of these polls. The last two give NULL unless the member has been resolved to one of that kind.
HandleKind member_name_kind(const Object *member);
Field *member_name_field(const Object *member);
Method *member_name_method(const Object *member);
// The method that a MemberName names, or that a MethodHandle's form runs. NULL if there is none.
Method *member_target_of(const Object *object);
