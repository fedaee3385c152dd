// plan.h: what a collector provides. Both run in a pause, once the threads' buffers are retired, and empty eden.
#pragma once

#include "base/base.h"

// False if some objects could not be copied. The heap is sound, but a full collection should follow.
bool plan_collect_young(size_t *copied_bytes);

// A thorough one clears all soft references and leaves no dead space.
// Returns whether a thorough one could have freed more.
bool plan_collect_full(bool is_thorough);
