// The natives of java.lang.invoke.MethodHandleNatives.
#include "gc/barrier.h"
#include "jdk/builtins.h"
#include "jdk/library_fields.h"
#include "runtime/boxes.h"
#include "runtime/compiled.h"
#include "runtime/loading.h"
#include "runtime/member_name.h"
#include "runtime/members.h"
#include "runtime/objects.h"
#include "runtime/reflected.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

// Lookup.UNCONDITIONAL. Such a lookup's class is a stand-in, and constrains no loader.
enum { LOOKUP_UNCONDITIONAL = 0x20 };

BUILTIN(do_nothing) { return true; }

BUILTIN(init_member) {
    Handle member = argument_handle(arguments, 0);
    const Object *reflected = argument_object(arguments, 1);
    if (object_is_instance(reflected, library.classes.ReflectField)) {
        member_name_set_field(deref(member), reflected_field(reflected), false);
        return true;
    }
    Method *method = reflected_method(reflected);
    // The library makes a polymorphic method's MemberName itself, when it finds that this one has stayed empty.
    return method_is_polymorphic(method) || member_name_set_method(t, member, method, method->holder, true);
}

static bool fill_text(Thread *t, Handle member, uint32_t offset, const Symbol *symbol) {
    if (heap_load(deref(member), offset))
        return true;
    const Object *string = string_intern_text(t, symbol_text(symbol));
    TRY(string);
    heap_store(deref(member), offset, string);
    return true;
}

// The library turns a descriptor into a type when it needs one.
BUILTIN(expand_member) {
    Handle member = argument_handle(arguments, 0);
    const Method *method = member_name_method(deref(member));
    const Field *field = member_name_field(deref(member));
    if (!method && !field)
        return throw_new(t, INTERNAL_ERROR, "nothing to expand");
    if (!heap_load(deref(member), offsets.member_name_class))
        heap_store(deref(member), offsets.member_name_class, class_mirror(method ? method->holder : field->holder));
    return fill_text(t, member, offsets.member_name_name, method ? method->name : field->name) &&
           fill_text(t, member, offsets.member_name_type, method ? method->descriptor : field->descriptor);
}

static void append_type(Buffer *buffer, const Object *type) {
    if (object_class(type) == library.classes.Class) {
        class_append_descriptor(buffer, mirror_class(type));
    } else if (object_class(type) == library.classes.MethodType) {
        const Object *parameters = heap_load(type, offsets.method_type_parameters);
        buffer_append_char(buffer, '(');
        for (int32_t i = 0; i < array_length(parameters); i++)
            class_append_descriptor(buffer, mirror_class(heap_load_element(parameters, i)));
        buffer_append_char(buffer, ')');
        class_append_descriptor(buffer, mirror_class(heap_load(type, offsets.method_type_result)));
    } else if (object_class(type) == library.classes.String) {
        string_append_utf8(buffer, type);
    }
}

static bool resolve_field_member(Thread *t, Handle member, const MemberReference *reference) {
    Field *field = member_resolve_field(t, reference);
    TRY(field);
    member_name_set_field(deref(member), field, reference->kind >= REF_PUT_FIELD);
    return true;
}

static bool resolve_method_member(Thread *t, Handle member, const MemberReference *reference) {
    Method *method = member_resolve_method(t, reference);
    TRY(method);
    // MethodHandle.invoke and its like run only with the appendix that linking a call gives them.
    if (method->info && method_is_polymorphic(method))
        return throw_new(t, NO_SUCH_METHOD_ERROR, "method resolution failed");
    return member_name_set_method(t, member, method, reference->named, reference->kind != REF_INVOKE_SPECIAL);
}

