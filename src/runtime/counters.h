// counters.h: totals that the floors above add to, and that monitoring reads.
#pragma once

#include "base/base.h"

typedef struct {
    _Atomic int64_t compilations, compile_nanos;
    _Atomic int64_t archivable_compilations;
} VmCounters;

extern VmCounters vm_counters;
