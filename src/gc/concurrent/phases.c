#include "gc/concurrent/phases.h"
#include "base/log.h"
#include "gc/statistics.h"
#include "gc/workers.h"
#include "os/machine.h"
#include "os/sync.h"
#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    int64_t count, total, longest;
} Times;

#define AS_TITLE(name, title) title,
static const char *const phase_titles[] = {PAUSES(AS_TITLE) OTHER_PHASES(AS_TITLE)};
static const char *const part_titles[] = {PAUSE_PARTS(AS_TITLE)};
enum { PAUSE_COUNT = PHASE_DEGENERATED + 1, NANOS_PER_MICRO = 1000 };

static Mutex lock;
static Times gross[PHASE_COUNT], net[PAUSE_COUNT], parts[PAUSE_COUNT][PART_COUNT];
static uint64_t number;
static int64_t paused_nanos;
static int32_t control_id; // of the thread that runs the cycles
static struct {
    Phase phase;
    int64_t start, stopped, part_start;
    int64_t part_nanos[PART_COUNT]; // a part may come more than once
} current_pause;

static void add(Times *times, int64_t nanos) {
    LOCKED(&lock);
    *times = (Times){times->count + 1, times->total + nanos, MAX(times->longest, nanos)};
}

static void print_row(const char *indent, const char *title, const char *suffix, Times times) {
    if (times.count)
        LOG(LOG_GC_STATS, "%s%s%-*s total %10.3fms  count %6" PRId64 "  average %8" PRId64 "us  maximum %8" PRId64 "us",
            indent, title, 34 - (int)(__builtin_strlen(indent) + __builtin_strlen(title)), suffix,
            nanos_as_millis(times.total), times.count, times.total / times.count / NANOS_PER_MICRO,
            times.longest / NANOS_PER_MICRO);
}

static void print_table(void) {
    LOCKED(&lock);
    LOG(LOG_GC_STATS, "(G) includes reaching the safepoint, and (N) does not");
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        bool is_pause = phase <= PHASE_DEGENERATED;
        print_row("", phase_titles[phase], is_pause ? " (G)" : "", gross[phase]);
        if (is_pause)
            print_row("", phase_titles[phase], " (N)", net[phase]);
        for (PausePart part = 0; is_pause && part < PART_COUNT; part++)
            print_row("  ", part_titles[part], "", parts[phase][part]);
    }
    int32_t control = LOAD_RELAXED(control_id);
    LOG(LOG_GC_STATS, "Processor time of the collector's threads %.3fms",
        nanos_as_millis((control ? os_thread_cpu_nanos(control, false) : 0) + workers_cpu_nanos()));
}

void phases_setup(void) {
    if (log_enabled[LOG_GC_STATS])
        (void)atexit(print_table);
}

void phases_begin_cycle(void) {
    STORE_RELAXED(number, statistics_collection_number());
    STORE_RELAXED(control_id, os_thread_id());
    paused_nanos = 0;
}

static void record(Phase phase, int64_t nanos) {
    add(&gross[phase], nanos);
    LOG(LOG_GC, "GC(%" PRIu64 ") %s %.3fms", LOAD_RELAXED(number), phase_titles[phase], nanos_as_millis(nanos));
}

void phase_record(Phase phase, int64_t start) { record(phase, os_monotonic_nanos() - start); }

void phases_begin_pause(Phase pause, int64_t start) {
    current_pause.phase = pause;
    current_pause.start = start;
    current_pause.stopped = current_pause.part_start = os_monotonic_nanos();
}

void phases_end_part(PausePart part) {
    int64_t now = os_monotonic_nanos();
    current_pause.part_nanos[part] += now - current_pause.part_start;
    current_pause.part_start = now;
}

void phases_end_pause(int64_t end) {
    for (PausePart part = 0; part < PART_COUNT; part++) {
        if (current_pause.part_nanos[part])
            add(&parts[current_pause.phase][part], current_pause.part_nanos[part]);
        current_pause.part_nanos[part] = 0;
    }
    add(&net[current_pause.phase], end - current_pause.stopped);
    paused_nanos += end - current_pause.start;
    record(current_pause.phase, end - current_pause.start);
}

int64_t phases_paused_nanos(void) { return paused_nanos + os_monotonic_nanos() - current_pause.start; }

void phases_log_outcome(void) {
    const CollectionRecord *cycle = &collection_records[COLLECTION_FULL];
    LOG(LOG_GC, "GC(%" PRIu64 ") Concurrent cycle (%s) %zuM->%zuM(%zuM) %.3fms", number, cycle->cause,
        cycle->before.used / MB, cycle->after.used / MB, cycle->after.committed / MB,
        nanos_as_millis(cycle->end_nanos - cycle->start_nanos));
}
