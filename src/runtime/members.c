#include "runtime/members.h"

#include "base/options.h"
#include "model/library.h"
#include "runtime/access.h"
#include "runtime/constraints.h"
#include "runtime/linkage_errors.h"
#include "runtime/linking.h"
#include "runtime/method_handles.h"
#include "runtime/throw.h"

static Field *search_fields(const Class *cls, const Class *from, Text name, Text descriptor, bool *seen) {
    for (; from; from = from->super) {
        Field *field = class_declared_field(from, name, descriptor);
        for (uint32_t i = 0; !field && i < from->interface_count; i++)
            if (class_visit_interface(cls, from->interfaces[i], seen))
                field = search_fields(cls, from->interfaces[i], name, descriptor, seen);
        if (field)
            return field;
    }
    return NULL;
}

Field *field_lookup(const Class *cls, Text name, Text descriptor) {
    Field *own = class_declared_field(cls, name, descriptor);
    if (own)
        return own;
    SCRATCH_ARENA(scratch);
    return search_fields(cls, cls, name, descriptor, ARENA_ARRAY(&scratch, bool, cls->itable_mask + 1));
}

static Method *inheritable_method(const Class *interface, const Symbol *name, const Symbol *descriptor) {
    Method *method = interface ? class_declared_method_named(interface, name, descriptor) : NULL;
    return method && !(method->flags & (ACC_STATIC | ACC_PRIVATE)) ? method : NULL;
}

Method *method_maximally_specific(const Class *cls, const Class *interface, const Symbol *name,
                                  const Symbol *descriptor) {
    Method *method = inheritable_method(interface, name, descriptor);
    for (uint32_t at = 0; method && at <= cls->itable_mask; at++) {
        const Class *other = cls->itable[at].interface;
        if (other && class_itable_entry(other, interface) && inheritable_method(other, name, descriptor))
            return NULL;
    }
    return method;
}

Method *method_lookup_default(const Class *cls, const Symbol *name, const Symbol *descriptor, bool *several) {
    Method *found = NULL;
    *several = false;
    for (uint32_t at = 0; at <= cls->itable_mask; at++) {
        Method *method = method_maximally_specific(cls, cls->itable[at].interface, name, descriptor);
        if (!method || method->kind == METHOD_ABSTRACT)
            continue;
        *several = found != NULL;
        if (*several)
            return NULL;
        found = method;
    }
    return found;
}

// Any will do (JVMS 5.4.3.3), but the choice shows in messages, so take a most specific one.
static Method *lookup_in_interfaces(const Class *cls, const Symbol *name, const Symbol *descriptor) {
    bool several;
    Method *found = method_lookup_default(cls, name, descriptor, &several);
    for (uint32_t at = 0; !found && at <= cls->itable_mask; at++)
        found = method_maximally_specific(cls, cls->itable[at].interface, name, descriptor);
    return found;
}

Method *method_lookup(const Class *cls, Text name_text, Text descriptor_text) {
    const Symbol *name = symbol_find(name_text), *descriptor = symbol_find(descriptor_text);
    if (!name || !descriptor)
        return NULL;
    for (const Class *holder = cls; holder; holder = holder->super) {
        Method *method = class_declared_method_named(holder, name, descriptor);
        bool is_hidden_from_interface = method && holder != cls && class_is_interface(cls) &&
                                        (method->flags & (ACC_PUBLIC | ACC_STATIC)) != ACC_PUBLIC;
        if (method && !is_hidden_from_interface)
            return method;
    }
    return lookup_in_interfaces(cls, name, descriptor);
}

Method *method_lookup_inherited(const Class *cls, const Method *resolved, uint16_t skipped, bool *several) {
    for (const Class *holder = cls; holder; holder = holder->super) {
        Method *method = class_declared_method_named(holder, resolved->name, resolved->descriptor);
        bool is_hidden_from_interface =
            method && holder != cls && class_is_interface(cls) && !(method->flags & ACC_PUBLIC);
        if (method && !(method->flags & skipped) && !is_hidden_from_interface)
            return method;
    }
    return method_lookup_default(cls, resolved->name, resolved->descriptor, several);
}

