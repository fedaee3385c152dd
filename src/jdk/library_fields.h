// library_fields.h: finds the class library's private fields by name.
#pragma once

#include "model/library.h"

// The offset of a field of the class or a superclass. A library without it is not supported: the VM says so and exits.
uint32_t library_field_offset(const Class *cls, const char *name);

// The same, but 0 if there is none.
uint32_t library_find_field(const Class *cls, const char *name);

// The first, looked up once for each place that uses it. The class must be the same each time, or a subclass.
#define FIELD_OFFSET(cls, name)                              \
    __extension__({                                          \
        static _Atomic uint32_t cached_offset;               \
        if (UNLIKELY(!cached_offset))                        \
            cached_offset = library_field_offset(cls, name); \
        (uint32_t) cached_offset;                            \
    })
