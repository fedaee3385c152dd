// thread_dump.h: all threads and their stacks as text, in the form that tools which read HotSpot's dumps expect.
#pragma once

#include "threads/thread.h"

// Runs no Java code, and allocates nothing on the Java heap.
void thread_dump_append(Thread *t, Buffer *out, bool with_synchronizers);
// One line: "\tat java.lang.Thread.run(java.base/Thread.java:840)\n".
void thread_dump_append_frame(Buffer *out, const Method *method, uint32_t bci);