static bool is_handle_class(const Class *cls) {
    return cls == library.classes.MethodHandle || cls == library.classes.VarHandle;
}

bool method_is_polymorphic(const Method *method) {
    return is_handle_class(method->holder) && method->info &&
           (method->flags & (ACC_NATIVE | ACC_VARARGS)) == (ACC_NATIVE | ACC_VARARGS);
}

static Method *lookup_polymorphic(const Class *cls, Text name) {
    for (; cls; cls = cls->super)
        for (uint32_t i = 0; is_handle_class(cls) && i < cls->method_count; i++)
            if (symbol_is(cls->methods[i].name, name) && method_is_polymorphic(&cls->methods[i]))
                return &cls->methods[i];
    return NULL;
}

bool field_check_constraints(Thread *t, const Class *caller, const Field *field) {
    Text violated;
    return constraints_add_descriptor(caller->loader, field->holder->loader, symbol_text(field->descriptor),
                                      &violated) ||
           throw_field_constraint(t, caller, field, violated);
}

static bool check_field(Thread *t, Class *caller, Class *cls, const Field *field) {
    bool is_allowed;
    TRY(access_to_member(t, caller, cls, field->holder, field->flags, &is_allowed));
    return is_allowed ? field_check_constraints(t, caller, field) : throw_inaccessible_field(t, caller, field);
}

Field *field_resolve(Thread *t, Class *caller, Class *cls, Text name, Text descriptor) {
    Field *field = field_lookup(cls, name, descriptor);
    if (!field) {
        BUFFER(type);
        descriptor_append_type(&type, descriptor);
        if (options.jdk_version < 21)
            throw_new(t, NO_SUCH_FIELD_ERROR, "%.*s", TEXT_ARGS(name));
        else
            throw_new(t, NO_SUCH_FIELD_ERROR, "Class %s does not have member field '%s %.*s'", CLASS_NAME(cls),
                      buffer_string(&type), TEXT_ARGS(name));
        return NULL;
    }
    return (!caller || check_field(t, caller, cls, field)) && class_link(t, field->holder) ? field : NULL;
}

static bool check_method(Thread *t, Class *caller, Class *cls, const Method *method) {
    // An array's clone is public (JLS 10.7).
    bool is_allowed = class_is_array(cls) && symbol_is(method->name, TEXT("clone"));
    if (!is_allowed)
        TRY(access_to_member(t, caller, cls, method->holder, method->flags, &is_allowed));
    if (!is_allowed)
        return throw_inaccessible_method(t, caller, method);
    Text violated;
    return constraints_add_descriptor(caller->loader, method->holder->loader, symbol_text(method->descriptor),
                                      &violated) ||
           throw_method_constraint(t, caller, cls, method, violated);
}

Method *method_resolve(Thread *t, Class *caller, Class *cls, Text name, Text descriptor, bool expects_interface) {
    if (class_is_interface(cls) != expects_interface) {
        throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "Found %s %s, but %s was expected",
                  expects_interface ? "class" : "interface", CLASS_NAME(cls),
                  expects_interface ? "interface" : "class");
        return NULL;
    }
    Method *method = method_lookup(cls, name, descriptor);
    if (!method)
        method = lookup_polymorphic(cls, name);
    if (!method || (method->name->chars[0] == '<' && method->holder != cls)) {
        throw_no_such_method(t, cls, name, descriptor);
        return NULL;
    }
    if (method_is_polymorphic(method) && method_handle_is_intrinsic(method))
        method = method_handle_intrinsic(method, descriptor);
    return (!caller || check_method(t, caller, cls, method)) && class_link(t, method->holder) ? method : NULL;
}
