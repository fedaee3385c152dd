#include "gc/sizing.h"
#include "base/options.h"
#include "gc/regions.h"
#include "model/metaspace.h"
#include "os/machine.h"

#define MIN_EDEN (4 * MB)
#define EDEN_ALLOWANCE (32 * MB) // eden may grow to this, or in step with the live set
#define MIN_OLD_HEADROOM (16 * MB)
#define MIN_METADATA_HEADROOM (24 * MB)
// Shares of the elapsed time.
#define YOUNG_COST_HIGH 0.03
#define YOUNG_COST_LOW 0.01
#define FULL_COST_TARGET 0.03
#define THRASHING_COST 0.9
// The garbage that may gather among old objects, as a share of the live set.
#define MIN_OLD_SLACK 0.4
#define MAX_OLD_SLACK 1.0
enum { MAX_TENURING_AGE = 4, THRASHING_LIMIT = 5, THRASHING_FREE_DIVISOR = 50 };

Sizing sizing;

static struct {
    size_t wanted_eden;
    size_t live_bytes; // after the last full collection
    size_t old_limit, metadata_limit;
    size_t expected_copy; // a decaying maximum
    double young_cost;    // a decaying average
    int64_t last_end, last_full_end;
    uint32_t thrashing;
    bool is_filling;  // nearly all that was allocated survived the last collection
    bool is_old_full; // as of the last collection, since new large objects may well be dead by the next
} state;

static size_t region_bytes(uint32_t count) { return (size_t)count << REGION_SHIFT; }
static size_t capacity(void) { return region_bytes(regions.limit - regions.first); }
static size_t free_bytes(void) { return region_bytes(regions.counts[REGION_FREE]); }
static size_t old_bytes(void) {
    return region_bytes(regions.counts[REGION_OLD] + regions.counts[REGION_LARGE] + regions.counts[REGION_LARGE_TAIL]);
}

// Eden leaves room for what survives it, unless the heap is so full that only full collections are of use.
static void size_young(void) {
    size_t wanted = MAX(state.wanted_eden, options.initial_heap_size / 3);
    size_t room = free_bytes() - MIN(state.expected_copy * 5 / 4, free_bytes() / 2);
    if (free_bytes() < capacity() / 16)
        room = free_bytes();
    if (state.is_filling && free_bytes() < capacity() / 3)
        room = wanted = free_bytes();
    sizing.eden_bytes = MAX(align_down(MIN(wanted, room), REGION_SIZE), (size_t)REGION_SIZE);
    sizing.survivor_bytes = sizing.eden_bytes / 2;
}

static void size_old(double slack) {
    size_t headroom = MAX((size_t)((double)state.live_bytes * slack), MIN_OLD_HEADROOM);
    state.old_limit = MAX(state.live_bytes + headroom, options.initial_heap_size / 3 * 2);
    size_t metadata = metaspace_used_bytes();
    state.metadata_limit = metadata + MAX(metadata, MIN_METADATA_HEADROOM);
}

void sizing_setup(void) {
    state.wanted_eden = MIN_EDEN;
    sizing.tenuring_age = MAX_TENURING_AGE;
    size_old(MAX_OLD_SLACK);
    size_young();
}

static double cost_since(int64_t *last_end, int64_t pause_nanos) {
    int64_t now = os_uptime_nanos(), elapsed = now - *last_end;
    *last_end = now;
    return (double)pause_nanos / (double)MAX(elapsed, 1);
}

// Keeps what will be wanted before the next full collection anyway, since faulting it in again is slow.
static void give_back(bool keeps_headroom) {
    size_t spare = sizing.eden_bytes;
    if (keeps_headroom)
        spare += sizing.survivor_bytes + state.old_limit - MIN(state.old_limit, old_bytes());
    size_t held = capacity() - free_bytes();
    regions_give_back(regions_for(MAX(held + spare, options.initial_heap_size) - held));
}

void sizing_after_young(int64_t pause_nanos, size_t copied_bytes) {
    state.young_cost = (state.young_cost + cost_since(&state.last_end, pause_nanos)) / 2;
    state.expected_copy = MAX(copied_bytes, state.expected_copy / 2);
    state.thrashing = 0;
    state.is_filling = copied_bytes > sizing.eden_bytes / 10 * 9;
    // Past its limit, or garbage has taken most of what was free.
    state.is_old_full = old_bytes() > state.old_limit || capacity() - old_bytes() < sizing_free_bytes() / 4;

    size_t survivors = region_bytes(regions.counts[REGION_SURVIVOR]);
    size_t ceiling = MIN(MAX(EDEN_ALLOWANCE, state.live_bytes + survivors), capacity() / 3);
    if (state.young_cost > YOUNG_COST_HIGH)
        state.wanted_eden += state.wanted_eden / 2;
    else if (state.young_cost < YOUNG_COST_LOW)
        state.wanted_eden -= state.wanted_eden / 8;
    state.wanted_eden = MAX(MIN(state.wanted_eden, ceiling), MIN_EDEN);

    // Copying the same objects again and again makes pauses long.
    if (copied_bytes > sizing.eden_bytes / 16)
        sizing.tenuring_age = state.is_filling && copied_bytes > EDEN_ALLOWANCE ? 0 : 1;
    else if (sizing.tenuring_age < MAX_TENURING_AGE)
        sizing.tenuring_age++;
    size_young();
    give_back(true);
}

void sizing_after_full(int64_t pause_nanos, bool was_requested) {
    double recent_cost = cost_since(&state.last_end, pause_nanos);
    double cost = cost_since(&state.last_full_end, pause_nanos);
    bool is_futile =
        !was_requested && recent_cost > THRASHING_COST && free_bytes() < capacity() / THRASHING_FREE_DIVISOR;
    state.thrashing = is_futile ? state.thrashing + 1 : 0;
    state.is_old_full = false;
    state.is_filling &= !was_requested;
    state.live_bytes = old_bytes();
    state.expected_copy /= 2;
    if (was_requested)
        state.wanted_eden = MAX(MIN(state.wanted_eden, state.live_bytes), MIN_EDEN);
    double slack = MIN_OLD_SLACK * cost / FULL_COST_TARGET;
    size_old(MIN(MAX(slack, MIN_OLD_SLACK), MAX_OLD_SLACK));
    size_young();
    give_back(!was_requested);
}

void sizing_after_cycle(size_t live_bytes, bool has_unloaded) {
    state.live_bytes = MIN(live_bytes, capacity());
    state.thrashing = 0;
    if (has_unloaded)
        size_old(MIN_OLD_SLACK);
}

bool sizing_metadata_is_full(void) { return metaspace_used_bytes() > state.metadata_limit; }

bool sizing_wants_full(void) { return state.is_old_full || free_bytes() <= state.expected_copy / 2; }

bool sizing_is_exhausted(void) { return state.is_filling && free_bytes() == 0; }

bool sizing_take_thrashing(void) {
    if (state.thrashing < THRASHING_LIMIT)
        return false;
    state.thrashing = 0;
    return true;
}

size_t sizing_committed_bytes(void) {
    size_t planned = old_bytes() + region_bytes(regions.counts[REGION_SURVIVOR]) + sizing.eden_bytes;
    return MIN(MAX(MAX(planned, region_bytes(regions.touched_count)), options.initial_heap_size), capacity());
}

size_t sizing_free_bytes(void) { return capacity() - state.live_bytes; }
