#include "base/log.h"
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
