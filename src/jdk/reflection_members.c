// Makes the Method, Constructor, Field, Parameter and RecordComponent objects. Members come in class file order,
// and a member's slot is its position there.
#include "jdk/reflection.h"
#include "jni/env.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/member_name.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"

#define ANNOTATIONS TEXT("RuntimeVisibleAnnotations")
#define TYPE_ANNOTATIONS TEXT("RuntimeVisibleTypeAnnotations")

// Method, Constructor and Field each declare these for themselves.
typedef struct {
    uint32_t holder, slot, modifiers, signature, annotations;
} MemberOffsets;

#define MEMBER_OFFSETS(cls)                                                                    \
    (MemberOffsets) {                                                                          \
        FIELD_OFFSET(cls, "clazz"), FIELD_OFFSET(cls, "slot"), FIELD_OFFSET(cls, "modifiers"), \
            FIELD_OFFSET(cls, "signature"), FIELD_OFFSET(cls, "annotations")                   \
    }

static MemberOffsets member_offsets(const Object *member) {
    const Class *cls = object_class(member);
    if (cls == library.classes.ReflectMethod)
        return MEMBER_OFFSETS(library.classes.ReflectMethod);
    if (cls == library.classes.ReflectField)
        return MEMBER_OFFSETS(library.classes.ReflectField);
    return MEMBER_OFFSETS(library.classes.ReflectConstructor);
}

static Class *member_holder(const Object *member, int32_t *slot) {
    MemberOffsets at = member_offsets(member);
    *slot = OBJECT_FIELD(int32_t, member, at.slot);
    return mirror_class(heap_load(member, at.holder));
}

Method *reflected_method(const Object *executable) {
    int32_t slot;
    const Class *holder = member_holder(executable, &slot);
    return &holder->methods[slot];
}

Field *reflected_field(const Object *field) {
    int32_t slot;
    const Class *holder = member_holder(field, &slot);
    return &holder->fields[slot];
}

// The handle holds null if it throws.
static Handle member_new(Thread *t, Class *kind, const Class *holder, const MemberInfo *info, ptrdiff_t slot) {
    Handle member = handle_new(t, object_new_checked(t, kind));
    TRY_OR(deref(member), null_handle);
    MemberOffsets at = member_offsets(deref(member));
    heap_store(deref(member), at.holder, class_mirror(holder));
    OBJECT_FIELD(int32_t, deref(member), at.slot) = (int32_t)slot;
    OBJECT_FIELD(int32_t, deref(member), at.modifiers) = info->flags;
    TRY_OR(store_field_result(t, member, at.signature, reflection_signature(t, holder, info->attributes)) &&
               store_field_result(t, member, at.annotations,
                                  reflection_annotations(t, holder, info->attributes, ANNOTATIONS)),
           null_handle);
    return member;
}

static Object *load_type(Thread *t, Loader *loader, Text descriptor) {
    return mirror_or_null(class_load_descriptor(t, loader, descriptor));
}

Object *reflected_parameter_types(Thread *t, Loader *loader, Text descriptor) {
    Class *types[MAX_ARGUMENT_SLOTS];
    uint32_t count = 0;
    for (Parameters p = parameters_of(descriptor); parameters_next(&p); count++)
        TRY_OR_NULL(types[count] = class_load_descriptor(t, loader, p.text));
    return reflection_class_array(t, types, count);
}

static Object *exception_types(Thread *t, const Method *method) {
    HANDLE_SCOPE(t);
    Bytes list = class_file_attribute(method->holder->file, method->info->attributes, TEXT("Exceptions"));
    Handle types = handle_new(t, array_new_of(t, library.classes.Class, (int32_t)index_list_count(list)));
    TRY_OR_NULL(deref(types));
    for (uint32_t i = 0; i < index_list_count(list); i++)
        TRY_OR_NULL(store_element_result(
            t, types, i, mirror_or_null(reflection_pool_class(t, method->holder, index_list_at(list, i)))));
    return deref(types);
}

// Method and Constructor each declare these too.
#define STORE_EXECUTABLE_FIELDS(t, member, method)                                                             \
    (STORE_FIELD(t, member, "parameterTypes",                                                                  \
                 reflected_parameter_types(t, (method)->holder->loader, symbol_text((method)->descriptor))) && \
     STORE_FIELD(t, member, "exceptionTypes", exception_types(t, method)) &&                                   \
     STORE_FIELD(t, member, "parameterAnnotations",                                                            \
                 method_annotations(t, method, TEXT("RuntimeVisibleParameterAnnotations"))))

static Object *method_annotations(Thread *t, const Method *method, Text name) {
    return reflection_annotations(t, method->holder, method->info->attributes, name);
}

