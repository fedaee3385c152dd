// library_boot.h: starts and stops the class library, in the order that it expects.
#pragma once

#include "threads/thread.h"

// False if it can't start, with an exception pending unless the library has printed the reason itself.
MUST_CHECK bool library_boot(Thread *t);
// Runs the shutdown hooks.
void library_shut_down(Thread *t);
