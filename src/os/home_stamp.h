// home_stamp.h: a Tamp home keeps a stamp of what it was made from, by which the command and the VM see that it is
// stale.
#pragma once

#include "base/text.h"

// In a home.
#define HOME_STAMP "tamp-stamp"
#define HOME_LIBRARY "lib/server/libjvm.so"
#define HOME_BASE_STAMP "lib/server/classes.stamp" // the files as the last attempt at a base layer left them
#define STOCK_JDK_LINK "stock-jdk"

// The stamp for a home at this place, of the JDK and the library as they are now.
void home_stamp_append(Buffer *stamp, const char *home, const char *jdk, const char *library);
// Has the `tamp` that belongs to this library remake the home, if that is stale and is the user's own.
// A copy of a home is left as it is, since archives may have been made for it.
void home_stamp_mend(const char *home);
