// launch.h: runs a user's command with a given JAVA_HOME.
#pragma once

#include "base/base.h"

// The JDK that the command's first word belongs to, or else the default one.
const char *launch_find_jdk(char **command);
// Replaces this process. A launcher named by its path is taken from the home.
_Noreturn void launch_in_home(const char *home, char **command);
