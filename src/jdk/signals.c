#include "jdk/signals.h"
#include "base/log.h"
#include "base/options.h"
#include "jdk/crash_report.h"
#include "jdk/thread_dump.h"
#include "jni/env.h"
#include "os/signal.h"
#include "runtime/call.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/throw.h"
#include <signal.h>
#include <stdio.h>

bool (*_Atomic signals_quit_filter)(void);

static bool is_shutdown_signal(int signal) { return signal == SIGHUP || signal == SIGINT || signal == SIGTERM; }

// A shutdown signal is also left alone if the process was started to ignore it, as by nohup.
static bool is_left_alone(int signal) {
    return is_shutdown_signal(signal) && os_signal_disposition(signal) == SIGNAL_IGNORED;
}

JVM_EXPORT(jint, JVM_FindSignal, const char *name) { return os_signal_number(name); }

// Handlers are numbered as dispositions are: the library's own is SIGNAL_CAUGHT.
JVM_EXPORT(void *, JVM_RegisterSignal, jint signal, void *handler) {
    bool is_reserved = signal == SIGFPE || signal == SIGILL || signal == SIGSEGV || signal == SIGQUIT;
    if (is_reserved || (options.reduce_signal_usage && is_shutdown_signal(signal)))
        return (void *)SIGNAL_ERROR;
    if (is_left_alone(signal))
        return (void *)SIGNAL_IGNORED;
    return (void *)os_signal_set_disposition(signal, (intptr_t)handler);
}

JVM_EXPORT(jboolean, JVM_RaiseSignal, jint signal) {
    if (options.reduce_signal_usage ? is_shutdown_signal(signal) || signal == SIGQUIT : is_left_alone(signal))
        return false;
    os_signal_raise(signal);
    return true;
}

static void print_thread_dump(Thread *t) {
    BUFFER(dump);
    thread_dump_append(t, &dump, options.print_concurrent_locks);
    thread_enter_safe(t);
    log_print(stdout, "%s", buffer_string(&dump));
    thread_leave_safe(t);
}

static void dispatch(Thread *t, int signal) {
    HANDLE_SCOPE(t);
    if (signal == SIGQUIT) {
        bool (*claims_quit)(void) = signals_quit_filter;
        if (!claims_quit || !claims_quit())
            print_thread_dump(t);
        return;
    }
    if (!java_thread_become_service(t, "Signal Dispatcher")) {
        fprintf(stderr, "tamp: warning: signal %d is lost: %s\n", signal, CLASS_NAME(object_class(exception_take(t))));
        return;
    }
    Class *cls = class_load_system(t, "jdk/internal/misc/Signal");
    if (!cls || !call_static(t, cls, "dispatch", "(I)V", NULL, signal))
        fprintf(stderr, "tamp: warning: %s occurred while signal %d was dispatched to its handler\n",
                CLASS_NAME(object_class(exception_take(t))), signal);
}

// Most processes never get a signal, so until one comes this is a bare OS thread, with no stacks or Java object.
static void run_dispatcher(UNUSED void *argument) {
    const int needed[] = {SIGHUP, SIGINT, SIGTERM, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        os_signal_unblock(needed[i]);
    int signal = os_signal_take();
    Thread *t = thread_attach(0);
    if (!t)
        memory_exhausted("the thread that dispatches signals");
    for (;;) {
        dispatch(t, signal);
        thread_enter_safe(t);
        signal = os_signal_take();
        thread_leave_safe(t);
    }
}

void signals_setup(void) {
    crash_report_setup();
    os_signal_swallow(SIGPIPE);
    os_signal_swallow(SIGXFSZ);
}

bool signals_start(Thread *t) {
    if (!options.reduce_signal_usage)
        os_signal_set_disposition(SIGQUIT, SIGNAL_CAUGHT);
    return os_thread_start("Signal Dispatcher", thread_os_stack_bytes(0), run_dispatcher, NULL) ||
           throw_new(t, OUT_OF_MEMORY_ERROR, "unable to create the thread that dispatches signals");
}
