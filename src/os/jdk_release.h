// jdk_release.h: which version a JDK is, by its `release` file.
#pragma once

#include "base/text.h"

// Appends the version, such as 17.0.2, and gives its first number. 0 if that is unknown or Tamp cannot run it.
int jdk_release_read(const char *home, Buffer *version);
