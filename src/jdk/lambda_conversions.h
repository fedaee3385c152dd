// lambda_conversions.h: how a lambda's class adapts values between its interface's method and the implementation.
// These are the conversions of LambdaMetafactory's specification, less some that no compiler asks for.
#pragma once

#include "classfile/class_writer.h"
#include "model/class.h"

// Emits the conversion of the value on the stack. Only with `may_cast` can a reference become anything but a
// supertype. False if there is no such conversion. It uses at most two more stack slots.
bool conversion_emit(ClassWriter *writer, const Class *from, const Class *to, bool may_cast);
// Whether there is one without a cast.
bool conversion_exists(const Class *from, const Class *to);
