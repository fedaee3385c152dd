// boot_path.h: where the boot loader finds class files: --patch-module, the JDK's image, then -Xbootclasspath/a.
#pragma once

#include "base/text.h"

// Opens the image under options.java_home. On failure, appends one clear message.
bool boot_path_setup(Buffer *error);

// Adds to the appended path. Thread-safe.
void boot_path_append(const char *paths);

typedef struct {
    Bytes bytes;
    bool is_permanent;  // mapped from the image; otherwise the caller frees bytes.data
    const char *source; // "jrt:/java.base", or a path; permanent
} BootClassFile;

// With NO_TEXT as the module, only the appended path is searched. False if the class isn't there. Thread-safe.
bool boot_path_find(Text module, Text class_name, BootClassFile *file);
// Whether --patch-module may put classes ahead of the image's.
bool boot_path_is_patched(void);
// Whether the boot loader has anywhere to look besides the image.
bool boot_path_is_extended(void);
