// continuation_natives.h: what stack walking needs to know of the library's continuations. Neither function polls.
#pragma once

#include "runtime/continuation.h"

// The innermost running continuation of that ContinuationScope, or NULL.
const Mount *library_mount_in_scope(const Thread *t, const Object *scope);
// See continuation_copy.
bool library_copy_parked(const Object *continuation, ParkedCopy *copy);
