// home.h: a JAVA_HOME in the user's cache that runs a JDK on this build of Tamp.
// It links to the JDK's files and to Tamp's library. The launchers are copies, because they find the VM from their own
// real path. A home is made beside its place and then swapped in, so nobody sees half of one.
#pragma once

#include "os/home_stamp.h"

// Returns the home, after making or refreshing it if need be. Ends the process with a message on failure.
const char *home_prepare(const char *jdk);
// The same for a home that is there already.
void home_mend(const char *home);
