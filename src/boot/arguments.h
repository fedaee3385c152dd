// arguments.h: turns what the launcher and the environment say into `options` and the system properties.
#pragma once

#include "base/base.h"
#include <jni.h>

// Reads JAVA_TOOL_OPTIONS, the arguments and _JAVA_OPTIONS, in that order; the last word on a subject wins.
// Also finds the JDK and opens the logs. False after printing one message on standard error.
MUST_CHECK bool arguments_parse(const JavaVMInitArgs *arguments);
