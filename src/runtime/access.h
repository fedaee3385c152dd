// access.h: access control and nests (JVMS 5.4.4).
#pragma once

#include "threads/thread.h"

// Never polls. From JDK 24 on there is no such thing.
bool access_has_security_manager(void);
// Never polls.
bool access_to_class_is_allowed(const Class *caller, const Class *target);
// Throws IllegalAccessError.
MUST_CHECK bool access_check_class(Thread *t, const Class *caller, const Class *target);
// `named` is the class through which the member was reached. False only if an exception is pending.
MUST_CHECK bool access_to_member(Thread *t, Class *caller, Class *named, Class *holder, uint16_t flags,
                                 bool *is_allowed);

// After access to a private member was refused: appends why either class is not in the nest that it claims, if so.
void access_explain_nests(Thread *t, Buffer *message, const Class *caller, const Class *holder);

// A class whose host can't be loaded, or disowns it, is its own host. NULL only for a VirtualMachineError.
Class *class_nest_host(Thread *t, Class *cls);
// The one kind of failure that reading a nest does not forgive.
bool exception_is_virtual_machine_error(const Object *exception);
