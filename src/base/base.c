#include "base/base.h"
#include "base/options.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void (*_Atomic fatal_reporter)(void);

void fatal_set_reporter(void (*report)(void)) { fatal_reporter = report; }

void fatal_at(const char *file, int line, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "tamp: internal error at %s:%d: %s\n", file, line, message);
    // Taken, so that a failure inside the reporter cannot recurse.
    void (*report)(void) = atomic_exchange(&fatal_reporter, NULL);
    if (report)
        report();
    fatal_end(true);
}

void fatal_end(bool dumps_core) {
    static atomic_flag has_ended = ATOMIC_FLAG_INIT; // the hook may crash too
    if (options.abort_hook && !atomic_flag_test_and_set(&has_ended))
        options.abort_hook();
    if (dumps_core)
        abort();
    _Exit(EXIT_FAILURE);
}

void memory_exhausted(const char *purpose) {
    fprintf(stderr, "tamp: out of native memory or address space for %s\n", purpose);
    _Exit(1);
}

static void *require_memory(void *memory) {
    if (!memory)
        memory_exhausted("the C heap");
    return memory;
}

void *memory_allocate(size_t bytes) { return require_memory(calloc(1, MAX(bytes, 1))); }

void *memory_resize(void *memory, size_t bytes) { return require_memory(realloc(memory, MAX(bytes, 1))); }
