// monitor.h: Java's monitors, made of two header bits, the owner's lock stack and a table of queues.
// Entering sets HEADER_LOCKED by CAS, or finds the object on the thread's lock stack, and pushes an entry.
// Leaving pops it and, unless it is nested, clears HEADER_LOCKED by CAS; with HEADER_CONTENDED it wakes a thread.
// HEADER_CONTENDED is set only while HEADER_LOCKED is.
#pragma once

#include "threads/handles.h"

// The object is not null. It may block, and so poll, but never throws.
void monitor_enter(Thread *t, Object *object);
// Undoes the latest entry of this object. False, with nothing thrown, if the thread doesn't hold it. Never polls.
bool monitor_exit(Thread *t, Object *object);
// Undoes the entry on top of the lock stack. Never polls.
void monitor_exit_top(Thread *t);
bool monitor_is_held(const Thread *t, const Object *object);

// JNI's entries are kept apart from the lock stack, whose order so stays that of the frames. They count as lying below
// all of it: while one exists, every entry of that object on the lock stack is nested.
void monitor_enter_native(Thread *t, Object *object);
// False, with nothing thrown, if JNI has not entered it. Never polls.
bool monitor_exit_native(Thread *t, Object *object);
// For a thread that ends. Never polls.
void monitor_exit_all(Thread *t);

// Object.wait, where 0 is no limit, and notify or notifyAll. They throw what those do.
MUST_CHECK bool monitor_wait(Thread *t, Handle object, int64_t millis);
MUST_CHECK bool monitor_notify(Thread *t, Object *object, bool all);

// At a safepoint: the thread that has the object locked, or NULL.
Thread *monitor_owner(const Object *object);

// For virtual_monitor.c. These work on the header alone, and leave the lock stack as it is. Only the last one polls.
bool monitor_spin_for_lock(Object *object, uint32_t bits);
// False if the object is not locked.
bool monitor_mark_contended(Object *object);
void monitor_release_lock(Object *object);
Object *monitor_block_for_lock(Thread *t, Object *object);
