#include "cli/compare.h"
#include "cli/base_layer.h"
#include "cli/home.h"
#include "cli/launch.h"
#include "cli/support.h"
#include "cli/trial.h"
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "usage: tamp compare [--runs N] -- COMMAND [ARGS...]\n"
    "Runs the command on HotSpot and on Tamp, N times each (default: 1), and compares time, memory, pauses and output.";

enum { MAX_RUNS = 100, QUOTED_BYTES = 200 };
enum { HOTSPOT, TAMP, VM_COUNT };
static const char *const vm_names[VM_COUNT] = {"HotSpot", "Tamp"};

typedef struct {
    char **command;
    uint32_t runs;
    const char *folder, *homes[VM_COUNT];
    Trial trials[VM_COUNT][MAX_RUNS];
} Comparison;

static volatile sig_atomic_t is_interrupted;
static void note_interrupt(UNUSED int signal) { is_interrupted = true; }

static const char *file_of(const Comparison *comparison, int vm, uint32_t run, const char *extension) {
    return cli_format("%s/%s-%u.%s", comparison->folder, vm_names[vm], run + 1, extension);
}

static void remove_files(const Comparison *comparison) { cli_remove_tree(comparison->folder); }

// A script may name its java outright, and then there is nothing to compare.
static void check_vms(const Comparison *comparison, int vm, uint32_t run) {
    const Trial *trial = &comparison->trials[vm][run];
    if (trial->jvm_count == 0)
        cli_fail(EXIT_FAILURE, "on %s, %s started no JVM and ended with status %d. Its messages are in %s",
                 vm_names[vm], comparison->command[0], trial->status, file_of(comparison, vm, run, "err"));
    if (trial->hotspot_count != (vm == HOTSPOT ? trial->jvm_count : 0) && trial->status == 0) {
        remove_files(comparison);
        cli_fail(EXIT_FAILURE, "%s ran a JVM other than %s. It must find java through JAVA_HOME or PATH.",
                 comparison->command[0], vm_names[vm]);
    }
}

static void run_trials(Comparison *comparison) {
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    for (uint32_t run = 0; run < comparison->runs; run++) {
        for (int vm = 0; vm < VM_COUNT; vm++) {
            if (isatty(STDERR_FILENO))
                fprintf(stderr, "Run %u of %u on %s\n", run + 1, comparison->runs, vm_names[vm]);
            comparison->trials[vm][run] =
                trial_run(comparison->homes[vm], comparison->command, comparison->folder, input_start,
                          file_of(comparison, vm, run, "out"), file_of(comparison, vm, run, "err"));
            if (is_interrupted) {
                remove_files(comparison);
                signal(SIGINT, SIG_DFL);
                raise(SIGINT);
            }
            check_vms(comparison, vm, run);
        }
    }
}

static void print_row(const char *title, int decimals, const double values[VM_COUNT]) {
    printf("%-26s %10.*f %10.*f", title, decimals, values[HOTSPOT], decimals, values[TAMP]);
    if (values[HOTSPOT] > 0)
        printf(" %8.2fx", values[TAMP] / values[HOTSPOT]);
    putchar('\n');
}

static void print_median(const Comparison *comparison, Figure figure, const char *title, int decimals) {
    double medians[VM_COUNT], values[MAX_RUNS];
    for (int vm = 0; vm < VM_COUNT; vm++) {
        for (uint32_t run = 0; run < comparison->runs; run++)
            values[run] = comparison->trials[vm][run].figures[figure];
        medians[vm] = cli_percentile(values, comparison->runs, 500);
    }
    print_row(title, decimals, medians);
}

static void print_figures(const Comparison *comparison) {
    const Trial *hotspot = comparison->trials[HOTSPOT], *tamp = comparison->trials[TAMP];
    printf("%-26s %10s %10s %9s\n", comparison->runs > 1 ? cli_format("Medians of %u runs", comparison->runs) : "",
           vm_names[HOTSPOT], vm_names[TAMP], "Ratio");
#define AS_ROW(name, title, decimals) print_median(comparison, FIGURE_##name, title, decimals);
    TRIAL_FIGURES(AS_ROW)
    if (comparison->runs > 1)
        print_row("Time of the first run, s", 3, (double[]){hotspot->figures[FIGURE_TIME], tamp->figures[FIGURE_TIME]});
    printf("%-26s %10d %10d\n\n", "Exit status", hotspot->status, tamp->status);
}

