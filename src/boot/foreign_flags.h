// foreign_flags.h: the -XX flags of HotSpot that start scripts use and that Tamp has no setting for.
#pragma once

#include "base/base.h"

typedef struct {
    bool takes_value;
    // What the flags would need, or NULL if they only tune something that Tamp does in its own way.
    // Giving such a flag a value, or switching it on, is an error.
    const char *missing;
    const char *const *names; // ends in NULL
} ForeignFlags;

// Ends in an entry with no names.
extern const ForeignFlags foreign_flags[];

#define MISSING_DEBUGGERS "debuggers"
#define MISSING_JNI_CHECKS "checked JNI calls"
