#include "os/signal.h"
#include "os/sync.h"
#include <errno.h>
#include <signal.h>
#include <string.h>

enum { HANDLER_FLAGS = SA_RESTART | SA_ONSTACK };

static _Atomic uint32_t pending[NSIG];
static Event arrival;

int os_signal_number(const char *name) {
    static const struct {
        const char *name;
        int signal;
    } aliases[] = {{"IO", SIGIO}, {"IOT", SIGABRT}, {"CLD", SIGCHLD}};
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcmp(aliases[i].name, name) == 0)
            return aliases[i].signal;
    for (int signal = 1; signal < NSIG; signal++)
        if (sigabbrev_np(signal) && strcmp(sigabbrev_np(signal), name) == 0)
            return signal;
    return -1;
}

static void on_signal(int signal) {
    int saved = errno;
    pending[signal]++;
    event_set(&arrival);
    errno = saved;
}

static intptr_t exchange_action(int signal, const struct sigaction *action) {
    struct sigaction previous;
    if (sigaction(signal, action, &previous) != 0)
        return SIGNAL_ERROR;
    _Static_assert(SIGNAL_DEFAULT == 0 && SIGNAL_IGNORED == 1, "these are SIG_DFL and SIG_IGN");
    return previous.sa_handler == on_signal ? SIGNAL_CAUGHT : (intptr_t)previous.sa_handler;
}

intptr_t os_signal_disposition(int signal) { return exchange_action(signal, NULL); }

intptr_t os_signal_set_disposition(int signal, intptr_t disposition) {
    struct sigaction action = {.sa_handler = disposition == SIGNAL_CAUGHT ? on_signal : (sighandler_t)disposition,
                               .sa_flags = HANDLER_FLAGS};
    return exchange_action(signal, &action);
}

static void do_nothing(UNUSED int signal) {}

void os_signal_swallow(int signal) {
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = HANDLER_FLAGS}, previous;
    if (sigaction(signal, &action, &previous) == 0 && previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN)
        sigaction(signal, &previous, NULL);
}

void os_signal_unblock(int signal) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

void os_signal_raise(int signal) { raise(signal); }

int os_signal_take(void) {
    for (;;) {
        for (int signal = 1; signal < NSIG; signal++) {
            if (pending[signal]) {
                pending[signal]--;
                return signal;
            }
        }
        event_take(&arrival, WAIT_FOREVER);
    }
}
