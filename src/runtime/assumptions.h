// assumptions.h: the questions behind code/dependency.h. A dependency holds while asking again gives the same answer.
// Only linked classes count, since no other has instances. None of these polls.
#pragma once

#include "code/dependency.h"
#include "threads/handles.h"

// These two take class_hierarchy_lock. The context is a class or an interface.
// Its only subtype that can have instances, itself included, or NULL.
Class *assumption_unique_concrete(Class *context);
// The one method that a call of `resolved` runs on every instance of the context, or NULL.
Method *assumption_unique_method(Class *context, Method *resolved);

// Needs class_hierarchy_lock. `objects` is the code's table.
bool assumption_holds(const Dependency *dependency, const Handle *objects);

// What code of `compiled_class` depends on if it holds this version of a method.
Dependency assumption_method_current(Method *method, Class *compiled_class);
// At a safepoint: throws away the code that holds methods of the class, and deoptimises its frames.
void assumptions_class_redefined(Thread *t, const Class *cls);
