#include "runtime/resolve.h"

#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/access.h"
#include "runtime/boxes.h"
#include "runtime/call.h"
#include "runtime/linkage_errors.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/members.h"
#include "runtime/method_handles.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

typedef struct {
    LinkedCall call;
    Method *declared;
} PolymorphicCall;

static uint32_t entry_at(const Class *cls, uint32_t index) { return LOAD_ACQUIRE(cls->resolved[index]); }
static uint32_t tag_of(uint32_t entry) { return entry & RESOLVED_TAG_MASK; }
static uint32_t number_of(uint32_t entry) { return entry >> RESOLVED_TAG_BITS; }

// Of threads that race, the first decides for all.
static void settle(Class *cls, uint32_t index, uint32_t before, uint32_t entry) {
    __atomic_compare_exchange_n(&cls->resolved[index], &before, entry, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

static bool check_earlier_failure(Thread *t, const Class *cls, uint32_t index) {
    uint32_t entry = entry_at(cls, index);
    return tag_of(entry) != RESOLVED_FAILURE || class_repeat_failure(t, cls, number_of(entry));
}

// True if another thread has succeeded meanwhile, which then holds for this one too.
static bool settle_failure(Thread *t, Class *cls, uint32_t index) {
    uint32_t number = class_remember_failure(t, cls);
    TRY(number);
    settle(cls, index, 0, number << RESOLVED_TAG_BITS | RESOLVED_FAILURE);
    TRY(tag_of(entry_at(cls, index)) != RESOLVED_FAILURE);
    exception_take(t);
    return true;
}

static bool check_package_access(Thread *t, const Class *cls, const Class *target) {
    Object *domain = heap_load(class_mirror(cls), offsets.mirror_protection_domain);
    if (!domain || cls->loader == &boot_loader ||
        !heap_load(class_mirror(library.classes.System), offsets.system_security))
        return true;
    Method *check = class_declared_method(library.classes.ClassLoader, TEXT("checkPackageAccess"),
                                          TEXT("(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"));
    Value arguments[] = {object_value(loader_object(cls->loader)), object_value(class_mirror(class_element(target))),
                         object_value(domain)};
    return call_method(t, check, arguments, NULL);
}

static Class *load_named_class(Thread *t, Class *cls, uint32_t index) {
    // No loader knows a hidden class by name.
    if (index == cls->file->this_class)
        return cls;
    Class *target = class_load(t, cls->loader, pool_text(cls->file, index));
    return target && check_package_access(t, cls, target) && access_check_class(t, cls, target) ? target : NULL;
}

Class *resolve_class(Thread *t, Class *cls, uint32_t index) {
    if (!entry_at(cls, index)) {
        Class *target = load_named_class(t, cls, index);
        if (target)
            settle(cls, index, 0, meta_pointer(target).bits);
        else
            TRY_OR_NULL(settle_failure(t, cls, index));
    }
    return check_earlier_failure(t, cls, index) ? peek_class(cls, index) : NULL;
}

Field *resolve_field(Thread *t, Class *cls, uint32_t index) {
    Field *field = peek_field(cls, index);
    if (field)
        return field;
    PoolMember member = pool_member(cls->file, index);
    Class *owner = resolve_class(t, cls, member.owner);
    TRY_OR_NULL(owner && (field = field_resolve(t, cls, owner, member.name, member.descriptor)));
    settle(cls, index, 0, meta_pointer(field).bits);
    return field;
}

static const PolymorphicCall *peek_linked(const Class *cls, uint32_t index) {
    uint32_t entry = entry_at(cls, index);
    return tag_of(entry) == RESOLVED_LINKED_CALL ? meta_address((MetaPointer){entry - RESOLVED_LINKED_CALL}) : NULL;
}

Method *peek_method(const Class *cls, uint32_t index) {
    Method *method = peek_metadata(cls, index);
    const PolymorphicCall *linked = method ? NULL : peek_linked(cls, index);
    return linked ? linked->declared : method;
}

const LinkedCall *peek_polymorphic_call(const Class *cls, uint32_t index) {
    const PolymorphicCall *linked = peek_linked(cls, index);
    return linked ? &linked->call : NULL;
}

Method *resolve_method(Thread *t, Class *cls, uint32_t index) {
    Method *method = peek_method(cls, index);
    if (method)
        return method;
    PoolMember member = pool_member(cls->file, index);
    bool expects_interface = pool_tag(cls->file, index) == POOL_INTERFACE_METHOD;
    Class *owner = resolve_class(t, cls, member.owner);
    TRY_OR_NULL(owner && (method = method_resolve(t, cls, owner, member.name, member.descriptor, expects_interface)));
    settle(cls, index, 0, meta_pointer(method).bits);
    return method;
}

const LinkedCall *resolve_polymorphic_call(Thread *t, Class *cls, uint32_t index) {
    if (!peek_linked(cls, index)) {
        Method *declared = resolve_method(t, cls, index);
        const LinkedCall *call = declared ? method_handle_link_call(t, cls, index, declared) : NULL;
        TRY_OR_NULL(call);
        PolymorphicCall *linked = METASPACE_NEW(cls->space, PolymorphicCall);
        *linked = (PolymorphicCall){*call, declared};
        settle(cls, index, meta_pointer(declared).bits, meta_pointer(linked).bits + RESOLVED_LINKED_CALL);
    }
    return peek_polymorphic_call(cls, index);
}

Method *resolve_special_target(Thread *t, Class *caller, Class *named, Method *resolved) {
    Method *method = resolved;
    if (resolved->name->chars[0] == '<')
        return method;
    Class *start =
        named != caller && !class_is_interface(named) && class_is_subtype(caller, named) ? caller->super : named;
    bool several = false;
    if (start != named || resolved->holder != start)
        method = method_lookup_inherited(start, resolved, ACC_STATIC, &several);
    if (method && method->kind != METHOD_ABSTRACT)
        return method;
    if (several)
        throw_conflicting_defaults(t, start, resolved);
    else
        throw_abstract_method(t, NULL, method ? method : resolved, NULL);
    return NULL;
}

bool peek_constant(const Class *cls, uint32_t index, Value *value) {
    uint32_t entry = entry_at(cls, index);
    PoolTag tag = pool_tag(cls->file, index);
    if (tag_of(entry) == RESOLVED_CONSTANT) {
        Object *object = class_constant(cls, number_of(entry));
        *value = object_value(object);
        if (tag == POOL_DYNAMIC && type_of_letter(pool_member(cls->file, index).descriptor.chars[0]) != TYPE_REFERENCE)
            box_read(object, value);
        return true;
    }
    switch (tag) {
    case POOL_INTEGER:
    case POOL_FLOAT: value->bits = read_u32(pool_data(cls->file, index)); return true;
    case POOL_LONG:
    case POOL_DOUBLE: value->bits = read_u64(pool_data(cls->file, index)); return true;
    case POOL_CLASS:
        TRY(peek_class(cls, index));
        *value = object_value(class_mirror(peek_class(cls, index)));
        return true;
    default: return false;
    }
}

static bool make_constant(Thread *t, Class *cls, uint32_t index, Handle constant) {
    if (pool_tag(cls->file, index) != POOL_STRING)
        return method_handle_make_constant(t, cls, index, constant);
    handle_set(constant, string_intern_text(t, pool_text(cls->file, index)));
    return deref(constant) != NULL;
}

static bool resolve_object(Thread *t, Class *cls, uint32_t index) {
    TRY(check_earlier_failure(t, cls, index));
    // A dynamic constant may name itself.
    if ((uintptr_t)__builtin_frame_address(0) < t->os_stack_floor)
        return throw_stack_overflow(t);
    HANDLE_SCOPE(t);
    Handle constant = handle_new(t, NULL);
    if (!make_constant(t, cls, index, constant))
        return settle_failure(t, cls, index);
    uint32_t number = class_constant_add(t, cls, constant);
    TRY(number);
    settle(cls, index, 0, number << RESOLVED_TAG_BITS | RESOLVED_CONSTANT);
    return check_earlier_failure(t, cls, index);
}

bool resolve_constant(Thread *t, Class *cls, uint32_t index, Value *value) {
    if (peek_constant(cls, index, value))
        return true;
    TRY(pool_tag(cls->file, index) == POOL_CLASS ? resolve_class(t, cls, index) != NULL
                                                 : resolve_object(t, cls, index));
    return peek_constant(cls, index, value);
}
