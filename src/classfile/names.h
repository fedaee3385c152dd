// names.h: whether text from a class file is legal as modified UTF-8, a name or a descriptor (JVMS 4.2, 4.3, 4.4.7).
#pragma once

#include "base/text.h"

enum { MAX_ARRAY_DIMENSIONS = 255 };

typedef enum { NAME_OF_CLASS, NAME_OF_FIELD, NAME_OF_METHOD } NameUse;
// Before version 49, names are Java identifiers. Every character outside ASCII is taken for a letter.
typedef enum { SPELLING_ANY, SPELLING_IDENTIFIERS } Spelling;
typedef enum { DESCRIPTOR_OK, DESCRIPTOR_MALFORMED, DESCRIPTOR_BAD_CLASS_NAME, DESCRIPTOR_TOO_DEEP } DescriptorFault;

bool names_is_utf8(Text text, bool allow_overlong);
// An array's name is a descriptor, and is not legal here.
bool names_is_legal(Text name, NameUse use, Spelling spelling);
DescriptorFault names_check_field_descriptor(Text descriptor, Spelling spelling);
DescriptorFault names_check_method_descriptor(Text descriptor, Spelling spelling);