// The output may be binary.
static void quote_line(const char *who, const char *line, ssize_t length) {
    printf("  %-8s %s", cli_format("%s:", who), length < 0 ? "(the end)" : "");
    for (ssize_t i = 0; i < MIN(length, QUOTED_BYTES) && line[i] != '\n'; i++)
        printf((unsigned char)line[i] < ' ' ? "\\x%02x" : "%c", line[i]);
    putchar('\n');
}

// Against HotSpot's first run. Says where they part.
static bool has_same_output(const Comparison *comparison, int vm, uint32_t run) {
    const char *paths[] = {file_of(comparison, HOTSPOT, 0, "out"), file_of(comparison, vm, run, "out")};
    FILE *files[] = {fopen(paths[0], "re"), fopen(paths[1], "re")};
    if (!files[0] || !files[1])
        cli_fail(EXIT_FAILURE, "cannot read %s: %s", paths[files[0] != NULL], strerror(errno));
    char *lines[2] = {0};
    size_t capacities[2] = {0}, number = 0;
    ssize_t lengths[2];
    bool is_same;
    do {
        number++;
        for (int i = 0; i < 2; i++)
            lengths[i] = getline(&lines[i], &capacities[i], files[i]);
        is_same = lengths[0] == lengths[1] && (lengths[0] < 0 || memcmp(lines[0], lines[1], (size_t)lengths[0]) == 0);
    } while (is_same && lengths[0] >= 0);
    if (!is_same)
        printf(vm == HOTSPOT ? "The output differs between HotSpot's own runs, at line %zu:\n"
                             : "The output differs at line %zu:\n",
               number);
    for (int i = 0; i < 2; i++) {
        if (!is_same)
            quote_line(vm_names[i ? vm : HOTSPOT], lines[i], lengths[i]);
        free(lines[i]);
        fclose(files[i]);
    }
    return is_same;
}

static bool print_verdict(const Comparison *comparison) {
    int status = comparison->trials[HOTSPOT][0].status;
    for (int vm = 0; vm < VM_COUNT; vm++) {
        for (uint32_t run = vm == HOTSPOT; run < comparison->runs; run++) {
            TRY(has_same_output(comparison, vm, run));
            if (comparison->trials[vm][run].status != status) {
                printf("The exit status differs: run %u on %s ended with %d.\n", run + 1, vm_names[vm],
                       comparison->trials[vm][run].status);
                return false;
            }
        }
    }
    puts(status == 0 ? "The output is the same." : "The output is the same, but the command failed on both.");
    return status == 0;
}

static void read_arguments(char **arguments, Comparison *comparison) {
    if (arguments[0] && strcmp(arguments[0], "--runs") == 0) {
        char *rest = NULL;
        long runs = arguments[1] ? strtol(arguments[1], &rest, 10) : 0;
        if (runs < 1 || runs > MAX_RUNS || *rest)
            cli_fail(EXIT_USAGE, "--runs takes a number from 1 to %d.", MAX_RUNS);
        comparison->runs = (uint32_t)runs;
        arguments += 2;
    }
    arguments += arguments[0] && strcmp(arguments[0], "--") == 0;
    if (!arguments[0] || arguments[0][0] == '-')
        cli_fail(EXIT_USAGE, "%s", usage);
    comparison->command = arguments;
}

int compare_command(char **arguments) {
    if (arguments[0] && strcmp(arguments[0], "--help") == 0) {
        puts(usage);
        return cli_finish_output();
    }
    static Comparison comparison = {.runs = 1};
    read_arguments(arguments, &comparison);
    struct stat input;
    if (fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode))
        fputs("tamp: the runs get no input, since a pipe can be read only once. Redirect it from a file.\n", stderr);
    comparison.homes[HOTSPOT] = launch_find_jdk(comparison.command);
    comparison.homes[TAMP] = home_prepare(comparison.homes[HOTSPOT]);
    base_layer_prepare(comparison.homes[TAMP], false);
    comparison.folder = mkdtemp(cli_join(cli_temporary_folder(), "tamp-compare-XXXXXX"));
    if (!comparison.folder)
        cli_fail(EXIT_FAILURE, "cannot make a folder in %s: %s", cli_temporary_folder(), strerror(errno));
    if (signal(SIGINT, note_interrupt) == SIG_IGN)
        signal(SIGINT, SIG_IGN);

    run_trials(&comparison);
    print_figures(&comparison);
    bool is_sound = print_verdict(&comparison);
    if (is_sound)
        remove_files(&comparison);
    else
        printf("Each run's output and messages are in %s\n", comparison.folder);
    cli_finish_output();
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
