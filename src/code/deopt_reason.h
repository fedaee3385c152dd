// deopt_reason.h: why compiled code gave up. The code is discarded, and bit `reason` is set among the traps of the
// innermost frame's bytecode. The first reason's bit is the interpreter's TRAP_THREW.
#pragma once

#define DEOPT_REASONS(X)      /* name, text */                                                               \
    X(EXCEPTION, "exception") /* at a call that has no landing pad, under a handler or a lock */             \
    X(UNREACHED, "unreached") /* a branch that was never taken, or an unresolved or uninitialised operand */ \
    X(NULL_CHECK, "null_check")                                                                              \
    X(RANGE_CHECK, "range_check") /* also a zero divisor or a negative length */                             \
    X(CLASS_CHECK, "class_check") /* a failed cast or array store */                                         \
    X(TYPE_GUESS, "type_guess")                                                                              \
    X(LOOP_GUESS, "loop_guess") /* a check that was moved out of a loop */                                   \
    X(INTRINSIC, "intrinsic")
#define AS_DEOPT_REASON(name, text) DEOPT_##name,
typedef enum { DEOPT_REASONS(AS_DEOPT_REASON) DEOPT_REASON_COUNT } DeoptReason;
#undef AS_DEOPT_REASON
