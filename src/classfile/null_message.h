// null_message.h: says what an instruction could not do, and which expression was null, in HotSpot's words:
// Cannot read field "x" because "this.next" is null.
#pragma once

#include "classfile/class_file.h"

// False, with nothing appended, if the instruction at `bci` can't meet a null: the program made the exception itself.
bool null_message_append(Buffer *message, const ClassFile *file, const MemberInfo *method, uint32_t bci);
