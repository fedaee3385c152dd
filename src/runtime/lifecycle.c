#include "runtime/lifecycle.h"

#include "base/options.h"
#include "threads/safepoint.h"
#include <stdio.h>

VmPhase vm_phase;

void vm_halt(Thread *t, int status) {
    safepoint_begin(t);
    vm_phase = VM_EXITING;
    (void)fflush(NULL);
    if (options.exit_hook)
        options.exit_hook(status);
    exit(status);
}
