// monitor.h: Java's monitors, made of two header bits, the owner's lock stack and a table of queues.
// Entering sets HEADER_LOCKED by CAS, or finds the object on the thread's lock stack, and pushes an entry.
// Leaving pops it and, unless it is nested, clears HEADER_LOCKED by CAS; with HEADER_CONTENDED it wakes a thread.
#pragma once

#include "threads/handles.h"

// The object is not null. It may block, and so poll, but never throws.
void monitor_enter(Thread *t, Object *object);
// Undoes the latest entry of this object. False, with nothing thrown, if the thread doesn't hold it. Never polls.
bool monitor_exit(Thread *t, Object *object);
// Undoes the entry on top of the lock stack. Never polls.
void monitor_exit_top(Thread *t);
bool monitor_is_held(const Thread *t, const Object *object);
