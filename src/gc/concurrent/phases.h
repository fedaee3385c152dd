// phases.h: times the parts of a concurrent cycle, for -Xlog:gc and for the table of -Xlog:gc+stats.
#pragma once

#include "base/base.h"

// Pauses come first. The parts of a pause are counted for each kind of pause.
#define PAUSES(X)                              \
    X(INIT_MARK, "Pause Init Mark")            \
    X(FINAL_MARK, "Pause Final Mark")          \
    X(INIT_UPDATE, "Pause Init Update Refs")   \
    X(FINAL_UPDATE, "Pause Final Update Refs") \
    X(DEGENERATED, "Pause Degenerated GC")
#define OTHER_PHASES(X)                              \
    X(THREAD_ROOTS, "Concurrent thread roots")       \
    X(MARKING, "Concurrent marking")                 \
    X(TRAVERSAL, "Concurrent traversal")             \
    X(PRECLEANING, "Concurrent precleaning")         \
    X(WEAK_REFERENCES, "Concurrent weak references") \
    X(EVACUATION, "Concurrent evacuation")           \
    X(UPDATING, "Concurrent update references")      \
    X(UNLOADING, "Concurrent class unloading")       \
    X(RESET, "Concurrent reset")                     \
    X(PACING, "Pause Pacing")
#define PAUSE_PARTS(X)                               \
    X(THREAD_ROOTS, "Thread Roots")                  \
    X(CODE_ROOTS, "Code Roots, classes and handles") \
    X(FINISH_QUEUES, "Finish Queues")                \
    X(WEAK_REFERENCES, "Weak References")            \
    X(UNLOADING, "Class Unlinking")                  \
    X(PREPARE_EVACUATION, "Prepare Evacuation")      \
    X(RELOCATION, "Evacuation and Updating")         \
    X(CLEANUP, "Cleanup")

#define AS_PHASE(name, title) PHASE_##name,
typedef enum { PAUSES(AS_PHASE) OTHER_PHASES(AS_PHASE) PHASE_COUNT } Phase;
#undef AS_PHASE
#define AS_PART(name, title) PART_##name,
typedef enum { PAUSE_PARTS(AS_PART) PART_COUNT } PausePart;
#undef AS_PART

// Arranges for the table to be printed at exit, if it is wanted.
void phases_setup(void);
// Names the collection in the lines that follow.
void phases_begin_cycle(void);
// For a phase that began at `start`, on the monotonic clock, and ends now. Thread-safe.
void phase_record(Phase phase, int64_t start);

// The world was asked to stop at `start`, and now has.
void phases_begin_pause(Phase pause, int64_t start);
// What has happened since the pause began, or since the last part ended.
void phases_end_part(PausePart part);
// Once the world runs again, which it was told to at `end`.
void phases_end_pause(int64_t end);
// Of this cycle, so far.
int64_t phases_paused_nanos(void);
// After the last pause of a cycle.
void phases_log_outcome(void);
