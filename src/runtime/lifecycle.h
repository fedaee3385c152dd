// lifecycle.h: how far the VM has got, and ending the process.
#pragma once

#include "threads/thread.h"

typedef enum { VM_STARTING, VM_LIBRARY_READY, VM_MODULES_READY, VM_RUNNING, VM_EXITING } VmPhase;
extern VmPhase vm_phase;

// Called once all other threads have stopped for good.
extern void (*vm_exit_action)(void);
// Stops the other threads for good.
void vm_end(Thread *t);
// Runtime.halt: stops the other threads, and exits.
_Noreturn void vm_halt(Thread *t, int status);

// If set, the first vm_end runs it, while Java code still can.
extern void (*_Atomic vm_death_action)(Thread *t);
