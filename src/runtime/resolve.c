#include "runtime/resolve.h"

#include "classfile/opcodes.h"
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

static uint32_t entry_at(const Pool *pool, uint32_t index) { return LOAD_ACQUIRE(pool->resolved[index]); }
static uint32_t tag_of(uint32_t entry) { return entry & RESOLVED_TAG_MASK; }
static uint32_t number_of(uint32_t entry) { return entry >> RESOLVED_TAG_BITS; }

// Of threads that race, the first decides for all.
static void settle(Pool *pool, uint32_t index, uint32_t before, uint32_t entry) {
    __atomic_compare_exchange_n(&pool->resolved[index], &before, entry, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

static bool check_earlier_failure(Thread *t, const Pool *pool, uint32_t index) {
    uint32_t entry = entry_at(pool, index);
    return tag_of(entry) != RESOLVED_FAILURE || class_repeat_failure(t, pool->owner, number_of(entry));
}

// If another thread has succeeded or failed meanwhile, its outcome holds for this one too.
static bool settle_failure(Thread *t, Pool *pool, uint32_t index) {
    uint32_t number = class_remember_failure(t, pool->owner);
    TRY(number);
    uint32_t own = number << RESOLVED_TAG_BITS | RESOLVED_FAILURE;
    settle(pool, index, 0, own);
    TRY(entry_at(pool, index) != own);
    exception_take(t);
    return check_earlier_failure(t, pool, index);
}

static bool check_package_access(Thread *t, const Class *cls, const Class *target) {
    Object *domain = heap_load(class_mirror(cls), offsets.mirror_protection_domain);
    if (!domain || cls->loader == &boot_loader || !access_has_security_manager())
        return true;
    Method *check = class_declared_method(library.classes.ClassLoader, TEXT("checkPackageAccess"),
                                          TEXT("(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"));
    Value arguments[] = {object_value(loader_object(cls->loader)), object_value(class_mirror(class_element(target))),
                         object_value(domain)};
    return call_method(t, check, arguments, NULL);
}

static Class *load_named_class(Thread *t, Pool *pool, uint32_t index) {
    // No loader knows a hidden class by name.
    if (index == pool->file->this_class)
        return pool->owner;
    Class *target = class_load(t, pool->owner->loader, pool_text(pool->file, index));
    return target && check_package_access(t, pool->owner, target) && access_check_class(t, pool->owner, target) ? target
                                                                                                                : NULL;
}

Class *resolve_class(Thread *t, Pool *pool, uint32_t index) {
    if (!entry_at(pool, index)) {
        Class *target = load_named_class(t, pool, index);
        if (target)
            settle(pool, index, 0, meta_pointer(target).bits);
        else
            TRY_OR_NULL(settle_failure(t, pool, index));
    }
    return check_earlier_failure(t, pool, index) ? peek_class(pool, index) : NULL;
}

Field *resolve_field(Thread *t, Pool *pool, uint32_t index) {
    Field *field = peek_field(pool, index);
    if (field)
        return field;
    PoolMember member = pool_member(pool->file, index);
    Class *owner = resolve_class(t, pool, member.owner);
    TRY_OR_NULL(owner && (field = field_resolve(t, pool->owner, owner, member.name, member.descriptor)));
    settle(pool, index, 0, meta_pointer(field).bits);
    return field;
}

static const PolymorphicCall *peek_linked(const Pool *pool, uint32_t index) {
    uint32_t entry = entry_at(pool, index);
    return tag_of(entry) == RESOLVED_LINKED_CALL ? meta_address((MetaPointer){entry - RESOLVED_LINKED_CALL}) : NULL;
}

Method *peek_method(const Pool *pool, uint32_t index) {
    Method *method = peek_metadata(pool, index);
    const PolymorphicCall *linked = method ? NULL : peek_linked(pool, index);
    return linked ? linked->declared : method;
}

const LinkedCall *peek_polymorphic_call(const Pool *pool, uint32_t index) {
    const PolymorphicCall *linked = peek_linked(pool, index);
    return linked ? &linked->call : NULL;
}

Method *resolve_method(Thread *t, Pool *pool, uint32_t index) {
    Method *method = peek_method(pool, index);
    if (method)
        return method;
    PoolMember member = pool_member(pool->file, index);
    bool expects_interface = pool_tag(pool->file, index) == POOL_INTERFACE_METHOD;
    Class *owner = resolve_class(t, pool, member.owner);
    TRY_OR_NULL(owner &&
                (method = method_resolve(t, pool->owner, owner, member.name, member.descriptor, expects_interface)));
    settle(pool, index, 0, meta_pointer(method).bits);
    return method;
}

const LinkedCall *resolve_polymorphic_call(Thread *t, Pool *pool, uint32_t index) {
    if (!peek_linked(pool, index)) {
        Method *declared = resolve_method(t, pool, index);
        const LinkedCall *call = declared ? method_handle_link_call(t, pool, index, declared) : NULL;
        TRY_OR_NULL(call);
        PolymorphicCall *linked = METASPACE_NEW(pool->owner->space, PolymorphicCall);
        *linked = (PolymorphicCall){*call, declared};
        settle(pool, index, meta_pointer(declared).bits, meta_pointer(linked).bits + RESOLVED_LINKED_CALL);
    }
    return peek_polymorphic_call(pool, index);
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

bool peek_constant(const Pool *pool, uint32_t index, Value *value) {
    uint32_t entry = entry_at(pool, index);
    PoolTag tag = pool_tag(pool->file, index);
    if (tag_of(entry) == RESOLVED_CONSTANT) {
        Object *object = class_constant(pool->owner, number_of(entry));
        *value = object_value(object);
        if (tag == POOL_DYNAMIC && type_of_letter(pool_member(pool->file, index).descriptor.chars[0]) != TYPE_REFERENCE)
            box_read(object, value);
        return true;
    }
    switch (tag) {
    case POOL_INTEGER:
    case POOL_FLOAT: value->bits = read_u32(pool_data(pool->file, index)); return true;
    case POOL_LONG:
    case POOL_DOUBLE: value->bits = read_u64(pool_data(pool->file, index)); return true;
    case POOL_CLASS:
        TRY(peek_class(pool, index));
        *value = object_value(class_mirror(peek_class(pool, index)));
        return true;
    default: return false;
    }
}

static bool make_constant(Thread *t, Pool *pool, uint32_t index, Handle constant) {
    if (pool_tag(pool->file, index) != POOL_STRING)
        return method_handle_make_constant(t, pool, index, constant);
    handle_set(constant, string_intern_text(t, pool_text(pool->file, index)));
    return deref(constant) != NULL;
}

static bool resolve_object(Thread *t, Pool *pool, uint32_t index) {
    TRY(check_earlier_failure(t, pool, index));
    // A dynamic constant may name itself.
    if (thread_os_stack_is_full(t))
        return throw_stack_overflow(t);
    HANDLE_SCOPE(t);
    Handle constant = handle_new(t, NULL);
    if (!make_constant(t, pool, index, constant))
        return settle_failure(t, pool, index);
    uint32_t number = class_constant_add(t, pool->owner, constant);
    TRY(number);
    settle(pool, index, 0, number << RESOLVED_TAG_BITS | RESOLVED_CONSTANT);
    return check_earlier_failure(t, pool, index);
}

bool resolve_constant(Thread *t, Pool *pool, uint32_t index, Value *value) {
    if (peek_constant(pool, index, value))
        return true;
    TRY(pool_tag(pool->file, index) == POOL_CLASS ? resolve_class(t, pool, index) != NULL
                                                  : resolve_object(t, pool, index));
    return peek_constant(pool, index, value);
}

const LinkedCall *peek_linked_site(const Method *method, uint32_t bci) {
    const uint8_t *instruction = method_code_info(method).bytecode + bci;
    if (*instruction != OP_invokedynamic)
        return peek_polymorphic_call(method->pool, read_u16(instruction + 1));
    TRY_OR_NULL(LOAD_ACQUIRE(method->code));
    const LinkedCall *linked = meta_address((MetaPointer){LOAD_ACQUIRE(profile_call(method, bci)->target.bits)});
    return linked && linked->target ? linked : NULL;
}
