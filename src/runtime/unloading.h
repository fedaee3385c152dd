// unloading.h: the runtime's side of a collection: its roots, and freeing the classes and loaders that died.
#pragma once

#include "gc/host.h"

extern const GcHost runtime_gc_host;
