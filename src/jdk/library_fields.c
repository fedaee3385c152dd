// library_fields.c: what the class library calls the fields that the VM uses, and which ones the VM adds.
#include "jdk/library_fields.h"

#include <stdio.h>

typedef struct {
    const char *class_name;
    uint32_t *offset;
    const char *name; // NULL if the library never declares it
    const char *injected_name, *injected_descriptor;
    bool is_optional;
} LibraryField;

#define DECLARED(class_name, member, name) \
    { class_name, &offsets.member, name }
#define OPTIONAL(class_name, member, name) \
    { class_name, &offsets.member, name, .is_optional = true }
// The injected field is used unless the library declares one of that name.
#define EITHER(class_name, member, name, descriptor) \
    { class_name, &offsets.member, name, "<" #member ">", descriptor }
#define INJECTED(class_name, member, descriptor) EITHER(class_name, member, NULL, descriptor)
// JDK 21 moved these to an object of their own.
#define THREAD_FIELD(member, name) \
    OPTIONAL(LANG "Thread", member, name), DECLARED(LANG "Thread$FieldHolder", member, name)
enum { THREAD_FIELD_COUNT = 5 };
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
    EITHER(LANG "Class", mirror_protection_domain, "protectionDomain", OBJECT),
    OPTIONAL(LANG "Class", mirror_modifiers, "modifiers"),
    OPTIONAL(LANG "Class", mirror_is_primitive, "primitive"),
    EITHER(LANG "Class", mirror_signers, "signers", OBJECT),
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
    OPTIONAL(LANG "System", system_security, "security"),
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
    OPTIONAL(LANG "Thread", thread_fields, "holder"),
    THREAD_FIELD(thread_group, "group"),
    THREAD_FIELD(thread_priority, "priority"),
    THREAD_FIELD(thread_daemon, "daemon"),
    THREAD_FIELD(thread_status, "threadStatus"),
    THREAD_FIELD(thread_stack_size, "stackSize"),
    DECLARED(LANG "Thread", thread_interrupted, "interrupted"),
    DECLARED(LANG "Thread", thread_park_blocker, "parkBlocker"),
    DECLARED("jdk/internal/vm/StackChunk", chunk_word_count, "sp"),
    INJECTED("jdk/internal/vm/StackChunk", chunk_words, OBJECT),
    INJECTED("jdk/internal/vm/StackChunk", chunk_references, OBJECT),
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
    EITHER(LANG "invoke/ResolvedMethodName", resolved_method_holder, "vmholder", OBJECT),
    DECLARED(LANG "invoke/CallSite", call_site_target, "target"),
};

_Static_assert(COUNT_OF(fields) - THREAD_FIELD_COUNT == sizeof offsets / sizeof(uint32_t),
               "each of LIBRARY_FIELDS has one row here");

uint32_t library_find_field(const Class *cls, const char *name) {
    for (const Class *holder = cls; holder; holder = holder->super)
        for (uint32_t i = 0; i < holder->field_count + holder->injected_field_count; i++)
            if (strcmp(holder->fields[i].name->chars, name) == 0)
                return holder->fields[i].offset;
    return 0;
}

uint32_t library_field_offset(const Class *cls, const char *name) {
    uint32_t offset = library_find_field(cls, name);
    if (offset)
        return offset;
    (void)fprintf(stderr, "Error: Tamp does not support this JDK: %s has no field %s\n", cls->name->chars, name);
    exit(EXIT_FAILURE);
}

uint32_t library_injected_fields(Text class_name, InjectedField injected[MAX_INJECTED_FIELDS]) {
    uint32_t count = 0;
    for (const LibraryField *field = fields; field < fields + COUNT_OF(fields); field++)
        if (field->injected_descriptor && text_equals(class_name, text_of(field->class_name)))
            injected[count++] = (InjectedField){field->injected_name, field->injected_descriptor};
    return count;
}

void library_note_class(Class *cls) {
#define AS_ROW(member, name) {&library.classes.member, name},
    static const struct {
        Class **place;
        const char *name;
    } rows[] = {LIBRARY_CLASSES(AS_ROW) OPTIONAL_LIBRARY_CLASSES(AS_ROW)};
#undef AS_ROW
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (strcmp(cls->name->chars, rows[i].name) == 0)
            *rows[i].place = cls;
}

static uint32_t offset_for(const Class *cls, const LibraryField *field) {
    uint32_t declared = field->name ? library_find_field(cls, field->name) : 0;
    if (declared || field->is_optional)
        return declared;
    return library_field_offset(cls, field->injected_name ? field->injected_name : field->name);
}

void library_note_offsets(const Class *cls) {
    for (const LibraryField *field = fields; field < fields + COUNT_OF(fields); field++)
        if (strcmp(cls->name->chars, field->class_name) == 0)
            *field->offset = offset_for(cls, field);
}
