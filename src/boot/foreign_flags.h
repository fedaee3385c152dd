// foreign_flags.h: the -XX flags of HotSpot that start scripts use and that Tamp has no setting for.
#pragma once

#include "base/base.h"

typedef struct {
    // What happens when one is switched on or given a value.
    enum {
        FOREIGN_ACCEPTED, // it only tunes something that Tamp does in its own way
        FOREIGN_WARNED,   // the program runs as well without it
        FOREIGN_REFUSED,
    } treatment;
    const char *missing;      // what the flags would need; NULL if they are accepted
    const char *const *names; // "Name", or "Name=" if it takes a value. Ends in NULL
} ForeignFlags;

// Ends in an entry with no names.
extern const ForeignFlags foreign_flags[];

#define MISSING_DEBUGGERS "debuggers"
