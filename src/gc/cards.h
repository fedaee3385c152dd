// cards.h: the collector's side of the card table, and how to find the objects on a card.
// Between collections, each slot of an old object that holds a young one has a dirty card, or else the card of the
// object's header is dirty and it is no array. The cards of young regions mean nothing.
#pragma once

#include "gc/barrier.h"
#include "gc/regions.h"

enum { CARD_SIZE = 1 << CARD_SHIFT, CARDS_PER_REGION = REGION_SIZE / CARD_SIZE, CARD_CLEAN = 0 };

// For each card below the top of an old region, the object or filler that holds the card's first byte.
extern Ref *card_objects;

bool cards_setup(void);

static inline size_t card_of(const void *address) { return (uintptr_t)address >> CARD_SHIFT; }
static inline uint8_t *card_start(size_t card) { return (uint8_t *)(card << CARD_SHIFT); }
static inline void card_dirty(const void *address) {
    STORE_RELAXED(barriers.card_table[card_of(address)], (uint8_t)CARD_DIRTY);
}
// For regions [first, end).
void cards_clean(uint32_t first, uint32_t end);

// Says that `object` holds the bytes [start, end).
static inline void cards_record(const Object *object, const uint8_t *start, const uint8_t *end) {
    for (size_t card = card_of(start - 1) + 1; card <= card_of(end - 1); card++)
        card_objects[card] = object_ref(object);
}
// Makes unused memory walkable.
void filler_write(void *start, size_t bytes);
// The same in an old region, recording the cards too. The range may be empty.
void cards_fill(uint8_t *start, const uint8_t *end);
