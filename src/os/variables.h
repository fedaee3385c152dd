// variables.h: the environment variables that both the command and the VM read. A set-user-ID program sees none.
#pragma once

#include "base/base.h"

// The variable's value if that is an absolute path, or NULL.
const char *os_absolute_variable(const char *name);
// TAMP_ARCHIVE_DIR, or NULL.
const char *os_archive_variable(void);
bool os_archives_are_off(void);
