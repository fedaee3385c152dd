#include "cli/gc_summary.h"
#include "cli/gc_plot.h"
#include "cli/support.h"
#include <errno.h>
#include <math.h>
#include <string.h>

static const char usage[] = "usage: tamp gclog [--plot FILE.svg] LOG...\n"
                            "Summarises one run's -Xlog:gc* output, from Tamp or HotSpot, and plots it to LOG.svg.";

typedef struct {
    const char *name;
    Durations times;
} Series;
typedef LIST_OF(Series) SeriesList;

static Series *series_named(SeriesList *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0)
            return &list->items[i];
    LIST_PUSH(*list, ((Series){.name = name}));
    return &list->items[list->count - 1];
}

static void print_and_free(Series *series, int name_width) {
    static const uint32_t per_thousand[] = {500, 900, 990, 999, 1000};
    Durations *times = &series->times;
    printf("%-*s %7u %10.1f", name_width, series->name, times->millis.count, times->total);
    for (size_t i = 0; i < COUNT_OF(per_thousand); i++)
        printf(" %8.2f", cli_percentile(times->millis.items, times->millis.count, per_thousand[i]));
    putchar('\n');
    LIST_FREE(times->millis);
}

static void print_table(const GcLog *log, bool of_pauses) {
    SeriesList rows = {0};
    Series all = {.name = "All pauses"};
    int name_width = (int)strlen(all.name);
    for (const GcEvent *event = log->events.items; event < log->events.items + log->events.count; event++) {
        name_width = MAX(name_width, (int)strlen(event->name));
        if (event->is_pause == of_pauses && !isnan(event->millis)) {
            durations_add(&series_named(&rows, event->name)->times, event->millis);
            durations_add(&all.times, event->millis);
        }
    }
    if (rows.count > 0)
        printf("\n%-*s %7s %10s %8s %8s %8s %8s %8s\n", name_width, of_pauses ? "Pauses, ms" : "Phases, ms", "count",
               "total", "50%", "90%", "99%", "99.9%", "max");
    for (uint32_t i = 0; i < rows.count; i++)
        print_and_free(&rows.items[i], name_width);
    if (of_pauses && rows.count > 1)
        print_and_free(&all, name_width);
    LIST_FREE(all.times.millis);
    LIST_FREE(rows);
}

static void print_totals(const GcLog *log) {
    double paused = 0, freed = 0, largest_after = NAN;
    for (const GcEvent *event = log->events.items; event < log->events.items + log->events.count; event++) {
        paused += event->is_pause ? event->millis / 1000 : 0;
        freed += fmax(event->before_mb - event->after_mb, 0);
        largest_after = fmax(largest_after, event->after_mb);
    }
    if (log->collector)
        printf("Collector:  %s\n", log->collector);
    if (log->seconds > 0)
        printf("Throughput: %.1f%% (%.3f s of %.3f s in pauses)\n", fmax(100 - 100 * paused / log->seconds, 0), paused,
               log->seconds);
    if (!isnan(largest_after))
        printf("Heap:       %.0f MB freed; at most %.0f MB in use after a collection\n", freed, largest_after);
}

static void write_plot(const GcLog *log, const char *path) {
    FILE *out = fopen(path, "we");
    if (out)
        gc_plot_write(log, out);
    if (!out || fclose(out) != 0)
        cli_fail(EXIT_FAILURE, "cannot write %s: %s. Choose a place with --plot.", path, strerror(errno));
    printf("\nPlot: %s\n", path);
}

int gc_summary_command(char **arguments) {
    SCRATCH_ARENA(arena);
    LIST_OF(const char *) paths = {0};
    const char *plot = NULL;
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--help") == 0) {
            puts(usage);
            return cli_finish_output();
        }
        if (strcmp(*arguments, "--plot") == 0 && arguments[1])
            plot = *++arguments;
        else if (**arguments == '-')
            cli_fail(EXIT_USAGE, "%s", usage);
        else
            LIST_PUSH_IN(&arena, paths, *arguments);
    }
    if (paths.count == 0)
        cli_fail(EXIT_USAGE, "%s", usage);

    GcLog log = gc_log_read(paths.items, paths.count);
    bool has_pause = false;
    for (uint32_t i = 0; i < log.events.count; i++)
        has_pause |= log.events.items[i].is_pause;
    if (!has_pause)
        cli_fail(EXIT_FAILURE, "%s records no pause. Write a log with: java '-Xlog:gc*:file=gc.log' ...",
                 paths.items[0]);
    print_totals(&log);
    print_table(&log, true);
    print_table(&log, false);
    if (log.seconds > 0)
        write_plot(&log, plot ? plot : cli_format("%s.svg", paths.items[0]));
    else
        puts("\nThe log spans no time, so there is no throughput or plot. Keep the decorator 'uptime' in -Xlog.");
    LIST_FREE(log.events);
    return cli_finish_output();
}
