// machine.h: what this process may use, within its container's limits, and the clocks.
#pragma once

#include "base/base.h"

uint32_t os_processor_count(void);
size_t os_memory_limit(void);
// Whether a control group limits its memory or its processor time.
bool os_is_contained(void);
// Raises the soft limit on open files to the hard one.
void os_raise_file_limit(void);
const char *os_host_name(void);
int os_process_id(void);
int64_t os_monotonic_nanos(void);
int64_t os_wall_clock_nanos(void);
// The processor time of all its threads.
int64_t os_process_cpu_nanos(void);
// Since the VM's library was loaded.
int64_t os_uptime_nanos(void);
