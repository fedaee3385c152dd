// constraints.h: loader constraints (JVMS 5.3.4): promises that two loaders mean the same class by a name.
// class_dictionary_lock guards them. None of these polls.
#pragma once

#include "model/class.h"

// Constrains each class that a field or method descriptor names. False, with that class's (or array's) name in
// `*violated`, if the loaders already disagree.
bool constraints_add_descriptor(Loader *a, Loader *b, Text descriptor, Text *violated);
// With class_dictionary_lock held, just before the class is entered in loader->classes. False on a violation.
bool constraints_allow(Loader *loader, Class *cls);
// After such a violation, and before the next poll: the class that the loader must mean by the name.
Class *constraints_promised(const Loader *loader, const Symbol *name);
// At a safepoint, before anything is freed: forgets the loaders that are dead, and their classes.
void constraints_unload(void);
