// compiled.h: how the interpreter and the rest of the runtime deal with compiled code. Defined by jit/ and
// runtime/deopt.
#pragma once

#include "code/frame.h"

// What compiled code wants of the interpreter when it comes back to the OS stack.
typedef enum {
    // The call made by t->top, an interpreted or entry frame or any frame that compiled_call was given, returned
    // `value`.
    // An interpreted frame's depth has no arguments in it.
    TRANSFER_RETURN,
    // t->top (a compiled or link frame) calls `method`, whose arguments lie below it as slots: slot N is t->top[-1 -
    // N].
    // The interpreter ends the call by compiled_return or compiled_throw, with t->top as it was.
    TRANSFER_CALL,
    // The same, but `method` must first be selected for the receiver: it is an interface's, and the itable had no slot.
    TRANSFER_SELECT_AND_CALL,
    // The same as TRANSFER_CALL after a prologue's failed stack check: the method is interpreted even if it has code.
    TRANSFER_INTERPRET,
    // t->exception is thrown in t->top, which is not a link frame. In an interpreted frame it is thrown at `pc`.
    TRANSFER_THROW,
    // t->top is an interpreted frame, made by deoptimising, that carries on by executing the instruction at `pc`.
    TRANSFER_RESUME,
} TransferKind;

typedef struct {
    TransferKind kind;
    union {
        Value value;
        Method *method;
    };
} Transfer;

// Makes the stubs. Runs before any class is loaded, also under -Xint.
void compiled_setup(void);
// The first value of Method.entry.
const void *compiled_initial_entry(MethodKind kind);

// t->top, a frame of any kind, calls a method through its entry. Slot N is arguments[-N], and nothing at or below
// arguments[0] is needed afterwards. There is room for a link frame; the callee checks for its own.
Transfer compiled_call(Thread *t, Method *method, Value *arguments);
// The call made by t->top, a compiled or link frame, has ended.
Transfer compiled_return(Thread *t, Value value);
Transfer compiled_throw(Thread *t);

// The interpreter counts in Method.invocations and back_edges, and calls these at every multiple of the period,
// or at every call while the JIT has compile_at_first_call set. They may poll and never throw.
enum { INVOCATION_PERIOD = 16, BACK_EDGE_PERIOD = 1024 };
extern bool compile_at_first_call;
// t->top is the method's new frame, at bci 0 and not yet locked. If the method has code afterwards, that runs instead.
void compiled_method_is_hot(Thread *t, Method *method);
void compiled_method_is_first_called(Thread *t, Method *method);
// t->top is at the target of a backward branch. True if compiled code took the frame over, with the locks that it
// holds, and has run; the frame is then gone, and `transfer` is what to do next.
bool compiled_enter_loop(Thread *t, Transfer *transfer);

// Starts compiling, once the library can run.
void compiled_start(Thread *t);

// These invalidate code whose assumptions no longer hold, and deoptimise its frames, before they return.
// After the hierarchy has been updated for a class, before any thread sees it as linked.
void compiled_class_linking(Thread *t, Class *cls);
// After a CallSite's target has changed. `call_site` is a handle's slot.
void compiled_call_site_changed(Thread *t, const Ref *call_site);
