// profiler.h: -XX:Profile, which samples CPU time and writes stacks in the folded form that flame graphs are made from.
#pragma once

#include "base/text.h"

// On failure, appends one clear message.
bool profiler_start(Buffer *error);
// Once all threads have stopped.
void profiler_finish(void);
