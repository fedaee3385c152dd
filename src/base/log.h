// log.h: the -Xlog output, in HotSpot's line format: [0.012s][info][gc] text
#pragma once

#include "base/base.h"
#include <stdarg.h>
#include <stdio.h>

#define LOG_TOPICS(X) /* name, tags */ \
    X(GC, "gc")                        \
    X(GC_PHASES, "gc,phases")          \
    X(GC_STATS, "gc,stats")            \
    X(GC_HEAP, "gc,heap")              \
    X(CDS, "cds")                      \
    X(CDS_CLASS, "cds,class")          \
    X(CDS_CODE, "cds,code")            \
    X(CLASS_LOAD, "class,load")        \
    X(CLASS_INIT, "class,init")        \
    X(CLASS_UNLOAD, "class,unload")    \
    X(EXCEPTIONS, "exceptions")        \
    X(SAFEPOINT, "safepoint")          \
    X(JIT_INLINING, "jit,inlining")    \
    X(DEOPTIMIZATION, "deoptimization")

#define AS_LOG_TOPIC(name, tags) LOG_##name,
typedef enum { LOG_TOPICS(AS_LOG_TOPIC) LOG_TOPIC_COUNT } LogTopic;
#undef AS_LOG_TOPIC

extern bool log_enabled[LOG_TOPIC_COUNT];
void log_write(LogTopic topic, const char *format, ...) PRINTF_LIKE(2, 3);
#define LOG(topic, ...) (UNLIKELY(log_enabled[topic]) ? log_write(topic, __VA_ARGS__) : (void)0)

// Names the function that decorates each line and sends it on. Only it enables topics.
void log_set_writer(void (*write)(LogTopic topic, const char *line));

// Prints and flushes the VM's own words, through the embedding program's vfprintf hook if there is one.
int log_print(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);
int log_print_list(FILE *stream, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
// Prints one line on standard error, and returns false for the caller to pass on.
bool log_error(const char *format, ...) PRINTF_LIKE(1, 2);
