// deopt.h: turns the compiled frame at t->top into the interpreted frames that it stands for.
#pragma once

#include "runtime/compiled.h"

// The frame is at a failed guard, or its call or slow path has ended with `result` or with t->exception. If the code
// guessed wrong, it is retired and the reason goes into the profile. May collect.
// Gives TRANSFER_RESUME, or TRANSFER_THROW with t->top as any kind of frame.
Transfer deoptimize(Thread *t, Value result);
