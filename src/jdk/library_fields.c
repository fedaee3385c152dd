// library_fields.c: what the class library calls the fields that the VM uses, and which ones the VM adds.
#include "jdk/library_fields.h"

#include <stdio.h>

typedef struct {
    const char *class_name;
    uint32_t *offset;
    const char *name;
    const char *injected_descriptor; // NULL if the library declares the field
} LibraryField;

#define DECLARED(class_name, member, name) \
    { class_name, &offsets.member, name, NULL }
#define INJECTED(class_name, member, descriptor) \
    { class_name, &offsets.member, "<" #member ">", descriptor }
#define LANG "java/lang/"
#define OBJECT "Ljava/lang/Object;"

static const LibraryField fields[] = {
    DECLARED(LANG "String", string_value, "value"),
    DECLARED(LANG "String", string_coder, "coder"),
    DECLARED(LANG "Class", mirror_loader, "classLoader"),
    DECLARED(LANG "Class", mirror_module, "module"),
    DECLARED(LANG "Class", mirror_component, "componentType"),
    DECLARED(LANG "Class", mirror_class_data, "classData"),
    INJECTED(LANG "Class", mirror_class_index, "I"),
    INJECTED(LANG "Class", mirror_size, "I"),
    INJECTED(LANG "Class", mirror_static_reference_count, "I"),
    INJECTED(LANG "Class", mirror_constants, OBJECT),
    INJECTED(LANG "Class", mirror_protection_domain, OBJECT),
    INJECTED(LANG "Class", mirror_signers, OBJECT),
    INJECTED(LANG "Class", mirror_array_mirror, OBJECT),
    INJECTED(LANG "Class", mirror_next_mirror, OBJECT),
    INJECTED(LANG "Class", mirror_initialization_error, OBJECT),
    DECLARED(LANG "ClassLoader", loader_parent, "parent"),
    DECLARED(LANG "ClassLoader", loader_name, "name"),
    DECLARED(LANG "ClassLoader", loader_name_and_id, "nameAndId"),
    DECLARED(LANG "ClassLoader", loader_unnamed_module, "unnamedModule"),
    DECLARED(LANG "ClassLoader", loader_parallel_lock_map, "parallelLockMap"),
    INJECTED(LANG "ClassLoader", loader_data, "J"),
    INJECTED(LANG "ClassLoader", loader_first_mirror, OBJECT),
    INJECTED(LANG "ClassLoader", loader_kept_alive, OBJECT),
    DECLARED(LANG "Module", module_loader, "loader"),
    DECLARED(LANG "Module", module_name, "name"),
    INJECTED(LANG "Module", module_data, "J"),
    INJECTED(LANG "Module", module_next, OBJECT),
    DECLARED(LANG "System", system_security, "security"),
    DECLARED(LANG "Throwable", throwable_backtrace, "backtrace"),
    DECLARED(LANG "Throwable", throwable_depth, "depth"),
    DECLARED(LANG "Throwable", throwable_message, "detailMessage"),
    DECLARED(LANG "Throwable", throwable_cause, "cause"),
    DECLARED(LANG "Throwable", throwable_stack_trace, "stackTrace"),
    DECLARED(LANG "ref/Reference", reference_referent, "referent"),
    DECLARED(LANG "ref/Reference", reference_next, "next"),
    DECLARED(LANG "ref/Reference", reference_discovered, "discovered"),
    DECLARED(LANG "ref/SoftReference", soft_reference_timestamp, "timestamp"),
    DECLARED(LANG "ref/SoftReference", soft_reference_clock, "clock"),
    DECLARED(LANG "Thread", thread_data, "eetop"),
    DECLARED(LANG "Thread", thread_id, "tid"),
    DECLARED(LANG "Thread", thread_name, "name"),
    DECLARED(LANG "Thread", thread_group, "group"),
    DECLARED(LANG "Thread", thread_priority, "priority"),
    DECLARED(LANG "Thread", thread_daemon, "daemon"),
    DECLARED(LANG "Thread", thread_status, "threadStatus"),
    DECLARED(LANG "Thread", thread_stack_size, "stackSize"),
    DECLARED(LANG "Thread", thread_interrupted, "interrupted"),
    DECLARED(LANG "Thread", thread_park_blocker, "parkBlocker"),
    DECLARED(LANG "invoke/MethodHandle", method_handle_type, "type"),
    DECLARED(LANG "invoke/MethodHandle", method_handle_form, "form"),
    DECLARED(LANG "invoke/MethodType", method_type_result, "rtype"),
    DECLARED(LANG "invoke/MethodType", method_type_parameters, "ptypes"),
    DECLARED(LANG "invoke/LambdaForm", lambda_form_entry, "vmentry"),
    DECLARED(LANG "invoke/MemberName", member_name_class, "clazz"),
    DECLARED(LANG "invoke/MemberName", member_name_name, "name"),
    DECLARED(LANG "invoke/MemberName", member_name_type, "type"),
    DECLARED(LANG "invoke/MemberName", member_name_flags, "flags"),
    DECLARED(LANG "invoke/MemberName", member_name_method, "method"),
    INJECTED(LANG "invoke/MemberName", member_name_field, "J"),
    INJECTED(LANG "invoke/ResolvedMethodName", resolved_method_target, "J"),
    INJECTED(LANG "invoke/ResolvedMethodName", resolved_method_holder, OBJECT),
    DECLARED(LANG "invoke/CallSite", call_site_target, "target"),
};

_Static_assert(COUNT_OF(fields) == sizeof offsets / sizeof(uint32_t), "each of LIBRARY_FIELDS has one row here");

uint32_t library_field_offset(const Class *cls, const char *name) {
    for (const Class *holder = cls; holder; holder = holder->super)
        for (uint32_t i = 0; i < holder->field_count + holder->injected_field_count; i++)
            if (strcmp(holder->fields[i].name->chars, name) == 0)
                return holder->fields[i].offset;
    (void)fprintf(stderr, "Error: Tamp does not support this JDK: %s has no field %s\n", cls->name->chars, name);
    exit(EXIT_FAILURE);
}

uint32_t library_injected_fields(Text class_name, InjectedField injected[MAX_INJECTED_FIELDS]) {
    uint32_t count = 0;
    for (const LibraryField *field = fields; field < fields + COUNT_OF(fields); field++)
        if (field->injected_descriptor && text_equals(class_name, text_of(field->class_name)))
            injected[count++] = (InjectedField){field->name, field->injected_descriptor};
    return count;
}

void library_note_class(Class *cls) {
#define AS_ROW(member, name) {&library.classes.member, name},
    static const struct {
        Class **place;
        const char *name;
    } rows[] = {LIBRARY_CLASSES(AS_ROW)};
#undef AS_ROW
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (strcmp(cls->name->chars, rows[i].name) == 0)
            *rows[i].place = cls;
}

void library_note_offsets(const Class *cls) {
    for (const LibraryField *field = fields; field < fields + COUNT_OF(fields); field++)
        if (strcmp(cls->name->chars, field->class_name) == 0)
            *field->offset = library_field_offset(cls, field->name);
}
