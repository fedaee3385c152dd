// trial.h: one measured run of a user's command, with all the JVMs that it starts.
#pragma once

#include "base/text.h"
#include <sys/types.h>

#define TRIAL_FIGURES(X) /* name, title, decimals */ \
    X(TIME, "Time, s", 3)                            \
    X(CPU, "CPU time, s", 3)                         \
    X(MEMORY, "Peak memory, MB", 0)                  \
    X(PAUSES, "Pauses", 0)                           \
    X(PAUSED, "Time in pauses, ms", 1)               \
    X(PAUSE_P99, "99th-percentile pause, ms", 2)     \
    X(PAUSE_MAX, "Longest pause, ms", 2)

#define AS_FIGURE(name, ...) FIGURE_##name,
typedef enum { TRIAL_FIGURES(AS_FIGURE) FIGURE_COUNT } Figure;
#undef AS_FIGURE

typedef struct {
    double figures[FIGURE_COUNT]; // the memory is that of the largest process
    int status;                   // as a shell gives it
    uint32_t jvm_count, hotspot_count;
} Trial;

// The command's output goes to the two files. `folder` takes the JVMs' logs for the time of the run.
// Standard input is read from the offset `input_start`. If that is negative, there is no input.
Trial trial_run(const char *home, char **command, const char *folder, off_t input_start, const char *output_path,
                const char *errors_path);
