#include "runtime/counters.h"

VmCounters vm_counters;
