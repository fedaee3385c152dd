// log_output.h: where log lines go, and the decorations in front of them. Configured before any thread starts.
#pragma once

#include "base/log.h"
#include "base/text.h"

#define LOG_DECORATORS(X) /* name, long name, short name; in the order of printing */ \
    X(TIME, "time", "t")                                                              \
    X(UTC_TIME, "utctime", "utc")                                                     \
    X(UPTIME, "uptime", "u")                                                          \
    X(TIME_MILLIS, "timemillis", "tm")                                                \
    X(UPTIME_MILLIS, "uptimemillis", "um")                                            \
    X(TIME_NANOS, "timenanos", "tn")                                                  \
    X(UPTIME_NANOS, "uptimenanos", "un")                                              \
    X(HOST_NAME, "hostname", "hn")                                                    \
    X(PROCESS_ID, "pid", "p")                                                         \
    X(THREAD_ID, "tid", "ti")                                                         \
    X(LEVEL, "level", "l")                                                            \
    X(TAGS, "tags", "tg")

#define AS_DECORATOR(name, long_name, short_name) DECORATOR_##name,
typedef enum { LOG_DECORATORS(AS_DECORATOR) DECORATOR_COUNT } LogDecorator;
#undef AS_DECORATOR

typedef struct {
    const char *name; // stdout, stderr or a path
    bool topics[LOG_TOPIC_COUNT];
    uint32_t decorators;          // a bit for each
    size_t file_count, file_size; // how many full files are kept, and when one is full; 0 turns rotation off
    FILE *stream;
    size_t written, next_file;
    int widths[DECORATOR_COUNT]; // each decoration is padded to its widest so far
} LogOutput;

extern const char *const log_topic_tags[LOG_TOPIC_COUNT];

// The output of that name, made with HotSpot's defaults if it is new. In a path, %p is the process and %t the time.
LogOutput *log_output_named(const char *name);
void log_outputs_disable(void);
// Opens the files and enables the topics. False after printing a message.
MUST_CHECK bool log_outputs_open(void);
