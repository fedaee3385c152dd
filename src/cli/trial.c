#include "cli/trial.h"
#include "cli/gc_log.h"
#include "cli/launch.h"
#include "cli/support.h"
#include "os/machine.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOG_PREFIX "gc-"
enum { FIRST_SIGNAL_STATUS = 128 };

static void redirect(int descriptor, const char *path, int flags) {
    int file = open(path, flags | O_CLOEXEC, 0600);
    if (file < 0 || dup2(file, descriptor) < 0)
        cli_fail(EXIT_FAILURE, "cannot open %s: %s", path, strerror(errno));
}

// Every run must read the same input, which only a file can give.
static void rewind_input(off_t start) {
    if (isatty(STDIN_FILENO) || start < 0 || lseek(STDIN_FILENO, start, SEEK_SET) < 0)
        redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
}

// This variable is read last, so that the command's own -Xlog:disable doesn't undo it.
static void ask_for_logs(const char *folder) {
    const char *own = getenv("_JAVA_OPTIONS");
    setenv("_JAVA_OPTIONS",
           cli_format("%s '-Xlog:gc*:file=\"%s/" LOG_PREFIX "%%p.log\"::filecount=0'", own ? own : "", folder), true);
}

static void take_logs(const char *folder, Trial *trial) {
    Durations pauses = {0};
    DIR *files = opendir(folder);
    for (const struct dirent *entry; files && (entry = readdir(files));) {
        if (!text_starts_with(text_of(entry->d_name), TEXT(LOG_PREFIX)))
            continue;
        const char *path = cli_join(folder, entry->d_name);
        GcLog log = gc_log_read(&path, 1);
        trial->jvm_count++;
        trial->hotspot_count += log.is_hotspots;
        for (uint32_t i = 0; i < log.events.count; i++)
            if (log.events.items[i].is_pause)
                durations_add(&pauses, log.events.items[i].millis);
        LIST_FREE(log.events);
        unlink(path);
    }
    if (files)
        closedir(files);
    trial->figures[FIGURE_PAUSES] = pauses.millis.count;
    trial->figures[FIGURE_PAUSED] = pauses.total;
    trial->figures[FIGURE_PAUSE_P99] = cli_percentile(pauses.millis.items, pauses.millis.count, 990);
    trial->figures[FIGURE_PAUSE_MAX] = cli_percentile(pauses.millis.items, pauses.millis.count, 1000);
    LIST_FREE(pauses.millis);
}

static double seconds_of(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec / 1e6; }

Trial trial_run(const char *home, char **command, const char *folder, off_t input_start, const char *output_path,
                const char *errors_path) {
    signal(SIGCHLD, SIG_DFL); // the caller may have left it ignored, which loses the status
    int64_t start = os_monotonic_nanos();
    pid_t child = fork();
    if (child == 0) {
        rewind_input(input_start);
        redirect(STDOUT_FILENO, output_path, O_WRONLY | O_CREAT | O_TRUNC);
        redirect(STDERR_FILENO, errors_path, O_WRONLY | O_CREAT | O_TRUNC);
        ask_for_logs(folder);
        launch_in_home(home, command);
    }
    int status;
    struct rusage usage;
    if (child < 0 || TEMP_FAILURE_RETRY(wait4(child, &status, 0, &usage)) < 0)
        cli_fail(EXIT_FAILURE, "cannot run %s: %s", command[0], strerror(errno));
    Trial trial = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : FIRST_SIGNAL_STATUS + WTERMSIG(status)};
    trial.figures[FIGURE_TIME] = (double)(os_monotonic_nanos() - start) / 1e9;
    trial.figures[FIGURE_CPU] = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    trial.figures[FIGURE_MEMORY] = (double)usage.ru_maxrss / KB;
    take_logs(folder, &trial);
    return trial;
}
