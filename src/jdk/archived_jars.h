// archived_jars.h: defines a class-path class from the top layer, without inflating it from its jar.
// The application loader still searches its path, so shadowing and multi-release jars work as ever. The short cut is
// taken only if the entry it finds has the archived length and CRC, in an unsigned jar from which the loader itself has
// defined a class of the same package. Package, sealing and protection domain are then those of that class.
#pragma once

#include "threads/thread.h"

// After a loader has defined a class from `source`, its code source's URL.
void archived_jars_note(Class *cls, const char *source);
// For a loader that is about to search for a class, and holds its lock for the name. NULL if there is no short cut,
// or if an exception is pending.
Class *archived_jars_define(Thread *t, Loader *loader, Text name);
