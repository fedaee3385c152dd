// transitions.h: the C side of the stubs that switch between the OS stack and the Java stack.
#pragma once

#include "code/compiled_code.h"
#include "runtime/compiled.h"

// Why the stubs came back, besides the TransferKinds. The interpreter never sees these.
enum {
    EXIT_UNWIND = TRANSFER_RESUME + 1, // t->exception has reached t->top
    EXIT_DEOPTIMIZE,                   // t->top; after a call, `value` is its result
    EXIT_NONE,                         // from a slow path: the code carries on, with `value`
};

// Both run compiled code until it needs the interpreter.
typedef struct {
    // Makes a link frame in place of the first two argument slots, and calls the method's entry.
    Transfer (*call)(Thread *t, Method *method, Value *arguments);
    // Goes to `target` as a return would, with the stack pointer at `stack` and `value` as the result.
    Transfer (*resume)(Thread *t, Value *stack, const void *target, Value value);
} Gates;

extern Gates gates;

// Replaces the interpreted frame at t->top, which is at the code's loop, and runs the code.
Transfer compiled_take_over_loop(Thread *t, const CompiledCode *code);

// The stubs call the rest. t->top is a frame that has saved its registers.
typedef Transfer SlowPath(Thread *t, Value argument);
SlowPath slow_path_poll;
SlowPath slow_path_new;                       // a Class pointer
SlowPath slow_path_new_array;                 // a Class pointer; the length is in t->arguments[0]
SlowPath slow_path_monitor_enter;             // the object
SlowPath slow_path_monitor_exit;              // never polls
SlowPath slow_path_heal, slow_path_log_store; // a slot's address; they never poll
SlowPath slow_path_subtype;                   // two Class pointers, the candidate in the low half; never polls

// t->top calls a native method that isn't synchronized. The slots that came in registers lie below it.
Value transition_call_native(Thread *t, Method *method);