Object *reflected_method_new(Thread *t, Method *method) {
    HANDLE_SCOPE(t);
    const Class *holder = method->holder;
    bool is_constructor = method->name->chars[0] == '<';
    Class *kind = is_constructor ? library.classes.ReflectConstructor : library.classes.ReflectMethod;
    Handle member = member_new(t, kind, holder, method->info, method - holder->methods);
    TRY_OR_NULL(deref(member));
    if (is_constructor)
        return STORE_EXECUTABLE_FIELDS(t, member, method) ? deref(member) : NULL;
    Text result = descriptor_result(symbol_text(method->descriptor));
    TRY_OR_NULL(STORE_EXECUTABLE_FIELDS(t, member, method) &&
                STORE_FIELD(t, member, "returnType", load_type(t, holder->loader, result)) &&
                STORE_FIELD(t, member, "name", string_intern_text(t, symbol_text(method->name))) &&
                STORE_FIELD(t, member, "annotationDefault", method_annotations(t, method, TEXT("AnnotationDefault"))));
    return deref(member);
}

static Bytes record_attribute(const Class *cls) { return reflection_class_attribute(cls, TEXT("Record")); }

bool reflection_is_record(const Class *cls) {
    return (cls->flags & ACC_FINAL) && cls->super && symbol_is(cls->super->name, TEXT("java/lang/Record")) &&
           record_attribute(cls).data;
}

Object *reflected_field_new(Thread *t, Field *field) {
    HANDLE_SCOPE(t);
    const Class *holder = field->holder;
    Handle member = member_new(t, library.classes.ReflectField, holder, field_info(field), field - holder->fields);
    TRY_OR_NULL(deref(member) &&
                STORE_FIELD(t, member, "type", load_type(t, holder->loader, symbol_text(field->descriptor))) &&
                STORE_FIELD(t, member, "name", string_intern_text(t, symbol_text(field->name))));
    OBJECT_FIELD(uint8_t, deref(member), NAMED_OFFSET(member, "trustedFinal")) = field_is_trusted_final(field);
    return deref(member);
}

// `kind` is Field, Method or Constructor.
static bool is_listed(const Class *cls, const Class *kind, uint32_t number, bool only_public) {
    if (kind == library.classes.ReflectField)
        return !only_public || (cls->fields[number].flags & ACC_PUBLIC);
    const Method *method = &cls->methods[number];
    bool is_of_kind =
        kind == library.classes.ReflectMethod ? method->name->chars[0] != '<' : method_is_constructor(method);
    return is_of_kind && (!only_public || (method->flags & ACC_PUBLIC));
}

static Object *declared_members(Thread *t, Class *cls, Class *kind, bool only_public) {
    HANDLE_SCOPE(t);
    TRY_OR_NULL(!cls->file || class_link(t, cls));
    bool wants_fields = kind == library.classes.ReflectField;
    uint32_t declared = !cls->file ? 0 : wants_fields ? cls->file->field_count : cls->file->method_count;
    int32_t count = 0;
    for (uint32_t i = 0; i < declared; i++)
        count += is_listed(cls, kind, i, only_public);
    Handle members = handle_new(t, array_new_of(t, kind, count));
    TRY_OR_NULL(deref(members));
    for (uint32_t i = 0, filled = 0; i < declared; i++) {
        if (!is_listed(cls, kind, i, only_public))
            continue;
        Object *member =
            wants_fields ? reflected_field_new(t, &cls->fields[i]) : reflected_method_new(t, &cls->methods[i]);
        TRY_OR_NULL(store_element_result(t, members, filled++, member));
    }
    return deref(members);
}

#define EXPORT_DECLARED(name, kind)                                                                  \
    JVM_EXPORT(jobjectArray, name, JNIEnv *env, jclass cls, jboolean only_public) {                  \
        ENTER_VM(env);                                                                               \
        return jni_local(t, declared_members(t, jni_class(cls), library.classes.kind, only_public)); \
    }
EXPORT_DECLARED(JVM_GetClassDeclaredFields, ReflectField)
EXPORT_DECLARED(JVM_GetClassDeclaredMethods, ReflectMethod)
EXPORT_DECLARED(JVM_GetClassDeclaredConstructors, ReflectConstructor)

JVM_EXPORT(jbyteArray, JVM_GetFieldTypeAnnotations, JNIEnv *env, jobject reflected) {
    ENTER_VM(env);
    const Field *field = reflected_field(jni_object(reflected));
    return jni_local(t, reflection_annotations(t, field->holder, field_info(field)->attributes, TYPE_ANNOTATIONS));
}

JVM_EXPORT(jbyteArray, JVM_GetMethodTypeAnnotations, JNIEnv *env, jobject reflected) {
    ENTER_VM(env);
    return jni_local(t, method_annotations(t, reflected_method(jni_object(reflected)), TYPE_ANNOTATIONS));
}

