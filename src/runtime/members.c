#include "runtime/members.h"

#include "model/library.h"
#include "runtime/access.h"
#include "runtime/constraints.h"
#include "runtime/linking.h"
#include "runtime/method_handles.h"
#include "runtime/modules.h"
#include "runtime/throw.h"

Field *field_lookup(const Class *cls, Text name, Text descriptor) {
    for (; cls; cls = cls->super) {
        Field *field = class_declared_field(cls, name, descriptor);
        for (uint32_t i = 0; !field && i < cls->interface_count; i++)
            field = field_lookup(cls->interfaces[i], name, descriptor);
        if (field)
            return field;
    }
    return NULL;
}

static Method *inheritable_method(const Class *interface, const Symbol *name, const Symbol *descriptor) {
    Method *method = interface ? class_declared_method_named(interface, name, descriptor) : NULL;
    return method && !(method->flags & (ACC_STATIC | ACC_PRIVATE)) ? method : NULL;
}

static bool is_maximally_specific(const Class *cls, const Method *method) {
    for (uint32_t at = 0; at <= cls->itable_mask; at++) {
        const Class *other = cls->itable[at].interface;
        if (other && class_itable_entry(other, method->holder) &&
            inheritable_method(other, method->name, method->descriptor))
            return false;
    }
    return true;
}

Method *method_lookup_default(const Class *cls, const Symbol *name, const Symbol *descriptor, bool *several) {
    Method *found = NULL;
    *several = false;
    for (uint32_t at = 0; at <= cls->itable_mask; at++) {
        Method *method = inheritable_method(cls->itable[at].interface, name, descriptor);
        if (!method || method->kind == METHOD_ABSTRACT || !is_maximally_specific(cls, method))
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
    for (uint32_t at = 0; !found && at <= cls->itable_mask; at++) {
        Method *method = inheritable_method(cls->itable[at].interface, name, descriptor);
        if (method && is_maximally_specific(cls, method))
            found = method;
    }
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

static const char *access_word(uint16_t flags) {
    return flags & ACC_PROTECTED ? "protected " : flags & ACC_PRIVATE ? "private " : "";
}

// `member` is "field A.x" or "method 'void A.m()'".
static bool throw_inaccessible(Thread *t, const Class *caller, const Class *holder, uint16_t flags,
                               const Buffer *member) {
    BUFFER(where);
    modules_describe_pair(&where, caller, holder);
    return throw_new(t, ILLEGAL_ACCESS_ERROR, "class %s tried to access %s%s%s (%s)", CLASS_NAME(caller),
                     flags & ACC_ABSTRACT ? "abstract " : "", access_word(flags), buffer_string(member),
                     buffer_string(&where));
}

static bool check_constraints(Thread *t, const Class *caller, const Class *holder, const Symbol *name,
                              const Symbol *descriptor) {
    Text violated;
    if (caller->loader == holder->loader ||
        constraints_add_descriptor(caller->loader, holder->loader, symbol_text(descriptor), &violated))
        return true;
    return throw_new(t, LINKAGE_ERROR,
                     "loader constraint violation: when resolving %s \"%s\" the class loaders of the current class, "
                     "%s, and of the defining class, %s, have different Class objects for the type %.*s",
                     descriptor->chars[0] == '(' ? "method" : "field", name->chars, CLASS_NAME(caller),
                     CLASS_NAME(holder), TEXT_ARGS(violated));
}

static bool check_field(Thread *t, Class *caller, Class *cls, const Field *field) {
    bool is_allowed;
    TRY(access_to_member(t, caller, cls, field->holder, field->flags, &is_allowed));
    if (is_allowed)
        return check_constraints(t, caller, field->holder, field->name, field->descriptor);
    BUFFER(member);
    buffer_format(&member, "field %s.%s", CLASS_NAME(field->holder), field->name->chars);
    return throw_inaccessible(t, caller, field->holder, field->flags, &member);
}

Field *field_resolve(Thread *t, Class *caller, Class *cls, Text name, Text descriptor) {
    TRY_OR_NULL(class_link(t, cls));
    Field *field = field_lookup(cls, name, descriptor);
    if (!field) {
        throw_new(t, NO_SUCH_FIELD_ERROR, "%.*s", TEXT_ARGS(name));
        return NULL;
    }
    return !caller || check_field(t, caller, cls, field) ? field : NULL;
}

static bool check_method(Thread *t, Class *caller, Class *cls, const Method *method) {
    // An array's clone is public (JLS 10.7).
    bool is_allowed = class_is_array(cls) && symbol_is(method->name, TEXT("clone"));
    if (!is_allowed)
        TRY(access_to_member(t, caller, cls, method->holder, method->flags, &is_allowed));
    if (is_allowed)
        return method_is_polymorphic(method) ||
               check_constraints(t, caller, method->holder, method->name, method->descriptor);
    BUFFER(member);
    buffer_format(&member, "method '%s'", METHOD_NAME(method));
    return throw_inaccessible(t, caller, method->holder, method->flags, &member);
}

Method *method_resolve(Thread *t, Class *caller, Class *cls, Text name, Text descriptor, bool expects_interface) {
    if (class_is_interface(cls) != expects_interface) {
        throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "Found %s %s, but %s was expected",
                  expects_interface ? "class" : "interface", CLASS_NAME(cls),
                  expects_interface ? "interface" : "class");
        return NULL;
    }
    TRY_OR_NULL(class_link(t, cls));
    Method *method = method_lookup(cls, name, descriptor);
    if (!method)
        method = lookup_polymorphic(cls, name);
    if (!method || (method->name->chars[0] == '<' && method->holder != cls)) {
        BUFFER(signature);
        method_append_signature(&signature, cls, name, descriptor);
        throw_new(t, NO_SUCH_METHOD_ERROR, "'%s'", buffer_string(&signature));
        return NULL;
    }
    TRY_OR_NULL(!caller || check_method(t, caller, cls, method));
    if (method_is_polymorphic(method) && method_handle_intrinsic_kind(method) != METHOD_NATIVE)
        return method_handle_intrinsic(method, descriptor);
    return method;
}
