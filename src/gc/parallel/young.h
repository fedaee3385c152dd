// young.h: the young collection, which empties eden.
#pragma once

#include "base/base.h"

// In a pause, once the threads' buffers are retired. Adds to `copied_bytes`.
// False if some objects could not be copied. The heap is sound, but a full collection should follow.
bool young_collect(size_t *copied_bytes);
