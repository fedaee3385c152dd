// gc_log.h: the events in a log written by -Xlog:gc or -Xlog:gc*, on Tamp or on HotSpot 9 and later.
#pragma once

#include "base/list.h"

typedef struct {
    const char *name;                         // without its cause, as in "Pause Young" or "Mark"
    bool is_pause;                            // else a phase of a pause, or concurrent work
    double seconds;                           // when it ended, or NAN if the log has no times
    double millis;                            // how long it took, or NAN
    double before_mb, after_mb, committed_mb; // each NAN if the line lacks it
} GcEvent;

typedef struct {
    LIST_OF(GcEvent) events; // in order of time, which starts at 0
    const char *collector;   // or NULL
    double seconds;          // from the first line to the last, or NAN
    bool is_hotspots;        // false too if the log lacks the start of a run under gc*
} GcLog;

// Reads the files of one run, in any order. Ends the process with a message if one is unreadable.
GcLog gc_log_read(const char *const *paths, uint32_t count);

typedef struct {
    LIST_OF(double) millis;
    double total;
} Durations;

static inline void durations_add(Durations *durations, double millis) {
    LIST_PUSH(durations->millis, millis);
    durations->total += millis;
}
