// flags.h: sets and prints the -XX flags, which are the rows of OPTIONS and the foreign flags.
#pragma once

#include "base/base.h"

// `setting` is +Name, -Name or Name=value, and lives as long as the VM. `spelling` is how the user wrote it.
// False after printing a message.
MUST_CHECK bool flags_set(const char *setting, const char *spelling);
// Whether an option set this member of `options`.
bool flags_was_given(const void *member);
// Says that the option needs something that Tamp lacks, and returns false.
bool flags_refuse(const char *spelling, const char *missing);
// Prints the listings that the flags themselves ask for, once the heap has its size.
void flags_print_requested(void);
