// linkage_errors.h: the errors of linking whose messages take some composing. The wording is HotSpot's.
// Each returns false. `violated` is the class on which two loaders disagree, as constraints.h gives it.
#pragma once

#include "classfile/opcodes.h"
#include "threads/thread.h"

// For a call that reached no method, or an abstract one. `receiver` and `selected` may be NULL.
bool throw_abstract_method(Thread *t, const Class *receiver, const Method *resolved, const Method *selected);
bool throw_conflicting_defaults(Thread *t, const Class *cls, const Method *resolved);
bool throw_not_implemented(Thread *t, const Class *receiver, const Class *interface);
bool throw_no_such_method(Thread *t, const Class *named, Text name, Text descriptor);
// `method` is of the wrong kind for the instruction, or kind of method handle, that has this opcode.
bool throw_static_mismatch(Thread *t, const Method *method, Opcode opcode);

bool throw_inaccessible_field(Thread *t, const Class *caller, const Field *field);
bool throw_inaccessible_method(Thread *t, const Class *caller, const Method *method);

bool throw_field_constraint(Thread *t, const Class *caller, const Field *field, Text violated);
bool throw_method_constraint(Thread *t, const Class *caller, const Class *named, const Method *method, Text violated);
// In `cls`, `selected` overrides or implements the other method.
bool throw_override_constraint(Thread *t, const Class *cls, const Method *selected, const Method *overridden,
                               Text violated);
// `loader` may not know `cls` by its name, since it has promised to mean `other`.
bool throw_loading_constraint(Thread *t, const Loader *loader, const Class *cls, const Class *other);
bool throw_duplicate_class(Thread *t, const Class *existing);
