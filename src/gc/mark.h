// mark.h: finds all live objects in a pause, on every worker, and processes references.
#pragma once

#include "gc/bitmap.h"
#include "gc/references.h"

// Marking notes, for each word whose number is a multiple of this, the live object that holds it, in card_objects.
enum { LANDMARK_WORDS = 1024 };

typedef struct {
    Bitmap live;  // every word of every live object
    Bitmap grows; // the first word of each that would be 8 bytes longer if it moved
    // By region. Only such a region has bits in `grows`.
    bool has_growth[REGION_LIMIT];
} Marks;

extern Marks marks;

// Reserves the bitmaps, the first time. Null counts as marked.
void marks_setup(void);
// Marks from the roots, then leaves the references to mark_finish.
void mark_heap(uint32_t worker_count);
void mark_finish(void);
void marks_clear(void);
