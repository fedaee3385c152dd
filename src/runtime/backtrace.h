// backtrace.h: the stack traces of throwables.
#pragma once

#include "threads/handles.h"

// Records the thread's frames in the throwable, leaving out fillInStackTrace, its own constructors and hidden frames.
// Runs no Java code. False if the heap is full, with OutOfMemoryError pending.
MUST_CHECK bool backtrace_fill(Thread *t, Handle throwable);
// The first recorded frame. False if there is none, or if a hidden one was above it. Never polls.
bool backtrace_top(const Object *throwable, Method **method, uint32_t *bci);
