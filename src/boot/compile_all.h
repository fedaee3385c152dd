// compile_all.h: -XX:+CompileAllAtExit, a test of the compiler on code that has never run.
#pragma once

#include "threads/thread.h"

// Resolves every instruction of the initialised boot classes, and then asks for each of their methods to be compiled.
void compile_all_boot_methods(Thread *t);
