#include "gc/concurrent/liveness.h"
#include "gc/concurrent/evacuation.h"
#include "gc/identity.h"

enum { PERCENT = 100, MAX_OVERESTIMATE_PERCENT = 150 };

Liveness liveness;
static uint8_t garbage_percents[REGION_LIMIT]; // of an old region, when it was last marked
static uint32_t eden_garbage_percent;          // of the regions that the last marking saw for the first time
static bool is_kept[REGION_LIMIT];
// Objects go on dying after their region was measured, so a traversal copies less than it expects to.
static size_t expected_copies; // in percents of a region
static uint32_t overestimate_percent = PERCENT;

static uint32_t ref_region(Ref ref) { return ref.bits >> REGION_REF_SHIFT; }

void liveness_note_crossing(Ref ref, size_t words) {
    for (size_t region = ref_region(ref) + 1; region <= (ref.bits + words - 1) >> REGION_REF_SHIFT; region++)
        liveness.crossing[region] = ref;
}

void liveness_setup(void) {
    for (uint32_t worker = 0; worker < MAX_WORKERS; worker++)
        liveness.live_words[worker] = side_table_reserve_sparse(REGION_SHIFT - 2);
}

void liveness_reset(void) {
    liveness.has_snapshot = false;
    memset(&liveness.crossing[regions.first], 0, (regions.end - regions.first) * sizeof(Ref));
}

void liveness_take_snapshot(void) {
    liveness.has_snapshot = true;
    memcpy(&liveness.snapshot_kinds[regions.first], &regions.kinds[regions.first], regions.end - regions.first);
}

static void release(uint32_t region) {
    region_free(region);
    garbage_percents[region] = 0;
    liveness.crossing[region] = NULL_REF;
}

static size_t take_live_words(uint32_t region, uint32_t workers) {
    size_t words = 0;
    for (uint32_t worker = 0; worker < workers; worker++) {
        words += liveness.live_words[worker][region];
        liveness.live_words[worker][region] = 0;
    }
    return words;
}

size_t liveness_finish(void) {
    size_t total = 0, eden_live = 0, eden_words = 0;
    uint32_t workers = workers_limit();
    for (uint32_t region = regions.first; region < regions.end; region++) {
        size_t words = take_live_words(region, workers);
        total += words;
        RegionKind kind = regions.kinds[region];
        if (kind == REGION_FREE || liveness_is_new(object_ref((Object *)region_start(region))))
            continue;
        if (kind == REGION_EDEN) {
            eden_live += words;
            eden_words += REGION_WORDS;
        }
        if (!words && !liveness.crossing[region].bits) {
            release(region);
            continue;
        }
        if (kind == REGION_EDEN)
            region_assign(region, REGION_OLD, regions.table[region].used);
        const Object *crossing = ref_object(liveness.crossing[region]);
        if (crossing)
            words +=
                (size_t)((const uint8_t *)crossing + object_size(crossing) - region_start(region)) / OBJECT_ALIGNMENT;
        garbage_percents[region] = (uint8_t)(PERCENT - MIN(words, (size_t)REGION_WORDS) * PERCENT / REGION_WORDS);
    }
    if (eden_words)
        eden_garbage_percent = (uint32_t)(PERCENT - eden_live * PERCENT / eden_words);
    return total * OBJECT_ALIGNMENT;
}

uint32_t liveness_eden_garbage_percent(void) { return eden_garbage_percent; }

void liveness_forget(void) { memset(&garbage_percents[regions.first], 0, regions.end - regions.first); }

// Negative for a region that can't be chosen. With a snapshot, eden is what marking has not looked at.
static int32_t garbage_of(uint32_t region) {
    if (regions.kinds[region] == REGION_EDEN && !liveness.has_snapshot)
        return (int32_t)eden_garbage_percent;
    return regions.kinds[region] == REGION_OLD ? garbage_percents[region] : -1;
}

// The least garbage that a region may have, if all that have as much are to fit in `room` percents of a region.
static int32_t least_garbage(int32_t wanted, int64_t room) {
    uint32_t counts[PERCENT + 1] = {0};
    for (uint32_t region = regions.first; region < regions.end; region++)
        if (garbage_of(region) >= 0)
            counts[garbage_of(region)]++;
    int32_t garbage = PERCENT;
    while (garbage > wanted && (room -= (int64_t)counts[garbage] * (PERCENT + 1 - garbage)) > 0)
        garbage--;
    return garbage;
}

// Of the regions whose garbage lies between `least` and `most`, as many as fit. Returns the room that is left.
static int64_t choose_regions(int32_t least, int32_t most, bool only_eden, int64_t room) {
    for (uint32_t region = regions.first; region < regions.end; region++) {
        int32_t garbage = garbage_of(region);
        bool qualifies = garbage >= least && garbage <= most && (!only_eden || regions.kinds[region] == REGION_EDEN);
        if (qualifies && (room -= PERCENT + 1 - garbage) >= 0)
            barriers.tables->is_evacuating[region] = true;
    }
    return room;
}

bool collection_set_choose(SetRules rules) {
    uint32_t stretch = liveness.has_snapshot ? PERCENT : overestimate_percent;
    int64_t room = (int64_t)rules.room_regions * stretch;
    int32_t least = least_garbage((int32_t)rules.garbage_percent, room);
    // Those at the threshold share what room the emptier ones leave.
    room = choose_regions(least, least, false, choose_regions(least + 1, PERCENT, false, room));
    if (rules.takes_all_eden)
        choose_regions(0, least - 1, true, room * PERCENT / stretch);
    bool *is_chosen = barriers.tables->is_evacuating;
    for (uint32_t i = 0; i < pinned_objects.count; i++)
        is_chosen[ref_region(pinned_objects.items[i])] = false;
    uint32_t count = 0;
    expected_copies = 0;
    for (uint32_t region = regions.first; region < regions.end; region++)
        if (is_chosen[region])
            count++, expected_copies += (size_t)(PERCENT - garbage_of(region));
    if (count <= rules.too_few)
        memset(&is_chosen[regions.first], false, regions.end - regions.first);
    return count > rules.too_few;
}

// An object that stayed has not died, though it took no room.
static void keep_region(Object *object) {
    is_kept[region_of(object)] = true;
    expected_copies = 0;
}

void collection_set_release(void) {
    evacuation_visit_stayers(keep_region);
    uint32_t copies = evacuation_finish();
    size_t ratio = copies ? expected_copies / copies : PERCENT;
    overestimate_percent = (uint32_t)MIN(MAX(ratio, (size_t)PERCENT), (size_t)MAX_OVERESTIMATE_PERCENT);
    bool *is_chosen = barriers.tables->is_evacuating;
    // From the top, since it reads the heads of objects that cross from the region below.
    for (uint32_t region = regions.end; region-- > regions.first;) {
        const Object *crossing = ref_object(liveness.crossing[region]);
        if (is_chosen[region] && !is_kept[region] && (!crossing || is_forwarded(crossing)))
            release(region);
        is_chosen[region] = is_kept[region] = false;
    }
}
