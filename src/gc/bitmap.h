// bitmap.h: one bit for each 8-byte word of the heap. A word's number is the Ref of an object that starts there.
#pragma once

#include "gc/regions.h"

enum { BLOCK_SHIFT = 6, BLOCK_WORDS = 1 << BLOCK_SHIFT, BITMAP_SHIFT = REF_SHIFT + 3 };

// A block is the 64 words that share one element.
typedef struct {
    uint64_t *blocks;
} Bitmap;

static inline Bitmap bitmap_reserve(void) { return (Bitmap){side_table_reserve(BITMAP_SHIFT)}; }
static inline void bitmap_clear(Bitmap bitmap) {
    size_t kept = side_table_trim(bitmap.blocks, BITMAP_SHIFT) - regions.first;
    memset((uint8_t *)bitmap.blocks + ((uintptr_t)region_start(regions.first) >> BITMAP_SHIFT), 0,
           kept * (REGION_SIZE >> BITMAP_SHIFT));
}

static inline uint64_t word_bit(size_t word) { return (uint64_t)1 << (word % BLOCK_WORDS); }
static inline bool bitmap_test(Bitmap bitmap, size_t word) {
    return LOAD_RELAXED(bitmap.blocks[word >> BLOCK_SHIFT]) >> (word % BLOCK_WORDS) & 1;
}
// Thread-safe. False if it was set already.
static inline bool bitmap_claim(Bitmap bitmap, size_t word) {
    uint64_t bit = word_bit(word);
    return !(__atomic_fetch_or(&bitmap.blocks[word >> BLOCK_SHIFT], bit, __ATOMIC_RELAXED) & bit);
}

// Sets the bits of `count` words, unless the first is set already. Different ranges must not overlap.
// `is_alone`: no other thread writes to the same blocks. Otherwise it is thread-safe.
static ALWAYS_INLINE bool bitmap_set_range(Bitmap bitmap, size_t word, size_t count, bool is_alone) {
    size_t last_word = word + count - 1;
    uint64_t *block = &bitmap.blocks[word >> BLOCK_SHIFT], *last = &bitmap.blocks[last_word >> BLOCK_SHIFT];
    uint64_t head = ~(word_bit(word) - 1), tail = word_bit(last_word) * 2 - 1;
    uint64_t bits = block == last ? head & tail : head;
    uint64_t old = LOAD_RELAXED(*block);
    do {
        if (old & word_bit(word))
            return false;
        if (is_alone)
            STORE_RELAXED(*block, old | bits);
    } while (!is_alone &&
             !__atomic_compare_exchange_n(block, &old, old | bits, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    if (block != last) {
        while (++block < last)
            STORE_RELAXED(*block, UINT64_MAX);
        if (is_alone)
            STORE_RELAXED(*last, LOAD_RELAXED(*last) | tail);
        else
            __atomic_fetch_or(last, tail, __ATOMIC_RELAXED);
    }
    return true;
}
static ALWAYS_INLINE bool bitmap_claim_range(Bitmap bitmap, size_t word, size_t count) {
    return bitmap_set_range(bitmap, word, count, false);
}

// The first set bit in [word, end), or else `end`.
static inline size_t bitmap_next(Bitmap bitmap, size_t word, size_t end) {
    while (word < end) {
        uint64_t bits = bitmap.blocks[word >> BLOCK_SHIFT] >> (word % BLOCK_WORDS);
        if (bits)
            return MIN(word + (size_t)__builtin_ctzll(bits), end);
        word = align_up(word + 1, BLOCK_WORDS);
    }
    return end;
}

// The set bits of the word's block that come before it.
static inline uint32_t bitmap_count_before(Bitmap bitmap, size_t word) {
    return (uint32_t)__builtin_popcountll(bitmap.blocks[word >> BLOCK_SHIFT] & (word_bit(word) - 1));
}
