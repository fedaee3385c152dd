#include "runtime/linkage_errors.h"
#include "runtime/access.h"
#include "runtime/loading.h"
#include "runtime/members.h"
#include "runtime/modules.h"
#include "runtime/throw.h"

// Like CLASS_NAME, these last until the enclosing block ends.
#define LOADER_NAME(loader) loader_name_into(&(NameText){{0}}, loader)
#define DOTTED(name) dotted_into(&(NameText){{0}}, name)

static const char *copy_into(NameText *text, const Buffer *buffer) {
    return memcpy(text->chars, buffer_string(buffer), MIN(buffer->length, sizeof text->chars - 1));
}

static const char *loader_name_into(NameText *text, const Loader *loader) {
    BUFFER(name);
    loader_append_name(&name, loader);
    return copy_into(text, &name);
}

static const char *dotted_into(NameText *text, Text internal) {
    BUFFER(name);
    buffer_append_replacing(&name, internal, '/', '.');
    return copy_into(text, &name);
}

static const char *kind_of(const Class *cls) {
    return class_is_interface(cls) ? "interface" : cls->flags & ACC_ABSTRACT ? "abstract class" : "class";
}

static const char *abstract_word(uint16_t flags) { return flags & ACC_ABSTRACT ? "abstract " : ""; }

bool throw_abstract_method(Thread *t, const Class *receiver, const Method *resolved, const Method *selected) {
    if (!receiver)
        return throw_new(t, ABSTRACT_METHOD_ERROR, "'%s'", METHOD_NAME(resolved));
    BUFFER(signature);
    method_append_signature(&signature, NULL, symbol_text(resolved->name), symbol_text(resolved->descriptor));
    BUFFER(note);
    if (selected && selected != resolved)
        buffer_format(&note, " Selected method is 'abstract %s'.", METHOD_NAME(selected));
    return throw_new(
        t, ABSTRACT_METHOD_ERROR,
        "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.%s",
        CLASS_NAME(receiver), abstract_word(resolved->flags), buffer_string(&signature), kind_of(resolved->holder),
        CLASS_NAME(resolved->holder), buffer_string(&note));
}

// In the order of their declarations. `seen` has a flag for each entry of the class's itable.
static void append_defaults(Buffer *list, const Class *cls, const Class *from, const Method *resolved, bool *seen) {
    if (from->super)
        append_defaults(list, cls, from->super, resolved, seen);
    for (uint32_t i = 0; i < from->interface_count; i++) {
        const Class *interface = from->interfaces[i];
        if (!class_visit_interface(cls, interface, seen))
            continue;
        const Method *method = method_maximally_specific(cls, interface, resolved->name, resolved->descriptor);
        if (method && method->kind != METHOD_ABSTRACT)
            buffer_format(list, " %s.%s", interface->name->chars, method->name->chars);
        append_defaults(list, cls, interface, resolved, seen);
    }
}

bool throw_conflicting_defaults(Thread *t, const Class *cls, const Method *resolved) {
    SCRATCH_ARENA(scratch);
    BUFFER(list);
    append_defaults(&list, cls, cls, resolved, ARENA_ARRAY(&scratch, bool, cls->itable_mask + 1));
    return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "Conflicting default methods:%s", buffer_string(&list));
}

bool throw_not_implemented(Thread *t, const Class *receiver, const Class *interface) {
    return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "Class %s does not implement the requested interface %s",
                     CLASS_NAME(receiver), CLASS_NAME(interface));
}

bool throw_no_such_method(Thread *t, const Class *named, Text name, Text descriptor) {
    bool is_supers_constructor = method_lookup(named, name, descriptor) != NULL;
    BUFFER(signature);
    method_append_signature(&signature, is_supers_constructor ? NULL : named, name, descriptor);
    if (is_supers_constructor)
        return throw_new(t, NO_SUCH_METHOD_ERROR, "%s: method '%s' not found", CLASS_NAME(named),
                         buffer_string(&signature));
    return throw_new(t, NO_SUCH_METHOD_ERROR, "'%s'", buffer_string(&signature));
}

bool throw_static_mismatch(Thread *t, const Method *method, Opcode opcode) {
    const char *expected = opcode == OP_invokestatic            ? "Expected static"
                           : class_is_interface(method->holder) ? "Expected instance not static"
                                                                : "Expecting non-static";
    return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR, "%s method '%s'", expected, METHOD_NAME(method));
}

