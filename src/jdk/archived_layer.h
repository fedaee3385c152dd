// archived_layer.h: what may be saved of the boot layer, and which runs it serves. The library trusts whatever it is
// given, so these decide.
#pragma once

#include "runtime/heap_image.h"

extern const ImagePolicy archived_layer_policy;

// Before the layer is saved: has the library put it where it will look for it.
MUST_CHECK bool archived_layer_prepare(Thread *t);
// Whether no option of this run has a say in the boot layer.
bool archived_layer_is_default(void);
// Whether this run would resolve the same modules. `modules` is from module_archive_write.
bool archived_layer_suits_options(Text modules);
// Follows --add-opens and its like, as the library does for a layer that it has made itself.
MUST_CHECK bool archived_layer_apply_options(Thread *t, Handle layer);
