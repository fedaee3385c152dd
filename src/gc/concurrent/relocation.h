// relocation.h: the two phases that follow marking in satb mode. Each walks the marked objects, region by region.
// Both end early if work_is_suspended is set, and return whether they are done; the next call carries on.
#pragma once

#include "base/base.h"

// In the pause before each phase.
void relocation_prepare(void);
// Copies what is live in the collection set.
bool relocation_evacuate(uint32_t worker_count);
// Updates the references to it.
bool relocation_update(uint32_t worker_count);
