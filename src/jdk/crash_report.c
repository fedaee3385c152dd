#include "jdk/crash_report.h"
#include "base/version.h"
#include "code/frame.h"
#include "jdk/thread_dump.h"
#include "os/fault.h"
#include "os/on_error.h"
#include "runtime/java_thread.h"
#include "runtime/throw.h"
#include <stdio.h>
#include <unistd.h>

enum { MAX_JAVA_FRAMES = 64 };

// The report reads damaged state, and may fault itself; it then carries on with its next part.
typedef enum { PART_NONE, PART_NATIVE_FRAMES, PART_JAVA_FRAMES, PART_THREAD, PART_END } ReportPart;
static _Thread_local ReportPart current_part;

static void print_java_frames(const Thread *t) {
    fputs("Java frames:\n", stderr);
    MethodWalk walk = method_walk(t);
    for (int count = 0; count < MAX_JAVA_FRAMES && method_walk_next(&walk); count++) {
        BUFFER(line);
        thread_dump_append_frame(&line, walk.method, walk.bci);
        fprintf(stderr, "%.*s bci %u%s\n", (int)line.length - 1, line.chars, walk.bci,
                frame_kind(walk.frame) == FRAME_COMPILED ? ", compiled" : "");
    }
}

static void print_thread(const Thread *t) {
    if (t->object.bits) {
        BUFFER(name);
        java_thread_append_name(&name, ref_object(t->object));
        fprintf(stderr, "Thread: \"%s\"\n", buffer_string(&name));
    }
    if (exception_is_pending(t))
        fprintf(stderr, "Pending exception: %s\n", CLASS_NAME(object_class(ref_object(t->exception))));
}

static void print_remaining_parts(uintptr_t pc, uintptr_t stack_pointer) {
    const Thread *t = current_thread;
    while (current_part < PART_END) {
        ReportPart part = ++current_part;
        if (part == PART_NATIVE_FRAMES) {
            fputs("Native frames:\n", stderr);
            os_print_native_frames(pc);
        } else if (part == PART_JAVA_FRAMES && t) {
            if (stack_pointer - (uintptr_t)t->memory < (uintptr_t)t->stack_base - (uintptr_t)t->memory)
                fputs("The fault is in compiled code. These frames are as the VM last saw them.\n", stderr);
            print_java_frames(t);
        } else if (part == PART_THREAD && t) {
            print_thread(t);
        } else if (part == PART_END) {
            on_error_end_report();
        }
    }
}

// Other threads that crash meanwhile wait for the end, so that the reports don't mix.
static void claim_report(void) {
    static atomic_flag is_claimed = ATOMIC_FLAG_INIT;
    enum { PATIENCE_SECONDS = 30 };
    while (atomic_flag_test_and_set(&is_claimed))
        pause();
    alarm(PATIENCE_SECONDS); // the crash may have left a lock held that the report needs
    on_error_begin_report();
}

static void report_fault(const Fault *fault) {
    if (current_part == PART_NONE) {
        claim_report();
        fprintf(stderr, "tamp %s: crashed with %s at pc %#zx, address %#zx, stack pointer %#zx\n", TAMP_VERSION,
                fault->name, fault->pc, fault->address, fault->stack_pointer);
    } else {
        fputs("\t(the rest is unreadable)\n", stderr);
    }
    print_remaining_parts(fault->pc, fault->stack_pointer);
}

static void report_failed_check(void) {
    if (current_part == PART_NONE)
        claim_report();
    print_remaining_parts(0, 0);
}

void crash_report_setup(void) {
    os_faults_setup(report_fault);
    fatal_set_reporter(report_failed_check);
}
