// continuation_natives.h: what stack walking needs to know of the library's continuations. No function here polls.
#pragma once

#include "runtime/continuation.h"
#include "runtime/park.h"

// The innermost running continuation of that ContinuationScope, or NULL.
const Mount *library_mount_in_scope(const Thread *t, const Object *scope);
// See continuation_copy.
bool library_copy_parked(const Object *continuation, ParkedCopy *copy);
// For a virtual thread of JDK 25. One that is mounted has its carrier's status instead.
ThreadStatus library_unmounted_status(const Object *thread);
