#include "os/profile_timer.h"

#include "os/fault.h"
#include <signal.h>
#include <sys/time.h>

static void (*on_sample)(uintptr_t pc);

static void handle(UNUSED int signal, UNUSED siginfo_t *info, void *context) { on_sample(os_context_pc(context)); }

bool os_profile_timer_start(int32_t interval_micros, void (*sample)(uintptr_t pc)) {
    on_sample = sample;
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    struct itimerval timer = {{0, interval_micros}, {0, interval_micros}};
    return sigaction(SIGPROF, &action, NULL) == 0 && setitimer(ITIMER_PROF, &timer, NULL) == 0;
}

void os_profile_timer_stop(void) { setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL); }
