// module_archive.h: saves the named modules, with their packages, reads and exports, and defines them again.
// The caller saves their java.lang.Module objects, and brings them back in the same order.
#pragma once

#include "threads/handles.h"

typedef LIST_OF(Object *) ObjectList;

// Appends the modules' objects to the list. False if an unnamed module has been read or exported to. Never polls.
bool module_archive_write(Buffer *output, ObjectList *objects);
bool module_archive_has(Text saved, Text name);
// `objects` is an Object[], with the first module's at `first`.
MUST_CHECK bool module_archive_define(Thread *t, Text saved, Handle objects, int32_t first);
