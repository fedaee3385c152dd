// reflected.h: the objects of java.lang.reflect that stand for methods and fields. Defined by jdk/.
#pragma once

#include "threads/handles.h"

// From a Method or Constructor, and from a Field. They never poll.
Method *reflected_method(const Object *executable);
Field *reflected_field(const Object *field);

// A new Method or Constructor, and a new Field. NULL if it throws.
Object *reflected_method_new(Thread *t, Method *method);
Object *reflected_field_new(Thread *t, Field *field);

// A Class[] of the descriptor's parameter types, as the loader sees them. NULL if it throws.
Object *reflected_parameter_types(Thread *t, Loader *loader, Text descriptor);

// As Class.getSuperclass has it.
static inline Class *class_visible_super(const Class *cls) { return class_is_interface(cls) ? NULL : cls->super; }
