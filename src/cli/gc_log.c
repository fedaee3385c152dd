#include "cli/gc_log.h"
#include "cli/support.h"
#include "os/file.h"
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <regex.h>
#include <time.h>

#define NUMBER "([0-9]+[.,]?[0-9]*)"
#define SIZE "([0-9]+[BKMG])"

typedef struct {
    GcLog log;
    double first_seconds, last_seconds;
    regex_t sizes, duration;
} Reader;

// HotSpot writes the locale's decimal mark.
static double read_number(const char *text, char **end) {
    double whole = (double)strtoll(text, end, 10), scale = 1;
    if ((**end == '.' || **end == ',') && isdigit((unsigned char)(*end)[1]))
        for (++*end; isdigit((unsigned char)**end); ++*end)
            whole += (**end - '0') * (scale /= 10);
    return whole;
}

static double decoration_seconds(const char *decoration) {
    struct tm date = {0};
    char *unit;
    const char *seconds = strptime(decoration, "%Y-%m-%dT%H:%M:", &date);
    if (seconds) {
        double within_minute = read_number(seconds, &unit);
        strptime(unit, "%z", &date);
        long offset = date.tm_gmtoff;
        return (double)(timegm(&date) - offset) + within_minute;
    }
    if (!isdigit((unsigned char)decoration[0]))
        return NAN;
    double number = read_number(decoration, &unit);
    return unit[0] == 's' ? number : unit[0] == 'm' ? number / 1e3 : unit[0] == 'n' ? number / 1e9 : NAN;
}

// The first decoration that is a time. Text in front of it, as a service's journal adds, does no harm.
static double line_seconds(const char *line) {
    double seconds = NAN;
    for (const char *at = line; isnan(seconds) && (at = strchr(at, '['));)
        seconds = decoration_seconds(++at);
    return seconds;
}

static double read_megabytes(const char *text, regmatch_t match) {
    if (match.rm_so < 0)
        return NAN;
    static const char units[] = "BKMG";
    char *unit;
    double number = read_number(text + match.rm_so, &unit);
    return ldexp(number, 10 * (int)(strchr(units, *unit) - units) - 20);
}

static const char *event_name(const char *text, size_t limit) {
    text += strspn(text, " ");
    size_t length = MIN(strcspn(text, "("), limit);
    while (length > 0 && strchr(" :,", text[length - 1]))
        length--;
    return cli_format("%.*s", (int)length, text);
}

// `text` follows "GC(12)".
static void read_event(Reader *reader, const char *text, double seconds) {
    regmatch_t sizes[6], duration[2];
    bool has_sizes = regexec(&reader->sizes, text, COUNT_OF(sizes), sizes, 0) == 0;
    bool has_duration = regexec(&reader->duration, text, COUNT_OF(duration), duration, 0) == 0;
    // Generational ZGC puts a letter and a colon before the lines of one generation.
    const char *start = text + strspn(text, " ");
    size_t prefix = start[0] && strncmp(start + 1, ": ", 2) == 0 ? strlen("Y: ") : 0;
    // With no duration, only ZGC's summary, which gives percentages, is about the whole heap.
    if (!has_duration && !(has_sizes && sizes[2].rm_so >= 0 && !prefix))
        return;
    const char *end = text + (has_sizes ? sizes[0] : duration[0]).rm_so;
    GcEvent event = {event_name(start, end > start ? (size_t)(end - start) : 0), false, seconds, NAN, NAN, NAN, NAN};
    if (!event.name[0] || strncmp(event.name, "Worker ", strlen("Worker ")) == 0)
        return;
    event.is_pause = has_duration && strncmp(start + prefix, "Pause ", strlen("Pause ")) == 0;
    if (has_duration)
        event.millis = read_number(text + duration[1].rm_so, &(char *){NULL});
    if (has_sizes) {
        event.before_mb = read_megabytes(text, sizes[1]);
        event.after_mb = read_megabytes(text, sizes[3]);
        event.committed_mb = read_megabytes(text, sizes[5]);
    }
    LIST_PUSH(reader->log.events, event);
}

static void read_line(Reader *reader, const char *line) {
    double seconds = line_seconds(line);
    reader->first_seconds = fmin(reader->first_seconds, seconds);
    reader->last_seconds = fmax(reader->last_seconds, seconds);
    const char *number = strstr(line, "GC("), *collector = strstr(line, "] Using ");
    reader->log.is_hotspots |= strstr(line, "gc,init") && strstr(line, "] Version: ");
    if (number && strchr(number, ')'))
        read_event(reader, strchr(number, ')') + 1, seconds);
    else if (collector && !reader->log.collector && isupper((unsigned char)collector[strlen("] Using ")]))
        reader->log.collector = cli_format("%s", collector + strlen("] Using "));
}

static void read_file(Reader *reader, const char *path) {
    BUFFER(contents);
    if (!os_read_file(path, &contents))
        cli_fail(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    if (strlen(buffer_string(&contents)) != contents.length)
        cli_fail(EXIT_FAILURE, "%s has NUL bytes. Unpack it, or save it as UTF-8.", path);
    for (char *rest = contents.chars, *line; (line = strsep(&rest, "\r\n"));)
        read_line(reader, line);
}

static int compare_times(const void *a, const void *b) {
    double first = ((const GcEvent *)a)->seconds, second = ((const GcEvent *)b)->seconds;
    return (first > second) - (first < second);
}

GcLog gc_log_read(const char *const *paths, uint32_t count) {
    Reader reader = {.first_seconds = NAN, .last_seconds = NAN};
    REQUIRE(regcomp(&reader.sizes, SIZE "(\\([0-9]+%\\))?->" SIZE "(\\(" SIZE "\\))?", REG_EXTENDED) == 0);
    REQUIRE(regcomp(&reader.duration, " " NUMBER " ?ms[[:space:]]*$", REG_EXTENDED) == 0);
    for (uint32_t i = 0; i < count; i++)
        read_file(&reader, paths[i]);
    regfree(&reader.sizes);
    regfree(&reader.duration);

    GcLog log = reader.log;
    for (uint32_t i = 0; i < log.events.count; i++)
        log.events.items[i].seconds -= reader.first_seconds;
    if (count > 1 && log.events.count > 0)
        qsort(log.events.items, log.events.count, sizeof(GcEvent), compare_times);
    log.seconds = reader.last_seconds - reader.first_seconds;
    return log;
}
