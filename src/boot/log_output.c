#include "boot/log_output.h"
#include "base/list.h"
#include "os/file.h"
#include "os/machine.h"
#include "os/sync.h"
#include <errno.h>
#include <inttypes.h>
#include <time.h>

#define AS_TAGS(name, tags) tags,
const char *const log_topic_tags[LOG_TOPIC_COUNT] = {LOG_TOPICS(AS_TAGS)};

static Arena arena;
static LIST_OF(LogOutput *) outputs;
static Mutex writing;

static void append_time(Buffer *text, bool utc, const char *format, time_t seconds) {
    struct tm fields;
    char formatted[32];
    size_t length = strftime(formatted, sizeof formatted, format, (utc ? gmtime_r : localtime_r)(&seconds, &fields));
    buffer_append(text, (Text){formatted, (uint32_t)length});
}

static void expand_name(const char *name, Buffer *path) {
    static time_t started;
    if (!started)
        started = time(NULL);
    for (; *name; name++) {
        if (name[0] != '%' || (name[1] != 'p' && name[1] != 't'))
            buffer_append_char(path, *name);
        else if (*++name == 'p')
            buffer_format(path, "%d", os_process_id());
        else
            append_time(path, false, "%Y-%m-%d_%H-%M-%S", started);
    }
}

LogOutput *log_output_named(const char *name) {
    BUFFER(path);
    expand_name(name, &path);
    for (uint32_t i = 0; i < outputs.count; i++)
        if (strcmp(outputs.items[i]->name, buffer_string(&path)) == 0)
            return outputs.items[i];
    LogOutput *output = ARENA_NEW(&arena, LogOutput);
    *output = (LogOutput){.name = arena_copy(&arena, buffer_string(&path), path.length + 1),
                          .decorators = 1 << DECORATOR_UPTIME | 1 << DECORATOR_LEVEL | 1 << DECORATOR_TAGS,
                          .file_count = 5,
                          .file_size = 20 * MB};
    LIST_PUSH_IN(&arena, outputs, output);
    return output;
}

void log_outputs_disable(void) { outputs.count = 0; }

static const char *full_file_name(const LogOutput *output, size_t number, Buffer *name) {
    buffer_format(name, "%s.%0*zu", output->name, snprintf(NULL, 0, "%zu", output->file_count - 1), number);
    return buffer_string(name);
}

// Devices and pipes are never set aside.
static bool rotates(const LogOutput *output) {
    return output->file_count > 0 && output->stream != stdout && output->stream != stderr &&
           !text_starts_with(text_of(output->name), TEXT("/dev/")) && os_is_file(output->name);
}

static void set_file_aside(LogOutput *output) {
    BUFFER(name);
    rename(output->name, full_file_name(output, output->next_file, &name));
    output->next_file = (output->next_file + 1) % output->file_count;
}

// An earlier run's files are kept: the first number to use is a free one, or else the oldest.
static size_t first_file_number(const LogOutput *output) {
    size_t oldest = 0;
    int64_t oldest_time = INT64_MAX;
    for (size_t number = 0; number < output->file_count; number++) {
        BUFFER(name);
        int64_t modified = os_modified_nanos(full_file_name(output, number, &name));
        if (modified < oldest_time) {
            oldest = number;
            oldest_time = modified;
        }
    }
    return oldest;
}

static bool open_output(LogOutput *output) {
    if (strcmp(output->name, "stdout") == 0 || strcmp(output->name, "stderr") == 0) {
        output->stream = strcmp(output->name, "stdout") == 0 ? stdout : stderr;
        return true;
    }
    if (rotates(output)) {
        output->next_file = first_file_number(output);
        set_file_aside(output);
    }
    output->stream = fopen(output->name, "we");
    return output->stream || log_error("Cannot open the log file %s: %s.", output->name, strerror(errno));
}

static void rotate(LogOutput *output) {
    set_file_aside(output);
    FILE *next = fopen(output->name, "we");
    if (next) {
        fclose(output->stream);
        output->stream = next;
    }
    output->written = 0;
}

static void append_decoration(Buffer *text, LogDecorator decorator, LogTopic topic) {
    int64_t millis = os_wall_clock_nanos() / NANOS_PER_MILLI, uptime = os_uptime_nanos();
    int64_t uptime_millis = uptime / NANOS_PER_MILLI;
    switch (decorator) {
    case DECORATOR_TIME:
    case DECORATOR_UTC_TIME:
        append_time(text, decorator == DECORATOR_UTC_TIME, "%Y-%m-%dT%H:%M:%S", millis / 1000);
        buffer_format(text, ".%03" PRId64, millis % 1000);
        append_time(text, decorator == DECORATOR_UTC_TIME, "%z", millis / 1000);
        break;
    case DECORATOR_UPTIME:
        buffer_format(text, "%" PRId64 ".%03" PRId64 "s", uptime_millis / 1000, uptime_millis % 1000);
        break;
    case DECORATOR_TIME_MILLIS: buffer_format(text, "%" PRId64 "ms", millis); break;
    case DECORATOR_UPTIME_MILLIS: buffer_format(text, "%" PRId64 "ms", uptime_millis); break;
    case DECORATOR_TIME_NANOS: buffer_format(text, "%" PRId64 "ns", os_monotonic_nanos()); break;
    case DECORATOR_UPTIME_NANOS: buffer_format(text, "%" PRId64 "ns", uptime); break;
    case DECORATOR_HOST_NAME: buffer_append(text, text_of(os_host_name())); break;
    case DECORATOR_PROCESS_ID: buffer_format(text, "%d", os_process_id()); break;
    case DECORATOR_THREAD_ID: buffer_format(text, "%d", os_thread_id()); break;
    case DECORATOR_LEVEL: buffer_append(text, TEXT("info")); break;
    default: buffer_append(text, text_of(log_topic_tags[topic]));
    }
}

static void write_to(LogOutput *output, LogTopic topic, const char *message) {
    BUFFER(line);
    for (LogDecorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (!(output->decorators >> decorator & 1))
            continue;
        BUFFER(decoration);
        append_decoration(&decoration, decorator, topic);
        output->widths[decorator] = MAX(output->widths[decorator], (int)decoration.length);
        buffer_format(&line, "[%-*s]", output->widths[decorator], buffer_string(&decoration));
    }
    buffer_format(&line, "%s%s\n", line.length ? " " : "", message);
    log_print(output->stream, "%s", buffer_string(&line));
    output->written += line.length;
    if (output->file_size && output->written >= output->file_size && rotates(output))
        rotate(output);
}

static void write_line(LogTopic topic, const char *message) {
    LOCKED(&writing);
    for (uint32_t i = 0; i < outputs.count; i++)
        if (outputs.items[i]->topics[topic])
            write_to(outputs.items[i], topic, message);
}

bool log_outputs_open(void) {
    log_set_writer(write_line);
    for (uint32_t i = 0; i < outputs.count; i++) {
        TRY(open_output(outputs.items[i]));
        for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++)
            log_enabled[topic] |= outputs.items[i]->topics[topic];
    }
    return true;
}
