// values.h: between the values of native code and those of Java. Neither direction polls.
#pragma once

#include "jni/env.h"

static inline Value jni_to_value(BasicType type, jvalue native) {
    switch (type) {
    case TYPE_BOOLEAN: return int_value(native.z != 0);
    case TYPE_BYTE: return int_value(native.b);
    case TYPE_CHAR: return int_value(native.c);
    case TYPE_SHORT: return int_value(native.s);
    case TYPE_INT:
    case TYPE_FLOAT: return int_value(native.i);
    case TYPE_LONG:
    case TYPE_DOUBLE: return long_value(native.j);
    case TYPE_REFERENCE: return object_value(jni_object(native.l));
    default: return long_value(0);
    }
}

// A reference becomes a new local one.
static inline jvalue jni_from_value(Thread *t, BasicType type, Value value) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow member is the low part of a wide one");
    return type == TYPE_REFERENCE ? (jvalue){.l = jni_local(t, value_object(value))} : (jvalue){.j = value.j};
}
