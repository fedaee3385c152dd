// exercise.h: puts one class file through everything in src/classfile, and checks what must hold of the results.
#pragma once

#include "base/text.h"

typedef enum { CLASS_MALFORMED, CLASS_UNVERIFIABLE, CLASS_ACCEPTED } Outcome;

// A class without stack maps can't be verified here, so its code is analysed only if `is_genuine`.
// Appends the message for a class that is refused. A broken invariant aborts.
Outcome exercise_class(Bytes bytes, bool is_genuine, Buffer *message);
