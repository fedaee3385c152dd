#include "runtime/access.h"
#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

enum { JAVA_5_VERSION = 49, JAVA_11_VERSION = 55 };

bool access_has_security_manager(void) {
    return offsets.system_security && heap_load(class_mirror(library.classes.System), offsets.system_security);
}

// Reflection's generated accessors may reach anything.
static bool is_exempt(const Class *caller) {
    return library.classes.MagicAccessorImpl && class_is_subtype(caller, library.classes.MagicAccessorImpl);
}

static const Object *protection_domain(const Class *cls) {
    return heap_load(class_mirror(cls), offsets.mirror_protection_domain);
}

// Compilers before Java 5 emitted illegal accesses, which HotSpot lets pass within one jar on the class path.
static bool is_old_and_trusted(const Class *caller, const Class *target) {
    return caller->file->major_version < JAVA_5_VERSION && target->file &&
           target->file->major_version < JAVA_5_VERSION && caller->loader == target->loader &&
           caller->loader->is_builtin && protection_domain(caller) == protection_domain(target);
}

bool access_to_class_is_allowed(const Class *caller, const Class *target) {
    target = class_element(target);
    if (target->kind == CLASS_PRIMITIVE || class_same_package(caller, target))
        return true;
    if (target->flags & ACC_PUBLIC)
        return modules_allow_access(caller, target, NULL) || is_exempt(caller);
    return is_exempt(caller) || is_old_and_trusted(caller, target);
}

bool access_check_class(Thread *t, const Class *caller, const Class *target) {
    if (access_to_class_is_allowed(caller, target))
        return true;
    target = class_element(target);
    BUFFER(message);
    if (!(target->flags & ACC_PUBLIC) || modules_allow_access(caller, target, &message)) {
        buffer_format(&message, "failed to access class %s from class %s (", CLASS_NAME(target), CLASS_NAME(caller));
        modules_describe_pair(&message, target, caller);
        buffer_append_char(&message, ')');
    }
    return throw_new(t, ILLEGAL_ACCESS_ERROR, "%s", buffer_string(&message));
}

static bool is_subclass(const Class *cls, const Class *ancestor) {
    return cls == ancestor || (!class_is_interface(ancestor) && class_is_subtype(cls, ancestor));
}

static bool allows_protected(const Class *caller, const Class *named, const Class *holder, uint16_t flags) {
    return is_subclass(caller, holder) &&
           (flags & ACC_STATIC || is_subclass(caller, named) || is_subclass(named, caller));
}

bool access_to_member(Thread *t, Class *caller, Class *named, Class *holder, uint16_t flags, bool *is_allowed) {
    *is_allowed = flags & ACC_PUBLIC || caller == holder ||
                  (flags & ACC_PROTECTED && allows_protected(caller, named, holder, flags)) ||
                  (!(flags & ACC_PRIVATE) && class_same_package(caller, holder)) || is_exempt(caller) ||
                  is_old_and_trusted(caller, holder);
    if (*is_allowed || !(flags & ACC_PRIVATE))
        return true;
    const Class *caller_host = class_nest_host(t, caller);
    TRY(caller_host);
    const Class *holder_host = class_nest_host(t, holder);
    TRY(holder_host);
    *is_allowed = caller_host == holder_host;
    return true;
}

static Bytes nest_attribute(const Class *cls, Text name) {
    if (!cls->file || cls->is_hidden || cls->file->major_version < JAVA_11_VERSION)
        return (Bytes){0};
    return class_file_attribute(cls->file, cls->file->attributes, name);
}

static bool lists_nest_member(const Class *host, const Class *member) {
    Bytes members = nest_attribute(host, TEXT("NestMembers"));
    for (uint32_t at = 2; at < members.length; at += 2)
        if (symbol_is(member->name, pool_text(host->file, read_u16(members.data + at))))
            return true;
    return false;
}

bool exception_is_virtual_machine_error(const Object *exception) {
    for (const Class *cls = object_class(exception); cls; cls = cls->super)
        if (symbol_is(cls->name, TEXT("java/lang/VirtualMachineError")))
            return true;
    return false;
}

static Class *find_nest_host(Thread *t, Class *cls) {
    Bytes attribute = nest_attribute(cls, TEXT("NestHost"));
    if (!attribute.data)
        return cls;
    Class *host = class_load(t, cls->loader, pool_text(cls->file, read_u16(attribute.data)));
    if (host)
        return class_same_package(host, cls) && lists_nest_member(host, cls) ? host : cls;
    if (exception_is_virtual_machine_error(ref_object(t->exception)))
        return NULL;
    exception_take(t);
    return cls;
}

Class *class_nest_host(Thread *t, Class *cls) {
    Class *known = LOAD_ACQUIRE(cls->nest_host);
    if (known)
        return known;
    Class *host = find_nest_host(t, cls);
    TRY_OR_NULL(host);
    // The first answer stands, even if a loader gave another thread a different one.
    return __atomic_compare_exchange_n(&cls->nest_host, &known, host, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
               ? host
               : known;
}

static void append_with_loader(Buffer *message, const Class *cls) {
    buffer_format(message, "%s (loader: ", CLASS_NAME(cls));
    loader_append_name(message, cls->loader);
    buffer_append_char(message, ')');
}

// Loading the host again finds the reason, so that no class has to keep one.
static void explain_nest(Thread *t, Buffer *message, const Class *cls) {
    Bytes attribute = nest_attribute(cls, TEXT("NestHost"));
    if (!attribute.data || cls->nest_host != cls)
        return;
    Text name = pool_text(cls->file, read_u16(attribute.data));
    const Class *host = class_load(t, cls->loader, name);
    if (host) {
        buffer_append(message, TEXT(", (Type "));
        append_with_loader(message, cls);
        buffer_append(message, TEXT(" is not a nest member of type "));
        append_with_loader(message, host);
        buffer_format(message, ": %s",
                      class_same_package(host, cls) ? "current type is not listed as a nest member"
                                                    : "types are in different packages");
    } else {
        const Object *error = exception_take(t), *detail = heap_load(error, offsets.throwable_message);
        buffer_format(message, ", (Nest host resolution of %s with host %.*s failed: %s", CLASS_NAME(cls),
                      TEXT_ARGS(name), CLASS_NAME(object_class(error)));
        if (detail) {
            buffer_append(message, TEXT(": "));
            string_append_utf8(message, detail);
        }
    }
    buffer_append_char(message, ')');
}

void access_explain_nests(Thread *t, Buffer *message, const Class *caller, const Class *holder) {
    explain_nest(t, message, caller);
    explain_nest(t, message, holder);
}
