// plan.h: what a collector provides. Both run in a pause, once the threads' buffers are retired, and empty eden.
#pragma once

#include "base/base.h"

// False if some objects could not be copied. The heap is sound, but a full collection should follow.
bool plan_collect_young(size_t *copied_bytes);

typedef struct {
    bool clears_soft;   // all soft references
    bool packs_tightly; // otherwise it may leave a little dead space, to save moving everything after it
} Thoroughness;

// Returns the ways in which it could have freed more.
Thoroughness plan_collect_full(Thoroughness thoroughness);
