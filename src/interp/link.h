// link.h: resolves an instruction when it is first executed, with the checks that JVMS 6.5 adds for it.
#pragma once

#include "code/frame.h"
#include "interp/operations.h"

// Writes the operands of the instruction at the frame's pc, and gives the operation that executes it, or DO_link if it
// throws. The instruction keeps that operation unless a class's initialisation is still under way.
Operation link_instruction(Thread *t, const InterpretedFrame *frame);
