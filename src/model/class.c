// class.c: questions that a class answers by itself.
#include "model/class.h"

Mutex class_hierarchy_lock;

bool class_is_subtype_slow(const Class *cls, const Class *target) {
    if (class_is_interface(target))
        return class_itable_entry(cls, target) != NULL;
    if (class_is_array(target))
        return class_is_array(cls) && class_is_subtype(cls->component, target->component);
    while (cls && cls != target)
        cls = cls->super;
    return cls != NULL;
}

Class *class_element(const Class *cls) {
    while (class_is_array(cls))
        cls = cls->component;
    return class_table[cls->index];
}

bool class_same_package(const Class *a, const Class *b) { return a->package == b->package; }

Method *class_declared_method_named(const Class *cls, const Symbol *name, const Symbol *descriptor) {
    for (Method *method = cls->methods; method < cls->methods + cls->method_count; method++)
        if (method->name == name && method->descriptor == descriptor)
            return method;
    return NULL;
}

Method *class_declared_method(const Class *cls, Text name, Text descriptor) {
    return class_declared_method_named(cls, symbol_find(name), symbol_find(descriptor));
}

Field *class_declared_field(const Class *cls, Text name, Text descriptor) {
    const Symbol *symbol = cls->field_count > 0 ? symbol_find(name) : NULL;
    for (Field *field = cls->fields; symbol && field < cls->fields + cls->field_count; field++)
        if (field->name == symbol && (!descriptor.chars || symbol_is(field->descriptor, descriptor)))
            return field;
    return NULL;
}

void class_append_name(Buffer *buffer, const Class *cls) {
    buffer_append_replacing(buffer, symbol_text(cls->name), '/', '.');
    if (class_element(cls)->is_hidden)
        *strrchr(buffer->chars, '+') = '/';
}

void class_append_descriptor(Buffer *buffer, const Class *cls) {
    if (cls->kind == CLASS_PRIMITIVE)
        buffer_append_char(buffer, type_letter(cls->element_type));
    else if (class_is_array(cls))
        buffer_append(buffer, symbol_text(cls->name));
    else
        buffer_format(buffer, "L%s;", cls->name->chars);
}

void method_append_signature(Buffer *buffer, const Class *holder, Text name, Text descriptor) {
    descriptor_append_type(buffer, descriptor_result(descriptor));
    buffer_append_char(buffer, ' ');
    if (holder) {
        class_append_name(buffer, holder);
        buffer_append_char(buffer, '.');
    }
    buffer_format(buffer, "%.*s(", TEXT_ARGS(name));
    descriptor_append_parameters(buffer, descriptor);
    buffer_append_char(buffer, ')');
}

void method_append_name(Buffer *buffer, const Method *method) {
    method_append_signature(buffer, method->holder, symbol_text(method->name), symbol_text(method->descriptor));
}
