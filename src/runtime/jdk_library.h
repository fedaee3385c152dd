// jdk_library.h: functions of the JDK's own native libraries that the VM calls now and then. Thread-safe.
#pragma once

// Opens lib/libNAME.so if need be. A JDK that lacks the function is broken, so the process then ends with a message.
void *jdk_library_function(const char *library, const char *symbol);
