#include "cli/support.h"
#include "base/arena.h"
#include "base/text.h"
#include "os/variables.h"
#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void cli_fail(int status, const char *format, ...) {
    BUFFER(message);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "tamp: %s\n", buffer_string(&message));
    exit(status);
}

char *cli_format(const char *format, ...) {
    static Arena strings;
    BUFFER(text);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    return arena_copy(&strings, buffer_string(&text), text.length + 1);
}

char *cli_join(const char *folder, const char *name) { return cli_format("%s/%s", folder, name); }

bool cli_exists(const char *path) { return access(path, F_OK) == 0; }

char *cli_file_identity(const char *folder, const char *name) {
    struct stat file = {0};
    stat(cli_join(folder, name), &file);
    return cli_format("%s %ld %ld.%ld\n", name, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

char *cli_ancestor(const char *path, int levels) {
    char buffer[PATH_MAX], *resolved = realpath(path, buffer);
    TRY_OR_NULL(resolved);
    while (levels-- > 0)
        resolved = dirname(resolved);
    return cli_format("%s", resolved);
}

const char *cli_temporary_folder(void) {
    const char *chosen = os_absolute_variable("TMPDIR");
    return chosen ? chosen : "/tmp";
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *walk) {
    return remove(path);
}

void cli_remove_tree(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double cli_percentile(double *values, uint32_t count, uint32_t per_thousand) {
    TRY_OR(count > 0, 0);
    qsort(values, count, sizeof *values, compare_doubles);
    return values[((uint64_t)count * per_thousand + 999) / 1000 - 1];
}

int cli_finish_output(void) {
    if (fflush(stdout) != 0)
        cli_fail(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    return EXIT_SUCCESS;
}
