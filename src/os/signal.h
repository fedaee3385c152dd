// signal.h: the signals that come from outside. A caught one is counted, and one thread takes them in turn.
#pragma once

#include "base/base.h"

// Otherwise a disposition is the address of another library's handler.
enum { SIGNAL_ERROR = -1, SIGNAL_DEFAULT, SIGNAL_IGNORED, SIGNAL_CAUGHT };

// For a name without its "SIG"; -1 if there is no such signal.
int os_signal_number(const char *name);
intptr_t os_signal_disposition(int signal);
// Returns the earlier disposition.
intptr_t os_signal_set_disposition(int signal, intptr_t disposition);
// Makes the signal do nothing, unless it has a handler. Unlike ignoring it, this is not inherited by other programs.
void os_signal_swallow(int signal);
// For the calling thread, and those that it starts.
void os_signal_unblock(int signal);
void os_signal_raise(int signal);
// Blocks until a caught signal has arrived, and returns it.
int os_signal_take(void);
