// selection.c: selects the method that a virtual or interface call runs (JVMS 5.4.6).
#include "runtime/linking.h"

#include "runtime/linkage_errors.h"
#include "runtime/members.h"
#include "runtime/throw.h"

static Method *search(const Class *receiver, const Method *resolved, bool *several) {
    return method_lookup_inherited(receiver, resolved, ACC_STATIC | ACC_PRIVATE, several);
}

static Method *select_from_vtable(const Class *receiver, Method *resolved) {
    return resolved->dispatch_index == NO_DISPATCH_INDEX ? resolved
                                                         : class_vtables[receiver->index][resolved->dispatch_index];
}

static bool uses_itable(const Method *method) {
    return class_is_interface(method->holder) && method->dispatch_index != NO_DISPATCH_INDEX;
}

Method *method_try_select(const Class *receiver, Method *resolved) {
    if (!class_is_subtype(receiver, resolved->holder))
        return NULL;
    if (!uses_itable(resolved)) {
        Method *method = class_is_interface(receiver) ? NULL : select_from_vtable(receiver, resolved);
        return method && method->kind != METHOD_ABSTRACT ? method : NULL;
    }
    const ItableEntry *entry = class_itable_entry(receiver, resolved->holder);
    Method *method = entry && entry->methods ? LOAD_ACQUIRE(entry->methods[resolved->dispatch_index]) : NULL;
    if (method)
        return method;
    bool several;
    method = search(receiver, resolved, &several);
    return method && method->flags & ACC_PUBLIC && method->kind != METHOD_ABSTRACT ? method : NULL;
}

static bool check_selected(Thread *t, const Class *receiver, const Method *resolved, const Method *method,
                           bool several) {
    if (!method && several)
        return throw_conflicting_defaults(t, receiver, resolved);
    if (method && !(method->flags & ACC_PUBLIC))
        return throw_new(t, ILLEGAL_ACCESS_ERROR, "'%s'", METHOD_NAME(method));
    if (!method || method->kind == METHOD_ABSTRACT)
        return throw_abstract_method(t, receiver, resolved, method);
    return method_check_override_constraints(t, receiver, method, resolved);
}

Method *method_select(Thread *t, Class *receiver, Method *resolved) {
    if (!uses_itable(resolved))
        return select_from_vtable(receiver, resolved);
    ItableEntry *entry = class_itable_entry(receiver, resolved->holder);
    if (!entry) {
        throw_not_implemented(t, receiver, resolved->holder);
        return NULL;
    }
    Method **slot = &entry->methods[resolved->dispatch_index];
    Method *method = LOAD_ACQUIRE(*slot);
    if (method)
        return method;
    bool several = false;
    method = search(receiver, resolved, &several);
    TRY_OR_NULL(check_selected(t, receiver, resolved, method, several));
    STORE_RELEASE(*slot, method);
    return method;
}
