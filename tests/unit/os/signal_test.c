#include "os/fault.h"
#include "os/memory.h"
#include "os/signal.h"
#include "unit.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void signals_are_found_by_name(UNUSED void **state) {
    assert_int_equal(os_signal_number("TERM"), SIGTERM);
    assert_int_equal(os_signal_number("IO"), SIGIO);
    assert_int_equal(os_signal_number("SIGTERM"), -1);
}

static void each_caught_signal_is_taken_once(UNUSED void **state) {
    assert_int_equal(os_signal_set_disposition(SIGUSR1, SIGNAL_CAUGHT), SIGNAL_DEFAULT);
    assert_int_equal(os_signal_set_disposition(SIGUSR2, SIGNAL_CAUGHT), SIGNAL_DEFAULT);
    os_signal_raise(SIGUSR2);
    os_signal_raise(SIGUSR1);
    os_signal_raise(SIGUSR1);
    assert_int_equal(os_signal_take(), SIGUSR1);
    assert_int_equal(os_signal_take(), SIGUSR1);
    assert_int_equal(os_signal_take(), SIGUSR2);
    assert_int_equal(os_signal_set_disposition(SIGUSR1, SIGNAL_IGNORED), SIGNAL_CAUGHT);
    assert_int_equal(os_signal_set_disposition(SIGKILL, SIGNAL_CAUGHT), SIGNAL_ERROR);
}

static void a_swallowed_signal_is_not_ignored_by_other_programs(UNUSED void **state) {
    os_signal_set_disposition(SIGPIPE, SIGNAL_IGNORED);
    os_signal_swallow(SIGPIPE);
    os_signal_raise(SIGPIPE);
    assert_int_equal(WTERMSIG(system("kill -PIPE $$")), SIGPIPE); // NOLINT(cert-env33-c)
    os_signal_set_disposition(SIGPIPE, SIGNAL_CAUGHT);
    os_signal_swallow(SIGPIPE);
    assert_int_equal(os_signal_disposition(SIGPIPE), SIGNAL_CAUGHT);
}

static void unexpected_fault(UNUSED const Fault *fault) { _exit(1); }
static void touch(void *byte) { *(volatile char *)byte = 1; }

static void a_guarded_access_survives_a_truncated_file(UNUSED void **state) {
    os_faults_setup(unexpected_fault);
    FILE *file = tmpfile();
    assert_int_equal(ftruncate(fileno(file), (off_t)os_page_size()), 0);
    void *page = mmap(NULL, os_page_size(), PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    assert_true(os_access_guarded(touch, page));
    assert_int_equal(ftruncate(fileno(file), 0), 0);
    assert_false(os_access_guarded(touch, page));
    assert_false(os_access_guarded(touch, page));
    munmap(page, os_page_size());
    fclose(file);
}

static uintptr_t fault_address;

static bool allow_access(Fault *fault) {
    fault_address = fault->address;
    return mprotect((void *)align_down(fault->address, os_page_size()), os_page_size(), PROT_WRITE) == 0;
}

static void a_handler_can_resume(UNUSED void **state) {
    os_faults_setup(unexpected_fault);
    os_fault_set_handler(allow_access);
    char *page = os_reserve(os_page_size());
    os_forbid_access(page, os_page_size());
    touch(page + 7);
    assert_ptr_equal(LOAD_ACQUIRE(fault_address), page + 7);
}

static volatile sig_atomic_t earlier_calls, was_masked;

static void earlier_handler(int signal) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    was_masked = sigismember(&blocked, signal) && sigismember(&blocked, SIGUSR1);
    earlier_calls++;
}

static void install_earlier_handler(int signal, int flags) {
    struct sigaction action = {.sa_handler = earlier_handler, .sa_flags = flags};
    sigaddset(&action.sa_mask, SIGUSR1);
    sigaction(signal, &action, NULL);
    earlier_calls = 0;
    os_fault_set_handler(NULL);
    os_faults_setup(unexpected_fault);
}

static void raise_bus_error(UNUSED void *context) { os_signal_raise(SIGBUS); }

static void a_sent_signal_is_no_fault_of_an_access(UNUSED void **state) {
    install_earlier_handler(SIGBUS, 0);
    assert_true(os_access_guarded(raise_bus_error, NULL));
    assert_int_equal(earlier_calls, 1);
}

static void an_earlier_handler_keeps_its_mask_and_flags(UNUSED void **state) {
    install_earlier_handler(SIGFPE, (int)SA_RESETHAND);
    os_signal_raise(SIGFPE);
    assert_true(was_masked);
    pid_t child = fork();
    if (child == 0) {
        os_signal_raise(SIGFPE);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WEXITSTATUS(status), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signals_are_found_by_name),
        cmocka_unit_test(each_caught_signal_is_taken_once),
        cmocka_unit_test(a_swallowed_signal_is_not_ignored_by_other_programs),
        cmocka_unit_test(a_guarded_access_survives_a_truncated_file),
        cmocka_unit_test(a_handler_can_resume),
        cmocka_unit_test(a_sent_signal_is_no_fault_of_an_access),
        cmocka_unit_test(an_earlier_handler_keeps_its_mask_and_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
