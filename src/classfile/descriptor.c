#include "classfile/descriptor.h"

#include "classfile/names.h"

BasicType type_of_letter(char letter) {
#define AS_TYPE(type, name, its_letter, log2_size) \
    case its_letter: return type;
    switch (letter) {
        PRIMITIVE_TYPES(AS_TYPE)
    case 'V': return TYPE_VOID;
    default: return TYPE_REFERENCE;
    }
#undef AS_TYPE
}

char type_letter(BasicType type) {
#define AS_LETTER(its_type, name, letter, log2_size) [its_type] = (letter),
    static const char letters[TYPE_LIMIT] = {[TYPE_REFERENCE] = 'L', [TYPE_VOID] = 'V', PRIMITIVE_TYPES(AS_LETTER)};
#undef AS_LETTER
    return letters[type];
}

const char *type_name(BasicType type) {
#define AS_NAME(its_type, name, letter, log2_size) [its_type] = #name,
    static const char *const names[TYPE_LIMIT] = {
        [TYPE_REFERENCE] = "object", [TYPE_VOID] = "void", PRIMITIVE_TYPES(AS_NAME)};
#undef AS_NAME
    return names[type];
}

bool parameters_next(Parameters *parameters) {
    const char *start = parameters->next, *last = start;
    if (*start == ')')
        return false;
    while (*last == '[')
        last++;
    if (*last == 'L')
        last = rawmemchr(last, ';');
    parameters->next = last + 1;
    parameters->type = type_of_letter(*start);
    parameters->text = (Text){start, (uint32_t)(last + 1 - start)};
    return true;
}

// A class name may hold a parenthesis, so the result can't be found by searching for one.
Text descriptor_result(Text descriptor) {
    Parameters parameters = parameters_of(descriptor);
    while (parameters_next(&parameters)) {
    }
    return text_slice(descriptor, (uint32_t)(parameters.next + 1 - descriptor.chars), descriptor.length);
}

uint32_t descriptor_parameter_count(Text descriptor) {
    uint32_t count = 0;
    for (Parameters p = parameters_of(descriptor); parameters_next(&p);)
        count++;
    return count;
}

uint32_t descriptor_parameter_slots(Text descriptor) {
    uint32_t slots = 0;
    for (Parameters p = parameters_of(descriptor); parameters_next(&p);)
        slots += type_slots(p.type);
    return slots;
}

void descriptor_append_type(Buffer *buffer, Text descriptor) {
    uint32_t dimensions = descriptor_dimensions(descriptor);
    if (descriptor.chars[dimensions] == 'L')
        buffer_append_replacing(buffer, text_slice(descriptor, dimensions + 1, descriptor.length - 1), '/', '.');
    else
        buffer_append(buffer, text_of(type_name(type_of_letter(descriptor.chars[dimensions]))));
    for (uint32_t i = 0; i < dimensions; i++)
        buffer_append(buffer, TEXT("[]"));
}

void descriptor_append_parameters(Buffer *buffer, Text descriptor) {
    for (Parameters p = parameters_of(descriptor); parameters_next(&p);) {
        if (p.text.chars != descriptor.chars + 1)
            buffer_append(buffer, TEXT(", "));
        descriptor_append_type(buffer, p.text);
    }
}

bool descriptor_is_valid_field(Text descriptor) {
    return names_check_field_descriptor(descriptor, SPELLING_ANY) == DESCRIPTOR_OK;
}

bool class_name_is_valid(Text name) { return names_is_legal(name, NAME_OF_CLASS, SPELLING_ANY); }

Text class_name_package(Text name) {
    const char *slash = name.length ? memrchr(name.chars, '/', name.length) : NULL;
    return text_slice(name, 0, slash ? (uint32_t)(slash - name.chars) : 0);
}
