// constraints.h: loader constraints (JVMS 5.3.4): promises that two loaders mean the same class by a name.
// class_dictionary_lock guards them. None of these polls.
#pragma once

#include "model/class.h"

// Constrains each class that a field or method descriptor names. False, with that class's name in `*violated`,
// if the loaders already disagree.
bool constraints_add_descriptor(Loader *a, Loader *b, Text descriptor, Text *violated);
// With class_dictionary_lock held, just before the class is entered in loader->classes. False on a violation.
bool constraints_allow(Loader *loader, Class *cls);
// At a safepoint, before anything is freed: forgets the loaders that are dead, and their classes.
void constraints_unload(void);
