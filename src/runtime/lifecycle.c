#include "runtime/lifecycle.h"

#include "base/options.h"
#include "threads/safepoint.h"
#include <stdio.h>

VmPhase vm_phase;

void (*vm_exit_action)(void);

void vm_end(Thread *t) {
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
