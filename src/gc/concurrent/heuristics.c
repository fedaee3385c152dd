#include "gc/concurrent/heuristics.h"
#include "base/options.h"
#include "gc/allocation.h"
#include "gc/concurrent/liveness.h"
#include "os/machine.h"

#define MIN_INTERVAL (32 * MB)
#define MIN_REST_NANOS (100 * NANOS_PER_MILLI) // so that the pauses and handshakes of short cycles don't add up
#define REST_NANOS_FOR_EACH_BYTE 8.0           // of the live set: a few times what a cycle spends on it
#define MAX_PACING_BYTES (512 * KB)
enum {
    PERCENT = 100,
    RESERVE_DIVISOR = 20,   // of the heap, kept for copies
    REST_FACTOR = 5,        // the collector would like to rest this many times as long as it works
    SAFETY_FACTOR = 2,      // a cycle starts with room for this many times what it is expected to need
    CAUTION_FACTOR = 6,     // or this many, if half the room covers it
    SMALL_SET_DIVISOR = 16, // of the live set
    PACING_DIVISOR = 4,     // of the room that a cycle began with
    MIN_GARBAGE_PERCENT = 15,
    MAX_GARBAGE_PERCENT = 50,
};

static size_t trigger_bytes;
static size_t cycle_allocation; // during a cycle: a decaying maximum
static size_t usual_live_bytes; // the same
static size_t room_at_start, taken_before_cycle;
static uint32_t worthwhile_garbage_percent;
static int64_t last_end;
static bool has_had_cycle;

static size_t capacity(void) { return (size_t)(regions.limit - regions.first) << REGION_SHIFT; }

static size_t room(void) {
    uint32_t free = LOAD_RELAXED(regions.counts[REGION_FREE]);
    return (size_t)(free - MIN(free, LOAD_RELAXED(eden.reserve))) << REGION_SHIFT;
}

bool heuristics_is_aggressive(void) { return strcmp(options.concurrent_heuristics, "aggressive") == 0; }

bool heuristics_is_traversal(void) { return strcmp(options.concurrent_mode, "traversal") == 0; }

// What should be free when the next cycle starts.
static size_t wanted_margin(void) {
    // A traversal copies the survivors of about half the room while the program allocates. With a snapshot, the next
    // cycle may be several times as long as any so far, if those had nothing to evacuate.
    size_t survivors = room() / 2 / PERCENT * (PERCENT - liveness_eden_garbage_percent());
    size_t safe = SAFETY_FACTOR * cycle_allocation;
    size_t cautious = heuristics_is_traversal() ? survivors + safe : CAUTION_FACTOR * cycle_allocation;
    return MAX(MIN(MAX(cautious, room() / 4), room() / 2), safe);
}

void heuristics_after_collection(size_t live_bytes, int64_t cycle_nanos) {
    int64_t now = os_monotonic_nanos();
    double rate = (double)eden.taken_bytes / (double)MAX(now - last_end, 1);
    if (cycle_nanos) {
        has_had_cycle = true;
        size_t allocated = MAX(eden.taken_bytes - taken_before_cycle, (size_t)(rate * (double)cycle_nanos));
        cycle_allocation = MAX(allocated, cycle_allocation - cycle_allocation / 4);
    }
    last_end = now;
    eden.reserve = MIN(regions_for(capacity() / RESERVE_DIVISOR), regions.counts[REGION_FREE] / 2);
    usual_live_bytes = MAX(live_bytes, usual_live_bytes - usual_live_bytes / 4);
    double rest_nanos = MAX((double)usual_live_bytes * REST_NANOS_FOR_EACH_BYTE, MIN_REST_NANOS);
    size_t wanted = MAX(MAX(MIN_INTERVAL, live_bytes / 2), (size_t)(rate * rest_nanos));
    wanted = MAX(wanted, REST_FACTOR * cycle_allocation);
    wanted = MAX(wanted, options.initial_heap_size / 2);
    size_t margin = wanted_margin();
    if (options.free_threshold >= 0) {
        wanted = SIZE_MAX;
        margin = capacity() / PERCENT * (size_t)options.free_threshold;
    }
    size_t usable = room() - MIN(room(), margin);
    // Copying a byte costs about as much as a cycle spends on one that stays. So a region is worth evacuating if it
    // gives as much room for each live byte as the whole heap does.
    worthwhile_garbage_percent = (uint32_t)(usable * PERCENT / MAX(usable + live_bytes, 1));
    // Some progress must be made between cycles, or an idle program would be collected for ever.
    trigger_bytes = MAX(MIN(wanted, usable), (size_t)REGION_SIZE);
}

void heuristics_begin_cycle(void) {
    room_at_start = room();
    taken_before_cycle = eden.taken_bytes;
}

bool heuristics_cycle_is_due(void) { return LOAD_RELAXED(eden.taken_bytes) >= trigger_bytes; }

bool heuristics_cycle_is_behind(void) {
    return LOAD_RELAXED(eden.taken_bytes) - taken_before_cycle >
           MIN(room_at_start / 2, MAX(trigger_bytes, MIN_INTERVAL));
}

size_t heuristics_bytes_between_waits(void) {
    size_t left = room(), short_below = room_at_start / PACING_DIVISOR;
    return left >= short_below ? SIZE_MAX : MAX_PACING_BYTES * left / short_below;
}

// Half of the room, or down to a quarter if the program is going to need the rest.
uint32_t heuristics_regions_for_copies(void) {
    size_t while_marking = eden.taken_bytes - taken_before_cycle;
    size_t to_come = MAX(cycle_allocation - MIN(cycle_allocation, while_marking), 2 * while_marking);
    size_t spare = room() - MIN(room(), to_come + room_at_start / PACING_DIVISOR);
    size_t bytes = MIN(MAX(spare, room() / 4), room() / 2);
    return MIN(eden.reserve, regions.counts[REGION_FREE]) + (uint32_t)(bytes >> REGION_SHIFT);
}

// The less room there is, the more copying a freed byte is worth.
uint32_t heuristics_garbage_percent(bool was_requested) {
    if (heuristics_is_aggressive() || options.collect_every > 0)
        return 0;
    if (options.garbage_threshold >= 0)
        return (uint32_t)MIN(options.garbage_threshold, PERCENT);
    size_t percent = was_requested ? 0 : MIN(room() * 2 * PERCENT / capacity(), worthwhile_garbage_percent);
    return (uint32_t)MIN(MAX(percent, MIN_GARBAGE_PERCENT), MAX_GARBAGE_PERCENT);
}

// Otherwise it would take a second cycle, soon after, to free what this one finds dead there.
bool heuristics_takes_all_eden(void) {
    return has_had_cycle && options.garbage_threshold < 0 && eden.taken_bytes > room() / 2;
}

uint32_t heuristics_too_few_regions(bool was_requested, size_t live_bytes) {
    bool has_room = options.garbage_threshold < 0 && heuristics_garbage_percent(was_requested) > MIN_GARBAGE_PERCENT;
    return has_room ? regions_for(live_bytes / SMALL_SET_DIVISOR) : 0;
}

size_t heuristics_headroom(void) { return trigger_bytes + cycle_allocation; }
