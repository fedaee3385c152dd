// members.h: looking fields and methods up by name, as resolution does (JVMS 5.4.3.2 to 5.4.3.4).
#pragma once

#include "threads/thread.h"

// These search supertypes too, and give NULL if there is none. They never poll.
Field *field_lookup(const Class *cls, Text name, Text descriptor);
Method *method_lookup(const Class *cls, Text name, Text descriptor);
// The method that `interface` declares, if no other superinterface of the class overrides it. `interface` may be NULL.
Method *method_maximally_specific(const Class *cls, const Class *interface, const Symbol *name,
                                  const Symbol *descriptor);
// The one non-abstract method among the maximally specific ones of the superinterfaces; failing that, NULL,
// with `*several` saying whether there was more than one.
Method *method_lookup_default(const Class *cls, const Symbol *name, const Symbol *descriptor, bool *several);
// The search of method selection: the nearest method like `resolved` that has none of the `skipped` flags,
// or else the default one.
Method *method_lookup_inherited(const Class *cls, const Method *resolved, uint16_t skipped, bool *several);

// MethodHandle's and VarHandle's native methods that take any descriptor (JVMS 2.9.3).
bool method_is_polymorphic(const Method *method);

// With the checks and errors of resolution. Access and loader constraints are checked unless `caller` is NULL.
// They link the member's holder, but not `cls`. A polymorphic method comes as resolve_method gives it.
Field *field_resolve(Thread *t, Class *caller, Class *cls, Text name, Text descriptor);
Method *method_resolve(Thread *t, Class *caller, Class *cls, Text name, Text descriptor, bool expects_interface);
MUST_CHECK bool field_check_constraints(Thread *t, const Class *caller, const Field *field);
