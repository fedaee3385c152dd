// vm_flags.h: the flags as monitoring sees them: the options, and the facts that libraries look up as HotSpot's flags.
#pragma once

#include "base/text.h"

uint32_t vm_flag_count(void);
// Appends the flags that differ from their defaults, or all, as -XX options with `separator` after each.
void vm_flags_append(Buffer *out, bool all, char separator);
// The same for one flag. False if there is none of that name.
bool vm_flag_append(Buffer *out, const char *name);
