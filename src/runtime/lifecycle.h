// lifecycle.h: how far the VM has got, and ending the process.
#pragma once

#include "threads/thread.h"

typedef enum { VM_STARTING, VM_LIBRARY_READY, VM_MODULES_READY, VM_RUNNING, VM_EXITING } VmPhase;
extern VmPhase vm_phase;

// Runtime.halt: stops the other threads, and exits.
_Noreturn void vm_halt(Thread *t, int status);