// `member` is "field A.x" or "method 'void A.m()'".
static bool throw_inaccessible(Thread *t, const Class *caller, const Class *holder, uint16_t flags,
                               const Buffer *member) {
    const char *access = flags & ACC_PROTECTED ? "protected " : flags & ACC_PRIVATE ? "private " : "";
    BUFFER(where);
    modules_describe_pair(&where, caller, holder);
    buffer_append_char(&where, ')');
    if (flags & ACC_PRIVATE)
        access_explain_nests(t, &where, caller, holder);
    return throw_new(t, ILLEGAL_ACCESS_ERROR, "class %s tried to access %s%s%s (%s", CLASS_NAME(caller),
                     abstract_word(flags), access, buffer_string(member), buffer_string(&where));
}

bool throw_inaccessible_field(Thread *t, const Class *caller, const Field *field) {
    BUFFER(member);
    buffer_format(&member, "field %s.%s", CLASS_NAME(field->holder), field->name->chars);
    return throw_inaccessible(t, caller, field->holder, field->flags, &member);
}

bool throw_inaccessible_method(Thread *t, const Class *caller, const Method *method) {
    BUFFER(member);
    buffer_format(&member, "method '%s'", METHOD_NAME(method));
    return throw_inaccessible(t, caller, method->holder, method->flags, &member);
}

// Ends the message with where the classes are. `second` may be NULL.
static bool throw_with_places(Thread *t, Buffer *message, const Class *first, const Class *second) {
    buffer_append(message, TEXT(" ("));
    modules_describe_class(message, first, true);
    if (second) {
        buffer_append(message, TEXT("; "));
        modules_describe_class(message, second, true);
    }
    return throw_new(t, LINKAGE_ERROR, "%s)", buffer_string(message));
}

bool throw_field_constraint(Thread *t, const Class *caller, const Field *field, Text violated) {
    BUFFER(message);
    buffer_format(&message,
                  "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the "
                  "current class, %s, and the class loader %s for the field's defining %s, %s, have different Class "
                  "objects for type %s",
                  field->name->chars, DOTTED(violated), LOADER_NAME(caller->loader), CLASS_NAME(caller),
                  LOADER_NAME(field->holder->loader), kind_of(field->holder), CLASS_NAME(field->holder),
                  DOTTED(violated));
    return throw_with_places(t, &message, caller, field->holder);
}

bool throw_method_constraint(Thread *t, const Class *caller, const Class *named, const Method *method, Text violated) {
    BUFFER(message);
    buffer_format(&message, "loader constraint violation: when resolving %smethod '",
                  class_is_interface(named) ? "interface " : "");
    method_append_signature(&message, named, symbol_text(method->name), symbol_text(method->descriptor));
    buffer_format(&message,
                  "' the class loader %s of the current class, %s, and the class loader %s for the method's defining "
                  "class, %s, have different Class objects for the type %.*s used in the signature",
                  LOADER_NAME(caller->loader), caller->name->chars, LOADER_NAME(method->holder->loader),
                  method->holder->name->chars, TEXT_ARGS(violated));
    return throw_with_places(t, &message, caller, method->holder);
}

bool throw_override_constraint(Thread *t, const Class *cls, const Method *selected, const Method *overridden,
                               Text violated) {
    const Class *below = selected->holder, *above = overridden->holder;
    BUFFER(message);
    if (class_is_interface(above))
        buffer_format(&message,
                      "loader constraint violation in interface itable initialization for class %s: when selecting "
                      "method '%s' the class loader %s for super interface %s, and the class loader %s of the selected "
                      "method's %s, %s",
                      CLASS_NAME(cls), METHOD_NAME(overridden), LOADER_NAME(above->loader), CLASS_NAME(above),
                      LOADER_NAME(below->loader), kind_of(below), CLASS_NAME(below));
    else
        buffer_format(&message,
                      "loader constraint violation for class %s: when selecting overriding method '%s' the class "
                      "loader %s of the selected method's type %s, and the class loader %s for its super type %s",
                      CLASS_NAME(cls), METHOD_NAME(selected), LOADER_NAME(below->loader), CLASS_NAME(below),
                      LOADER_NAME(above->loader), CLASS_NAME(above));
    buffer_format(&message, " have different Class objects for the type %s used in the signature", DOTTED(violated));
    return class_is_interface(above) ? throw_with_places(t, &message, above, below)
                                     : throw_with_places(t, &message, below, above);
}

bool throw_loading_constraint(Thread *t, const Loader *loader, const Class *cls, const Class *other) {
    BUFFER(message);
    buffer_format(&message,
                  "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was "
                  "previously loaded by %s.",
                  LOADER_NAME(loader), kind_of(cls), CLASS_NAME(cls), kind_of(other), LOADER_NAME(other->loader));
    return throw_with_places(t, &message, other, NULL);
}

bool throw_duplicate_class(Thread *t, const Class *existing) {
    BUFFER(message);
    buffer_format(&message, "loader %s attempted duplicate %s definition for %s.", LOADER_NAME(existing->loader),
                  kind_of(existing), CLASS_NAME(existing));
    return throw_with_places(t, &message, existing, NULL);
}
