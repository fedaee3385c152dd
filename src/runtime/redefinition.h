// redefinition.h: gives a loaded class new code, for an agent. Only the bodies of methods may differ.
// Nothing of the old version changes or is freed, so frames that run it carry on. Its methods are marked as replaced,
// which sends each later call to the new version (model/class.h).
#pragma once

#include "runtime/loading.h"
#include <jvmti.h>

typedef struct {
    Class *cls;
    Bytes bytes, untransformed;
} NewVersion;

bool class_is_redefinable(const Class *cls);
// The bytes that a retransformation starts from.
Bytes class_untransformed_bytes(const Class *cls);
// For a class that was transformed as it was loaded.
void class_keep_untransformed(Class *cls, Bytes bytes);

// Changes all of the classes at one instant, or none. The caller keeps them alive. Leaves no exception pending.
jvmtiError classes_redefine(Thread *t, const NewVersion *versions, uint32_t count);
