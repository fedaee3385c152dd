// compact.h: moves the live objects to where gc/parallel/forwarding.h says, updating all references on the way.
#pragma once

#include "base/base.h"

// Afterwards every region is old or free.
void compact_heap(uint32_t worker_count);
// How many region-crossing objects the worker updated after the moving ended.
uint32_t compact_deferred_count(uint32_t worker);
