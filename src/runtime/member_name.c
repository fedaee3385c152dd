#include "runtime/member_name.h"
#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/linkage_errors.h"
#include "runtime/linking.h"
#include "runtime/members.h"
#include "runtime/objects.h"
#include "runtime/resolve.h"

// MemberName.flags, above the modifiers.
enum {
    MEMBER_IS_METHOD = 1 << 16,
    MEMBER_IS_CONSTRUCTOR = 1 << 17,
    MEMBER_IS_FIELD = 1 << 18,
    MEMBER_CALLER_SENSITIVE = 1 << 20,
    MEMBER_TRUSTED_FINAL = 1 << 21,
    MEMBER_KIND_SHIFT = 24,
    MEMBER_KIND_MASK = 15,
};

// An array has the members of Object.
static Class *searched_class(const MemberReference *reference) {
    return reference->named->kind == CLASS_INSTANCE ? reference->named : library.classes.Object;
}

Field *member_resolve_field(Thread *t, const MemberReference *reference) {
    TRY_OR_NULL(class_link(t, searched_class(reference)));
    Field *field = field_resolve(t, NULL, searched_class(reference), reference->name, reference->descriptor);
    return field && (!reference->caller || field_check_constraints(t, reference->caller, field)) ? field : NULL;
}

static Opcode call_opcode(HandleKind kind) {
    switch (kind) {
    case REF_INVOKE_VIRTUAL: return OP_invokevirtual;
    case REF_INVOKE_STATIC: return OP_invokestatic;
    case REF_INVOKE_INTERFACE: return OP_invokeinterface;
    default: return OP_invokespecial;
    }
}

Method *member_resolve_method(Thread *t, const MemberReference *reference) {
    Class *cls = searched_class(reference);
    TRY_OR_NULL(class_link(t, cls));
    HandleKind kind = reference->kind;
    bool expects_interface = kind == REF_INVOKE_INTERFACE || (kind != REF_INVOKE_VIRTUAL && class_is_interface(cls));
    Method *method =
        method_resolve(t, reference->caller, cls, reference->name, reference->descriptor, expects_interface);
    TRY_OR_NULL(method);
    if (method_is_static(method) != (kind == REF_INVOKE_STATIC)) {
        throw_static_mismatch(t, method, call_opcode(kind));
        return NULL;
    }
    if (kind != REF_INVOKE_SPECIAL)
        return method;
    return resolve_special_target(t, reference->caller ? reference->caller : cls, cls, method);
}

static void set_class_and_flags(Object *member, const Class *cls, HandleKind kind, uint32_t flags) {
    heap_store(member, offsets.member_name_class, class_mirror(cls));
    OBJECT_FIELD(uint32_t, member, offsets.member_name_flags) = flags | (uint32_t)kind << MEMBER_KIND_SHIFT;
}

bool field_is_trusted_final(const Field *field) {
    const Class *holder = field->holder;
    return field->flags & ACC_FINAL &&
           (field_is_static(field) || holder->is_hidden ||
            (holder->flags & ACC_FINAL && symbol_is(holder->super->name, TEXT("java/lang/Record"))));
}

void member_name_set_field(Object *member, Field *field, bool is_setter) {
    HandleKind getter = field_is_static(field) ? REF_GET_STATIC : REF_GET_FIELD;
    HandleKind setter = field_is_static(field) ? REF_PUT_STATIC : REF_PUT_FIELD;
    uint32_t flags = field->flags | MEMBER_IS_FIELD | (field_is_trusted_final(field) ? MEMBER_TRUSTED_FINAL : 0);
    set_class_and_flags(member, field->holder, is_setter ? setter : getter, flags);
    OBJECT_FIELD(Field *, member, offsets.member_name_field) = field;
}

static HandleKind call_kind(const Method *method, const Class *named, bool dispatches) {
    if (method_is_static(method))
        return REF_INVOKE_STATIC;
    if (!dispatches || method->flags & (ACC_PRIVATE | ACC_FINAL) || method->holder->flags & ACC_FINAL ||
        method_is_constructor(method))
        return REF_INVOKE_SPECIAL;
    return class_is_interface(method->holder) && class_is_interface(named) ? REF_INVOKE_INTERFACE : REF_INVOKE_VIRTUAL;
}

Object *resolved_method_new(Thread *t, Method *method) {
    Object *resolved = object_new_checked(t, library.classes.ResolvedMethodName);
    TRY_OR_NULL(resolved);
    OBJECT_FIELD(Method *, resolved, offsets.resolved_method_target) = method;
    heap_store(resolved, offsets.resolved_method_holder, class_mirror(method->holder));
    return resolved;
}

uint32_t member_name_method_flags(const Method *method) {
    return (method->flags & ~METHOD_REPLACED) |
           (method_is_constructor(method) ? MEMBER_IS_CONSTRUCTOR : MEMBER_IS_METHOD) |
           (method->annotations & ANNOTATION_CALLER_SENSITIVE ? MEMBER_CALLER_SENSITIVE : 0);
}

bool member_name_set_method(Thread *t, Handle member, Method *method, const Class *named, bool dispatches) {
    Object *resolved = resolved_method_new(t, method);
    TRY(resolved);
    heap_store(deref(member), offsets.member_name_method, resolved);

    HandleKind kind = call_kind(method, named, dispatches);
    // The library takes an interface's method that a class inherits to be that class's.
    bool is_inherited = kind == REF_INVOKE_VIRTUAL && class_is_interface(method->holder);
    set_class_and_flags(deref(member), is_inherited ? named : method->holder, kind, member_name_method_flags(method));
    return true;
}

HandleKind member_name_kind(const Object *member) {
    return OBJECT_FIELD(uint32_t, member, offsets.member_name_flags) >> MEMBER_KIND_SHIFT & MEMBER_KIND_MASK;
}

Field *member_name_field(const Object *member) { return OBJECT_FIELD(Field *, member, offsets.member_name_field); }

Method *member_name_method(const Object *member) {
    const Object *resolved = heap_load(member, offsets.member_name_method);
    return resolved ? OBJECT_FIELD(Method *, resolved, offsets.resolved_method_target) : NULL;
}

Method *member_target_of(const Object *object) {
    if (object_is_instance(object, library.classes.MethodHandle))
        object = heap_load(heap_load(object, offsets.method_handle_form), offsets.lambda_form_entry);
    return object_is_instance(object, library.classes.MemberName) ? member_name_method(object) : NULL;
}
