// linking.h: linking and initialising classes (JVMS 5.4, 5.5), and selecting methods (5.4.6).
#pragma once

#include "threads/thread.h"

MUST_CHECK bool class_link(Thread *t, Class *cls);

MUST_CHECK bool class_initialize_slow(Thread *t, Class *cls);
// Also succeeds while this very thread is initialising the class.
static inline MUST_CHECK bool class_initialize(Thread *t, Class *cls) {
    return class_is_initialized(cls) || class_initialize_slow(t, cls);
}

// The method that a virtual or interface call of `resolved` runs on an instance of `receiver`. NULL if it throws.
// It polls only to throw. For a class's method, an abstract one may come back, and throws when it is called.
Method *method_select(Thread *t, Class *receiver, Method *resolved);
// The same for a linked class, but NULL instead of any exception or abstract method. Never polls.
Method *method_try_select(const Class *receiver, Method *resolved);

// Imposes the loader constraints of one method's overriding another in a class (JVMS 5.4.2). Polls only to throw.
MUST_CHECK bool method_check_override_constraints(Thread *t, const Class *cls, const Method *method,
                                                  const Method *overridden);
