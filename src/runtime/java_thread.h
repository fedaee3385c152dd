// java_thread.h: ties a Thread to its java.lang.Thread, from start to end.
#pragma once

#include "threads/handles.h"

// Makes the groups "system" and "main" and the main thread's object. Initialises ThreadGroup and Thread.
MUST_CHECK bool java_thread_create_main(Thread *t);
// Makes the object of a thread that JNI attaches. `name` may be NULL, and `group` may hold null.
MUST_CHECK bool java_thread_create_attached(Thread *t, const char *name, Handle group, bool is_daemon);
// Reports any pending exception as uncaught, runs Thread.exit, releases the thread's monitors, wakes joiners,
// and detaches and frees the Thread.
void java_thread_exit(Thread *t);
// Until the caller is the only thread that is not a daemon.
void java_threads_wait_for_others(Thread *t);

// What each new Thread gets as its jni_functions.
extern const struct JNINativeInterface_ *java_thread_jni_functions;
