// jdk.h: finds the installed JDK that Tamp is to run.
#pragma once

#include "base/text.h"

// Each of these returns the JDK's real path. A Tamp home stands for the JDK that it was made from.

// The JDK in `folder`, or with NULL that of the `java` on PATH, failing that JAVA_HOME.
// Ends the process with a message if there is none, or if Tamp cannot run it.
const char *jdk_find(const char *folder);
// The JDK of whatever version whose bin folder holds `program`, or NULL.
const char *jdk_of_program(const char *program);
