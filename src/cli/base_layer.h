// base_layer.h: keeps a home's base archive up to date with the build of Tamp, by running `java -Xshare:dump`.
#pragma once

#include "base/base.h"

// Does nothing if TAMP_ARCHIVE_DIR switches archives off. A failure is not fatal, since programs run without the layer.
// Unless the user asked for the home, a failed attempt is not repeated, and only a terminal is shown the progress.
void base_layer_prepare(const char *home, bool was_asked);
