#include "runtime/lifecycle.h"

#include "base/options.h"
#include "threads/safepoint.h"
#include <stdio.h>

VmPhase vm_phase;

void (*vm_exit_action)(void);

void (*_Atomic vm_death_action)(Thread *t);

void vm_end(Thread *t) {
    void (*announce_death)(Thread *) = atomic_exchange(&vm_death_action, NULL);
    if (announce_death)
        announce_death(t);
    safepoint_begin(t);
    vm_phase = VM_EXITING;
    if (vm_exit_action)
        vm_exit_action();
}

void vm_halt(Thread *t, int status) {
    vm_end(t);
    (void)fflush(NULL);
    if (options.exit_hook)
        options.exit_hook(status);
    exit(status);
}
