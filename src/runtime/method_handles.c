// Resolves the pool entries of java.lang.invoke (JVMS 5.4.3.5, 5.4.3.6), and hands them to the library's linker.
#include "runtime/method_handles.h"
#include "gc/barrier.h"
#include "gc/host.h"
#include "model/library.h"
#include "runtime/access.h"
#include "runtime/boxes.h"
#include "runtime/linker_calls.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

// For a call that gives an object, or NULL if it throws.
static bool keep(Handle handle, const Object *object) {
    handle_set(handle, object);
    return object != NULL;
}

Class *method_type_class(Thread *t, Class *caller, Text descriptor) {
    Class *cls = class_load_descriptor(t, caller->loader, descriptor);
    return cls && access_check_class(t, caller, cls) ? cls : NULL;
}

static bool make_method_type(Thread *t, Class *caller, Text descriptor, Handle result) {
    HANDLE_SCOPE(t);
    Handle classes = handle_new(t, NULL);
    TRY(keep(classes, array_new_of(t, library.classes.Class, (int32_t)descriptor_parameter_count(descriptor))));
    int32_t number = 0;
    for (Parameters parameters = parameters_of(descriptor); parameters_next(&parameters);) {
        const Class *cls = method_type_class(t, caller, parameters.text);
        TRY(cls);
        heap_store_element(deref(classes), number++, class_mirror(cls));
    }
    Class *returned = method_type_class(t, caller, descriptor_result(descriptor));
    return returned && linker_make_type(t, returned, classes, result);
}

// A MethodType for a method descriptor, a Class for a field descriptor.
static bool make_type(Thread *t, Class *caller, Text descriptor, Handle result) {
    if (descriptor.chars[0] == '(')
        return make_method_type(t, caller, descriptor, result);
    const Class *cls = method_type_class(t, caller, descriptor);
    return cls && keep(result, class_mirror(cls));
}

static const char *method_entry_name(bool is_interface) {
    return is_interface ? "CONSTANT_InterfaceMethodRef" : "CONSTANT_MethodRef";
}

static bool throw_wrong_entry(Thread *t, const MemberReference *member, uint32_t handle_index) {
    bool is_interface = class_is_interface(member->named);
    BUFFER(signature);
    method_append_signature(&signature, NULL, member->name, member->descriptor);
    return throw_new(t, INCOMPATIBLE_CLASS_CHANGE_ERROR,
                     "Inconsistent constant pool data in classfile for class %s. Method '%s' at index %u is %s and "
                     "should be %s",
                     member->named->name->chars, buffer_string(&signature), handle_index,
                     method_entry_name(!is_interface), method_entry_name(is_interface));
}

// Gives the pool index of the member.
static uint16_t read_reference(Thread *t, Pool *pool, uint32_t index, MemberReference *member) {
    const uint8_t *entry = pool_data(pool->file, index);
    PoolMember named = pool_member(pool->file, read_u16(entry + 1));
    *member =
        (MemberReference){entry[0], pool->owner, resolve_class(t, pool, named.owner), named.name, named.descriptor};
    return member->named ? read_u16(entry + 1) : 0;
}

Method *method_handle_member(Thread *t, Pool *pool, uint32_t index, MemberReference *member) {
    uint16_t member_index = read_reference(t, pool, index, member);
    TRY_OR_NULL(member_index);
    bool names_interface = pool_tag(pool->file, member_index) == POOL_INTERFACE_METHOD;
    TRY_OR_NULL(class_is_interface(member->named) == names_interface || throw_wrong_entry(t, member, index));
    return member_resolve_method(t, member);
}

static bool make_method_handle(Thread *t, Pool *pool, uint32_t index, Handle result) {
    HANDLE_SCOPE(t);
    // Resolving here gives the errors that the bytecode would, which the library can only approximate.
    MemberReference member;
    if (handle_kind_is_field(pool_data(pool->file, index)[0]))
        TRY(read_reference(t, pool, index, &member) && member_resolve_field(t, &member));
    else
        TRY(method_handle_member(t, pool, index, &member));
    Handle name = handle_new(t, NULL), type = handle_new(t, NULL);
    return make_type(t, pool->owner, member.descriptor, type) && keep(name, string_intern_text(t, member.name)) &&
           linker_make_handle(t, &member, name, type, result);
}

static BasicType constant_type(const ClassFile *file, uint32_t index) {
    switch (pool_tag(file, index)) {
    case POOL_INTEGER: return TYPE_INT;
    case POOL_FLOAT: return TYPE_FLOAT;
    case POOL_LONG: return TYPE_LONG;
    case POOL_DOUBLE: return TYPE_DOUBLE;
    case POOL_DYNAMIC: return type_of_letter(pool_member(file, index).descriptor.chars[0]);
    default: return TYPE_REFERENCE;
    }
}

static bool resolve_boxed(Thread *t, Pool *pool, uint32_t index, Handle result) {
    Value value;
    TRY(resolve_constant(t, pool, index, &value));
    BasicType type = constant_type(pool->file, index);
    if (type != TYPE_REFERENCE)
        return keep(result, box_new(t, type, value));
    handle_set(result, value_object(value));
    return true;
}

