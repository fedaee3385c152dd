#include "os/on_error.h"
#include "base/log.h"
#include "base/options.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_OUT_OF_MEMORY 3 // as on the stock JVM

typedef struct {
    char chars[PATH_MAX];
} Expanded;

// Replaces %p by the process's number and %% by %. False if the result does not fit.
static bool expand(const char *pattern, Expanded *text) {
    size_t length = 0;
    for (const char *at = pattern; *at; at++) {
        TRY(length + sizeof "2147483647" < sizeof text->chars);
        bool is_escape = at[0] == '%' && (at[1] == 'p' || at[1] == '%');
        at += is_escape;
        if (is_escape && *at == 'p')
            length += (size_t)sprintf(text->chars + length, "%d", getpid());
        else
            text->chars[length++] = *at;
    }
    text->chars[length] = '\0';
    return true;
}

static void run_command(const char *pattern) {
    Expanded command;
    if (!pattern || !expand(pattern, &command))
        return;
    dprintf(STDERR_FILENO, "tamp: running %s\n", command.chars);
    pid_t shell;
    char *arguments[] = {(char[]){"sh"}, (char[]){"-c"}, command.chars, NULL};
    if (posix_spawn(&shell, "/bin/sh", NULL, NULL, arguments, environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(shell, NULL, 0));
}

void on_error_out_of_memory(const char *what) {
    static atomic_flag has_happened = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_happened))
        return;
    run_command(options.on_out_of_memory);
    if (options.crash_on_out_of_memory)
        FATAL("aborting due to java.lang.OutOfMemoryError: %s", what);
    if (options.exit_on_out_of_memory) {
        log_print(stdout, "Terminating due to java.lang.OutOfMemoryError: %s\n", what);
        _exit(EXIT_OUT_OF_MEMORY);
    }
}

static int saved_stderr = -1;

void on_error_begin_report(void) {
    Expanded path;
    if (!options.error_file || !expand(options.error_file, &path))
        return;
    int file = open(path.chars, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0644);
    if (file < 0) {
        dprintf(STDERR_FILENO, "tamp: cannot write the crash report to %s: %s\n", path.chars, strerror(errno));
        return;
    }
    dprintf(STDERR_FILENO, "tamp: writing a crash report to %s\n", path.chars);
    saved_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(file, STDERR_FILENO);
    close(file);
}

void on_error_end_report(void) {
    if (saved_stderr >= 0)
        dup2(saved_stderr, STDERR_FILENO);
    run_command(options.on_error);
    if (!options.create_core_dump)
        fatal_end(false);
}
