// archived_objects.h: the objects that the library's class initialisers ask the VM for before they compute them:
// the boot layer with its loaders, and a few caches. They are part of the base layer.
#pragma once

#include "threads/thread.h"

// In the run that writes the base layer, just after the module system has started and before anything has used it.
MUST_CHECK bool archived_objects_capture(Thread *t);
// What that captured: the contents of SECTION_OBJECTS.
Text archived_objects_section(void);

// CDS.initializeFromArchive. The class's archive field stays null if there is nothing for it.
MUST_CHECK bool archived_objects_provide(Thread *t, const Class *cls);
// CDS.defineArchivedModules.
MUST_CHECK bool archived_objects_define_modules(Thread *t);