BUILTIN(resolve_member) {
    Handle member = argument_handle(arguments, 0);
    const Object *caller = argument_object(arguments, 1);
    bool checks_caller = caller && !(argument_int(arguments, 2) & LOOKUP_UNCONDITIONAL);
    bool is_speculative = argument_int(arguments, 3);
    const Object *mirror = heap_load(deref(member), offsets.member_name_class);
    const Object *name_string = heap_load(deref(member), offsets.member_name_name);
    const Object *type = heap_load(deref(member), offsets.member_name_type);
    if (!mirror || !name_string || !type)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "nothing to resolve");
    BUFFER(name);
    BUFFER(descriptor);
    string_append_utf8(&name, name_string);
    append_type(&descriptor, type);
    MemberReference reference = {member_name_kind(deref(member)), checks_caller ? mirror_class(caller) : NULL,
                                 mirror_class(mirror), buffer_text(&name), buffer_text(&descriptor)};

    bool is_field = handle_kind_is_field(reference.kind);
    // Each lambda form is first sought among the JDK's ready-made ones, and a miss should not cost an exception.
    if (is_speculative && !is_field && reference.named->kind == CLASS_INSTANCE &&
        !method_lookup(reference.named, reference.name, reference.descriptor) &&
        reference.named != library.classes.MethodHandle)
        return true;
    bool ok;
    if (reference.named->kind == CLASS_PRIMITIVE || text_equals(reference.name, TEXT("<clinit>")))
        ok = throw_new(t, is_field ? NO_SUCH_FIELD_ERROR : NO_SUCH_METHOD_ERROR, "%s resolution failed",
                       is_field ? "field" : "method");
    else
        ok = is_field ? resolve_field_member(t, member, &reference) : resolve_method_member(t, member, &reference);
    if (ok)
        *result = object_value(deref(member));
    else if (is_speculative)
        exception_take(t);
    return ok || is_speculative;
}

// NULL if it throws.
static const Field *field_argument(Thread *t, Arguments arguments, bool is_static) {
    const Field *field = member_name_field(argument_object(arguments, 0));
    if (field && field_is_static(field) == is_static)
        return field;
    throw_new(t, INTERNAL_ERROR, "%s field required", is_static ? "static" : "non-static");
    return NULL;
}

static bool field_offset(const Field *field, Value *result) {
    TRY(field);
    *result = long_value(field->offset);
    return true;
}

BUILTIN(object_field_offset) { return field_offset(field_argument(t, arguments, false), result); }
BUILTIN(static_field_offset) { return field_offset(field_argument(t, arguments, true), result); }

BUILTIN(static_field_base) {
    const Field *field = field_argument(t, arguments, true);
    TRY(field);
    *result = object_value(class_mirror(field->holder));
    return true;
}

// For the library's assertions: {offset, class} of a field, or {dispatch index, the member} of a method.
BUILTIN(get_member_info) {
    Handle member = argument_handle(arguments, 0);
    const Field *field = member_name_field(deref(member));
    HandleKind kind = member_name_kind(deref(member));
    int64_t index = -1;
    if (field)
        index = field->offset;
    else if (kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE)
        index = member_name_method(deref(member)) ? member_name_method(deref(member))->dispatch_index : 0;
    Handle boxed = handle_new(t, box_new(t, TYPE_LONG, long_value(index)));
    Object *info = deref(boxed) ? array_new(t, library.arrays[TYPE_REFERENCE], 2) : NULL;
    TRY(info);
    heap_store_element(info, 0, deref(boxed));
    heap_store_element(info, 1, field ? class_mirror(field->holder) : deref(member));
    *result = object_value(info);
    return true;
}

BUILTIN(set_call_site_target) {
    Handle site = argument_handle(arguments, 0);
    object_write(deref(site), offsets.call_site_target, TYPE_REFERENCE, true,
                 object_value(argument_object(arguments, 1)));
    compiled_call_site_changed(t, site.slot);
    return true;
}

// getMembers has no caller in the library, and copyOutBootstrapArguments serves only a VM that withholds arguments.
BUILTIN(refuse) { return throw_new(t, UNSUPPORTED_OPERATION_EXCEPTION, "Tamp does not implement this native"); }

#define NATIVES "java/lang/invoke/MethodHandleNatives"
const BuiltinEntry invoke_builtins[] = {
    {NATIVES, "registerNatives", NULL, do_nothing},
    {NATIVES, "init", NULL, init_member},
    {NATIVES, "expand", NULL, expand_member},
    {NATIVES, "resolve", NULL, resolve_member},
    {NATIVES, "objectFieldOffset", NULL, object_field_offset},
    {NATIVES, "staticFieldOffset", NULL, static_field_offset},
    {NATIVES, "staticFieldBase", NULL, static_field_base},
    {NATIVES, "getMemberVMInfo", NULL, get_member_info},
    {NATIVES, "setCallSiteTargetNormal", NULL, set_call_site_target},
    {NATIVES, "setCallSiteTargetVolatile", NULL, set_call_site_target},
    {NATIVES, "clearCallSiteContext", NULL, do_nothing}, // code that depends on a call site keeps its own record
    {NATIVES, "getNamedCon", NULL, do_nothing},          // the VM offers no constants to compare
    {NATIVES, "getMembers", NULL, refuse},
    {NATIVES, "copyOutBootstrapArguments", NULL, refuse},
    {0},
};
