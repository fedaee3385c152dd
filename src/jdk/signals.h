// signals.h: the VM's signal handlers, and sun.misc.Signal.
#pragma once

#include "threads/thread.h"

// First thing at start: reports crashes with their Java and native frames, and ignores SIGPIPE and SIGXFSZ.
void signals_setup(void);
// Once the library can run: starts handing signals to Java.
MUST_CHECK bool signals_start(Thread *t);

// If set, it is asked first about each SIGQUIT. True means that the signal was no request for a thread dump.
extern bool (*_Atomic signals_quit_filter)(void);
