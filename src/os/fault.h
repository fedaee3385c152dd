// fault.h: the signals that an instruction raises: SIGSEGV, SIGBUS, SIGFPE and SIGILL.
// Handlers run on the thread's signal stack, since the fault may be that the other stacks are full.
#pragma once

#include "base/text.h"

typedef struct {
    int signal;
    const char *name; // "SIGSEGV"
    uintptr_t address;
    uintptr_t pc, stack_pointer; // a handler may change these
    void *context;               // the ucontext_t
} Fault;

// A fault goes to os_access_guarded, the handler, whatever handler the process had before, and lastly to `report`.
void os_faults_setup(void (*report)(const Fault *fault));
// The handler returns true to resume at fault->pc.
void os_fault_set_handler(bool (*handle)(Fault *fault));
// For each thread that runs Java. A fault whose signal is blocked kills the process, and libraries often block them
// all.
void os_faults_unblock(void);

#if defined(__x86_64__)
// `number` is as instructions encode it.
void os_fault_clear_register(Fault *fault, uint32_t number);
#endif

// Runs `access`, which only copies or changes memory. False if it touched a part of a mapped file that is gone.
bool os_access_guarded(void (*access)(void *context), void *context);

// For the calling thread. False, with nothing changed, if it has a signal stack already.
bool os_signal_stack_install(void *start, size_t bytes);
void os_signal_stack_remove(void);

// Writes the calling thread's native frames to standard error, from `first_pc` on if that is among them.
void os_print_native_frames(uintptr_t first_pc);
// False, with nothing appended, if no library holds the address.
bool os_append_function_name(Buffer *name, uintptr_t pc);
// Of a signal handler's ucontext_t.
uintptr_t os_context_pc(const void *context);
