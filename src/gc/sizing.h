// sizing.h: how much memory the heap uses. It follows the live set and the share of time spent collecting, so the
// machine's memory sets only the upper limit. All of it changes only in a pause.
#pragma once

#include "base/base.h"

typedef struct {
    size_t eden_bytes;     // allocation between collections
    size_t survivor_bytes; // beyond this, survivors are promoted
    uint32_t tenuring_age; // an object that has survived this many collections is promoted by the next
} Sizing;

extern Sizing sizing;

void sizing_setup(void);
// `copied_bytes` counts the promoted too.
void sizing_after_young(int64_t pause_nanos, size_t copied_bytes);
// `was_requested`: by the program, so its cost says nothing, and all spare memory goes back to the OS.
void sizing_after_full(int64_t pause_nanos, bool was_requested);

// For a collector that sizes eden by itself.
void sizing_after_cycle(size_t live_bytes, bool has_unloaded);

// Whether a young collection would not do.
bool sizing_wants_full(void);
// Whether enough class metadata has been added to collect for its sake alone. Thread-safe.
bool sizing_metadata_is_full(void);
// Whether the heap has filled up with objects that are likely to be live.
bool sizing_is_exhausted(void);
// True, once, when several full collections in a row took nearly all the time and freed nearly nothing.
bool sizing_take_thrashing(void);
// What the heap holds, or may take before the next collection.
size_t sizing_committed_bytes(void);
// What the last full collection left free, up to the heap's limit.
size_t sizing_free_bytes(void);
