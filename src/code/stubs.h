// stubs.h: the pieces of machine code that frames and the runtime know by address. The CPU's back end makes them.
#pragma once

#include "threads/thread.h"

enum {
    // Argument slot N travels in a register if N is below this, and otherwise in Thread.arguments[N].
    REGISTER_ARGUMENT_SLOTS = 10,
    // At a site that saves registers the frame starts with a copy of the return address and then this many words,
    // one for each register.
    SAVED_REGISTER_WORDS = 32,
};

typedef struct {
    const void *interpret;  // the entry of a method that has no code
    const void *lazy_deopt; // replaces the return address of a frame whose code is invalid
    const void *deoptimize; // called by a failed guard
} Stubs;

extern Stubs stubs;
