// training.h: runs the program whose classes, profiles and code make the base layer.
#pragma once

#include "threads/thread.h"

// Before the library starts.
void training_set_options(void);
MUST_CHECK bool training_run(Thread *t);