static Object *parameter_new(Thread *t, Class *kind, Handle executable, const uint8_t *entry, int32_t position) {
    HANDLE_SCOPE(t);
    const ClassFile *file = reflected_method(deref(executable))->holder->file;
    uint16_t name = read_u16(entry);
    TRY_OR_NULL(!name || reflection_check_pool_index(t, file, name, TAG_BIT(POOL_UTF8)));
    Handle parameter = handle_new(t, object_new(t, kind));
    TRY_OR_NULL(deref(parameter) &&
                STORE_FIELD(t, parameter, "name", name ? string_new(t, pool_utf8(file, name)) : NULL));
    heap_store(deref(parameter), FIELD_OFFSET(kind, "executable"), deref(executable));
    OBJECT_FIELD(int32_t, deref(parameter), FIELD_OFFSET(kind, "modifiers")) = read_u16(entry + 2);
    OBJECT_FIELD(int32_t, deref(parameter), FIELD_OFFSET(kind, "index")) = position;
    return deref(parameter);
}

static Object *parameters(Thread *t, Handle executable) {
    HANDLE_SCOPE(t);
    const Method *method = reflected_method(deref(executable));
    Bytes table = class_file_attribute(method->holder->file, method->info->attributes, TEXT("MethodParameters"));
    Class *kind = table.length ? class_load_system(t, "java/lang/reflect/Parameter") : NULL;
    TRY_OR_NULL(kind);
    uint32_t count = MIN(table.data[0], (table.length - 1) / 4);
    Handle array = handle_new(t, array_new_of(t, kind, (int32_t)count));
    TRY_OR_NULL(deref(array));
    for (uint32_t i = 0; i < count; i++)
        TRY_OR_NULL(store_element_result(
            t, array, i, parameter_new(t, kind, executable, table.data + 1 + (size_t)4 * i, (int32_t)i)));
    return deref(array);
}

JVM_EXPORT(jobjectArray, JVM_GetMethodParameters, JNIEnv *env, jobject executable) {
    ENTER_VM(env);
    return jni_local(t, parameters(t, jni_handle(executable)));
}

// `entry` is a record_component_info (JVMS 4.7.30).
static Object *record_component_new(Thread *t, Class *kind, const Class *record, const uint8_t *entry) {
    HANDLE_SCOPE(t);
    const ClassFile *file = record->file;
    Text name = pool_utf8(file, read_u16(entry)), type = pool_utf8(file, read_u16(entry + 2));
    Attributes attributes = {(uint32_t)(entry + 4 - file->bytes)};
    BUFFER(descriptor);
    buffer_format(&descriptor, "()%.*s", TEXT_ARGS(type));
    Method *accessor = class_declared_method(record, name, buffer_text(&descriptor));
    Handle component = handle_new(t, object_new(t, kind));
    TRY_OR_NULL(
        deref(component) && STORE_FIELD(t, component, "clazz", class_mirror(record)) &&
        STORE_FIELD(t, component, "name", string_intern_text(t, name)) &&
        STORE_FIELD(t, component, "type", load_type(t, record->loader, type)) &&
        STORE_FIELD(t, component, "accessor", accessor ? reflected_method_new(t, accessor) : NULL) &&
        STORE_FIELD(t, component, "signature", reflection_signature(t, record, attributes)) &&
        STORE_FIELD(t, component, "annotations", reflection_annotations(t, record, attributes, ANNOTATIONS)) &&
        STORE_FIELD(t, component, "typeAnnotations", reflection_annotations(t, record, attributes, TYPE_ANNOTATIONS)));
    return deref(component);
}

static const uint8_t *skip_attributes(const uint8_t *at) {
    uint32_t count = read_u16(at);
    for (at += 2; count; count--)
        at += 6 + read_u32(at + 2);
    return at;
}

static Object *record_components(Thread *t, Class *record) {
    HANDLE_SCOPE(t);
    Bytes table = record_attribute(record);
    Class *kind =
        table.data && class_link(t, record) ? class_load_system(t, "java/lang/reflect/RecordComponent") : NULL;
    TRY_OR_NULL(kind);
    Handle array = handle_new(t, array_new_of(t, kind, read_u16(table.data)));
    TRY_OR_NULL(deref(array));
    const uint8_t *entry = table.data + 2;
    for (uint32_t i = 0; i < read_u16(table.data); i++, entry = skip_attributes(entry + 4))
        TRY_OR_NULL(store_element_result(t, array, i, record_component_new(t, kind, record, entry)));
    return deref(array);
}

JVM_EXPORT(jobjectArray, JVM_GetRecordComponents, JNIEnv *env, jclass cls) {
    ENTER_VM(env);
    return jni_local(t, record_components(t, jni_class(cls)));
}
