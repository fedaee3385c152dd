// A library whose handler of SIGSEGV knows only its own page. It is installed on loading if INSTALL_EARLY is set.
#include <jni.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile char *page;
static volatile int handled;

static void open_page(__attribute__((unused)) int signal, siginfo_t *info, __attribute__((unused)) void *context) {
    if (info->si_addr != page)
        _exit(42);
    handled++;
    mprotect((void *)page, 1, PROT_WRITE);
}

JNIEXPORT void JNICALL Java_Handlers_install(void);
void JNICALL Java_Handlers_install(void) {
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = open_page, .sa_flags = SA_SIGINFO}, NULL);
}

__attribute__((constructor)) static void install_early(void) {
    if (getenv("INSTALL_EARLY"))
        Java_Handlers_install();
}

JNIEXPORT jint JNICALL Java_Handlers_touchGuardedPage(void);
jint JNICALL Java_Handlers_touchGuardedPage(void) {
    *page = 1;
    return handled;
}
