// stopwatch FILE COMMAND...: writes the command's nanoseconds and peak resident KB to the file, and ends as it did.
// A child of the Python driver would inherit the driver's peak memory, and GNU time counts only hundredths of a second.
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_SIGNALLED = 128 };

static long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int fail(const char *subject) {
    perror(subject);
    return EXIT_FAILURE;
}

int main(int count, char **arguments) {
    if (count < 3) {
        (void)fputs("usage: stopwatch FILE COMMAND...\n", stderr);
        return EXIT_FAILURE;
    }
    pid_t child;
    int status;
    struct rusage usage;
    long long start = nanoseconds();
    if ((errno = posix_spawnp(&child, arguments[2], NULL, NULL, arguments + 2, environ)) ||
        wait4(child, &status, 0, &usage) < 0)
        return fail(arguments[2]);
    long long elapsed = nanoseconds() - start;
    FILE *file = fopen(arguments[1], "w");
    if (!file)
        return fail(arguments[1]);
    (void)fprintf(file, "%lld %ld\n", elapsed, usage.ru_maxrss);
    if (fclose(file) != 0)
        return fail(arguments[1]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
}
