// stack_trace.h: turns recorded frames into the library's StackTraceElements.
#pragma once

#include "runtime/backtrace.h"

// The method's class is kept alive by the caller.
MUST_CHECK bool stack_trace_fill_element(Thread *t, Handle element, const Method *method, uint32_t bci);
// A new StackTraceElement[]. NULL if it throws.
Object *stack_trace_of_capture(Thread *t, const StackCapture *capture);
// Throwable.fillInStackTrace. With the heap full, it leaves an empty trace and throws nothing.
void stack_trace_refill(Thread *t, Handle throwable);
