#include "cli/base_layer.h"
#include "archive/format.h"
#include "cli/home.h"
#include "cli/support.h"
#include "os/file.h"
#include "os/machine.h"
#include "os/variables.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOG_FILE "lib/server/classes.log"

enum { POLLS_PER_SECOND = 50, PATIENCE_SECONDS = 300 };

static const char *present_state(const char *home) {
    return cli_format("%s%s", cli_file_identity(home, HOME_LIBRARY), cli_file_identity(home, BASE_ARCHIVE_PATH));
}

static bool is_settled(const char *home, bool retry_failure) {
    BUFFER(stamp);
    return os_read_file(cli_join(home, HOME_BASE_STAMP), &stamp) &&
           strcmp(buffer_string(&stamp), present_state(home)) == 0 &&
           (!retry_failure || cli_exists(cli_join(home, BASE_ARCHIVE_PATH)));
}

// The layer serves all of the user's programs, so nothing of this one's environment goes into it.
static _Noreturn void become_writer(const char *home) {
    int log = open(cli_join(home, LOG_FILE), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    const char *java = cli_join(home, "bin/java"), *environment[] = {"LC_ALL=C.UTF-8", NULL};
    execle(java, java, "-Xshare:dump", NULL, environment);
    _exit(EXIT_FAILURE);
}

static bool write_layer(const char *home, bool show_progress) {
    signal(SIGCHLD, SIG_DFL); // the caller may have left it ignored, which loses the status
    pid_t writer = fork();
    if (writer == 0)
        become_writer(home);
    int status = -1;
    for (int polls = 1; writer > 0 && waitpid(writer, &status, WNOHANG) == 0; polls++) {
        usleep(1000000 / POLLS_PER_SECOND);
        if (show_progress && polls % POLLS_PER_SECOND == 0)
            fputc('.', stderr);
        if (polls == PATIENCE_SECONDS * POLLS_PER_SECOND)
            kill(writer, SIGKILL);
    }
    return status == 0;
}

static void remake(const char *home, bool show_progress) {
    int64_t start = os_monotonic_nanos();
    if (show_progress)
        fputs("tamp: archiving the JDK's classes, once, for faster starts ", stderr);
    unlink(cli_join(home, BASE_ARCHIVE_PATH));
    bool is_written = write_layer(home, show_progress);
    if (show_progress && is_written)
        fprintf(stderr, " done in %.1f s\n", (double)(os_monotonic_nanos() - start) / 1e9);
    else if (show_progress)
        fprintf(stderr, " failed, so programs will start more slowly. See %s\n", cli_join(home, LOG_FILE));
    FILE *stamp = fopen(cli_join(home, HOME_BASE_STAMP), "we");
    if (stamp) {
        fputs(present_state(home), stamp);
        fclose(stamp);
    }
}

void base_layer_prepare(const char *home, bool was_asked) {
    const char *folder = cli_join(home, "lib/server");
    if (os_archives_are_off() || is_settled(home, was_asked) || access(folder, W_OK) != 0)
        return;
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (flock(lock, LOCK_EX) == 0 && !is_settled(home, was_asked))
        remake(home, was_asked || isatty(STDERR_FILENO));
    close(lock);
}
