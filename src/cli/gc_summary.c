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
    LIST_OF(double) millis;
    double total;
} Series;
typedef LIST_OF(Series) SeriesList;

static void add_to(Series *series, double millis) {
    LIST_PUSH(series->millis, millis);
    series->total += millis;
}

static Series *series_named(SeriesList *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0)
            return &list->items[i];
    LIST_PUSH(*list, ((Series){.name = name}));
    return &list->items[list->count - 1];
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Percentiles are by nearest rank.
static void print_and_free(Series *series, int name_width) {
    static const uint64_t per_thousand[] = {500, 900, 990, 999, 1000};
    uint32_t count = series->millis.count;
    qsort(series->millis.items, count, sizeof(double), compare_doubles);
    printf("%-*s %7u %10.1f", name_width, series->name, count, series->total);
    for (size_t i = 0; i < COUNT_OF(per_thousand); i++)
        printf(" %8.2f", series->millis.items[(count * per_thousand[i] + 999) / 1000 - 1]);
    putchar('\n');
    LIST_FREE(series->millis);
}

static void print_table(const GcLog *log, bool of_pauses) {
    SeriesList rows = {0};
    Series all = {.name = "All pauses"};
    int name_width = (int)strlen(all.name);
    for (const GcEvent *event = log->events.items; event < log->events.items + log->events.count; event++) {
        name_width = MAX(name_width, (int)strlen(event->name));
        if (event->is_pause == of_pauses && !isnan(event->millis)) {
            add_to(series_named(&rows, event->name), event->millis);
            add_to(&all, event->millis);
        }
    }
    if (rows.count > 0)
        printf("\n%-*s %7s %10s %8s %8s %8s %8s %8s\n", name_width, of_pauses ? "Pauses, ms" : "Phases, ms", "count",
               "total", "50%", "90%", "99%", "99.9%", "max");
    for (uint32_t i = 0; i < rows.count; i++)
        print_and_free(&rows.items[i], name_width);
    if (of_pauses && rows.count > 1)
        print_and_free(&all, name_width);
    LIST_FREE(all.millis);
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
