// profile_timer.h: a signal for each interval of CPU time that the process uses, on the thread that is using it.
#pragma once

#include "base/base.h"

// `sample` runs in the signal's handler.
bool os_profile_timer_start(int32_t interval_micros, void (*sample)(uintptr_t pc));
void os_profile_timer_stop(void);