// `list` is a count and then pool indexes.
static bool resolve_arguments(Thread *t, Pool *pool, const uint8_t *list, Handle result) {
    int32_t count = read_u16(list);
    if (count == 0)
        return true;
    TRY(keep(result, array_new(t, library.arrays[TYPE_REFERENCE], count)));
    Handle argument = handle_new(t, NULL);
    for (int32_t i = 0; i < count; i++) {
        TRY(resolve_boxed(t, pool, read_u16(list += 2), argument));
        heap_store_element(deref(result), i, deref(argument));
    }
    if (count == 1 && deref(argument) && !class_is_array(object_class(deref(argument))))
        handle_set(result, deref(argument));
    return true;
}

// Its handles are in the caller's scope.
static bool resolve_bootstrap(Thread *t, Pool *pool, uint32_t index, Bootstrap *bootstrap) {
    *bootstrap = (Bootstrap){pool->owner,        index, handle_new(t, NULL), handle_new(t, NULL), handle_new(t, NULL),
                             handle_new(t, NULL)};
    PoolMember entry = pool_member(pool->file, index);
    const uint8_t *specifier = pool->file->bytes + pool->file->bootstraps[entry.owner];
    return resolve_boxed(t, pool, read_u16(specifier), bootstrap->method) &&
           keep(bootstrap->name, string_intern_text(t, entry.name)) &&
           make_type(t, pool->owner, entry.descriptor, bootstrap->type) &&
           resolve_arguments(t, pool, specifier + 2, bootstrap->arguments);
}

// JVMS 5.4.3.6: an Error passes as it is.
static bool fail_bootstrap(Thread *t) {
    if (object_is_instance(ref_object(t->exception), library.classes.Error))
        return false;
    return throw_wrapping(t, BOOTSTRAP_METHOD_ERROR, NO_TEXT);
}

static LinkedCall *linked_call_new(Thread *t, Class *caller, Method *target, Handle appendix) {
    // Nothing else need hold the class of a generated target.
    if (!class_is_permanent(target->holder))
        TRY_OR_NULL(class_constant_add(t, caller, handle_new(t, class_mirror(target->holder))));
    uint32_t constant = deref(appendix) ? class_constant_add(t, caller, appendix) : 0;
    if (exception_is_pending(t))
        return NULL;
    LinkedCall *call = METASPACE_NEW(caller->space, LinkedCall);
    *call = (LinkedCall){target, constant};
    return call;
}

static LinkedCall *call_of_member(Thread *t, Class *caller, Handle member, Handle appendix_box) {
    Method *target = deref(member) ? member_name_method(deref(member)) : NULL;
    if (target)
        return linked_call_new(t, caller, target, handle_new(t, heap_load_element(deref(appendix_box), 0)));
    throw_new(t, LINKAGE_ERROR, "bad value from MethodHandleNatives");
    return NULL;
}

static LinkedCall *call_of_generated(Thread *t, Class *caller, DirectCall direct) {
    Class *cls = direct.generated;
    Handle appendix = handle_new(t, NULL);
    TRY_OR_NULL(class_initialize(t, cls) && (!direct.passes_instance || keep(appendix, object_new(t, cls))));
    return linked_call_new(t, caller, &cls->methods[cls->method_count - 1], appendix);
}

LinkedCall *method_handle_link_call(Thread *t, Pool *pool, uint32_t index, const Method *declared) {
    HANDLE_SCOPE(t);
    PoolMember entry = pool_member(pool->file, index);
    Handle name = handle_new(t, NULL), type = handle_new(t, NULL);
    Handle appendix = handle_new(t, NULL), member = handle_new(t, NULL);
    TRY_OR_NULL(make_method_type(t, pool->owner, entry.descriptor, type) &&
                keep(name, string_intern_text(t, entry.name)) &&
                keep(appendix, array_new(t, library.arrays[TYPE_REFERENCE], 1)) &&
                linker_link_method(t, pool->owner, declared->holder, name, type, appendix, member));
    return call_of_member(t, pool->owner, member, appendix);
}

LinkedCall *method_handle_link_dynamic(Thread *t, Pool *pool, uint32_t index) {
    HANDLE_SCOPE(t);
    DirectCall direct = {0};
    // The library links the sites of a redefined class.
    bool ok = pool != &pool->owner->pool || linker_link_directly(t, pool->owner, index, &direct);
    if (direct.generated)
        return call_of_generated(t, pool->owner, direct);
    Bootstrap bootstrap;
    Handle appendix = handle_new(t, NULL), member = handle_new(t, NULL);
    if (ok && resolve_bootstrap(t, pool, index, &bootstrap) &&
        keep(appendix, array_new(t, library.arrays[TYPE_REFERENCE], 1)) &&
        linker_link_call_site(t, &bootstrap, appendix, member))
        return call_of_member(t, pool->owner, member, appendix);
    fail_bootstrap(t);
    return NULL;
}

bool method_handle_make_constant(Thread *t, Pool *pool, uint32_t index, Handle constant) {
    HANDLE_SCOPE(t);
    Bootstrap bootstrap;
    switch (pool_tag(pool->file, index)) {
    case POOL_METHOD_TYPE: return make_method_type(t, pool->owner, pool_text(pool->file, index), constant);
    case POOL_METHOD_HANDLE: return make_method_handle(t, pool, index, constant);
    default:
        return (resolve_bootstrap(t, pool, index, &bootstrap) && linker_link_constant(t, &bootstrap, constant)) ||
               fail_bootstrap(t);
    }
}
