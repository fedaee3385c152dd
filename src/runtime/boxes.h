// boxes.h: Integer and the other wrappers of primitives.
#pragma once

#include "threads/handles.h"

Class *box_class(BasicType type);
// A new object, never a cached one. NULL if it throws.
Object *box_new(Thread *t, BasicType type, Value value);
// The primitive type that the object wraps, with its value; TYPE_REFERENCE if it is null or no wrapper. Never polls.
BasicType box_read(const Object *box, Value *value);
// A widening primitive conversion (JLS 5.1.2), or none if the types are equal. False if there is no such conversion.
bool value_widen(BasicType from, BasicType to, Value *value);
