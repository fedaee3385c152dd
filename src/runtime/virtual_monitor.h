// virtual_monitor.h: lets a virtual thread leave its carrier while it waits for a monitor or in Object.wait (JDK 25).
// Such threads have queues of their own beside monitor.c's. A contended release wakes one thread from each, so neither
// kind waits for the other to be scheduled.
//
// A thread that cannot have a lock at once pushes its entry all the same, sets Thread.lock_is_owed, and gets its top
// frame interpreted and past the instruction. The interpreter then calls continuation_yield_method, which returns
// only when the lock is held, perhaps on another carrier.
#pragma once

#include "threads/handles.h"

typedef struct VirtualWaiter VirtualWaiter;

// monitor_enter, or else false and the lock is owed.
bool monitor_enter_or_owe(Thread *t, Object *object);

// For these three, t->top is the frame of a native method that the interpreter called. If the thread leaves its
// carrier, that method returns to continuation_run.
void virtual_monitor_pay(Thread *t);
// Does nothing and gives false unless the thread can leave its carrier. It owns the monitor.
bool virtual_monitor_wait(Thread *t, Handle object, int64_t millis);
// Once the frames are back. False means that an exception is pending.
MUST_CHECK bool virtual_monitor_resume(Thread *t, VirtualWaiter *waiter);
// The monitor that it wants or waits on. At a safepoint.
Object *virtual_waiter_monitor(const VirtualWaiter *waiter);

// After a release that found HEADER_CONTENDED. Neither of these polls.
void virtual_monitor_wake(Object *object);
void virtual_monitor_notify(Object *object, bool all);

// The library's side, defined by jdk/. None of these polls. `millis` is 0 for no limit.
bool library_virtual_thread_is_running(const Object *thread);
void library_virtual_thread_blocks(Object *thread);
void library_virtual_thread_waits(Object *thread, int64_t millis);
void library_virtual_thread_set_notified(Object *thread, bool is_notified);
void library_virtual_thread_unblock(Object *thread);
