// faults.c: the two kinds of fault that compiled code is allowed to cause.
#include "code/compiled_code.h"
#include "jit/x64/target.h"
#include "os/fault.h"
#include "threads/safepoint.h"
#include <signal.h>

// A null check that faulted behaves as if it had called the stub, from one byte further on.
static bool redirect_null_check(Fault *fault) {
    TRY(fault->address < NULL_PAGE_SIZE && code_expects_fault((const uint8_t *)fault->pc));
    fault->stack_pointer -= sizeof(Value);
    *(uintptr_t *)fault->stack_pointer = fault->pc + 1;
    fault->pc = (uintptr_t)stubs.deoptimize;
    return true;
}

// Only Unsafe reaches mapped files, and its accesses have no frame state. So the code carries on until it polls, and a
// load gives zero, which is within any range that the compiler has assumed for it.
static bool skip_lost_access(Fault *fault) {
    TRY(code_cache_owner((const void *)fault->pc));
    MemoryInstruction instruction = asm_decode_access((const uint8_t *)fault->pc);
    if (instruction.loaded != NO_REGISTER)
        os_fault_clear_register(fault, instruction.loaded);
    fault->pc += instruction.length;
    thread_note_memory_fault(current_thread);
    return true;
}

static bool handle_fault(Fault *fault) {
    return fault->signal == SIGSEGV ? redirect_null_check(fault) : fault->signal == SIGBUS && skip_lost_access(fault);
}

void x64_faults_setup(void) { os_fault_set_handler(handle_fault); }
