#include "base/log.h"
#include "base/options.h"
#include "base/text.h"

bool log_enabled[LOG_TOPIC_COUNT];
static void (*writer)(LogTopic topic, const char *line);

void log_set_writer(void (*write)(LogTopic topic, const char *line)) { writer = write; }

void log_write(LogTopic topic, const char *format, ...) {
    BUFFER(line);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&line, format, arguments);
    va_end(arguments);
    if (writer)
        writer(topic, buffer_string(&line));
}

int log_print_list(FILE *stream, const char *format, va_list arguments) {
    if (stream == stdout && options.output_to_stderr)
        stream = stderr;
    if (options.vfprintf_hook)
        return options.vfprintf_hook(stream, format, arguments);
    int count = vfprintf(stream, format, arguments);
    fflush(stream);
    return count;
}

int log_print(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int count = log_print_list(stream, format, arguments);
    va_end(arguments);
    return count;
}

bool log_error(const char *format, ...) {
    BUFFER(line);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&line, format, arguments);
    va_end(arguments);
    log_print(stderr, "%s\n", buffer_string(&line));
    return false;
}
