// call.h: calling Java from C. `result` may be NULL. A reference in it is raw: put it in a handle before the next poll.
#pragma once

#include "threads/handles.h"

// Runs exactly this method, whose class's initialisation has at least begun. There is one Value for each parameter,
// the receiver first; references in them are raw, and are read before anything polls. Defined by interp/.
MUST_CHECK bool call_method(Thread *t, Method *method, const Value *arguments, Value *result);
// The same, faster, with a Value for each slot: a long or double is in the second of its two. An int's upper half is
// zero.
MUST_CHECK bool call_method_with_slots(Thread *t, Method *method, const Value *slots, Value *result);

// These look the method up as resolution does, and throw NoSuchMethodError if it isn't there. The variable arguments
// follow the descriptor: a Handle for each reference, and int, int64_t or double for the primitives.
MUST_CHECK bool call_static(Thread *t, Class *cls, const char *name, const char *descriptor, Value *result, ...);
MUST_CHECK bool call_virtual(Thread *t, Handle receiver, const char *name, const char *descriptor, Value *result, ...);
// Runs a constructor on an object that exists already.
MUST_CHECK bool call_constructor(Thread *t, Handle receiver, const char *descriptor, ...);
// Initialises the class, makes an instance and runs a constructor.
Object *call_new(Thread *t, Class *cls, const char *descriptor, ...);
