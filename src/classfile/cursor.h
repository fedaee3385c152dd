// cursor.h: reads big-endian numbers from bytes that may end too soon.
// A read past the end gives zero and sets `overran`, which stays set. So a caller may check once, after a run of reads.
#pragma once

#include "classfile/class_file.h"

typedef struct {
    const uint8_t *at, *end;
    bool overran;
} Cursor;

static inline Cursor cursor_over(Bytes bytes) { return (Cursor){bytes.data, bytes.data + bytes.length, false}; }

// Moves past `count` bytes and returns the first, or NULL if there are too few.
static ALWAYS_INLINE const uint8_t *cursor_take(Cursor *cursor, size_t count) {
    const uint8_t *start = cursor->at;
    if (UNLIKELY(count > (size_t)(cursor->end - start))) {
        cursor->overran = true;
        cursor->at = cursor->end;
        return NULL;
    }
    cursor->at += count;
    return start;
}

static ALWAYS_INLINE uint8_t cursor_u8(Cursor *cursor) {
    const uint8_t *at = cursor_take(cursor, 1);
    return at ? *at : 0;
}
static ALWAYS_INLINE uint16_t cursor_u16(Cursor *cursor) {
    const uint8_t *at = cursor_take(cursor, 2);
    return at ? read_u16(at) : 0;
}
static ALWAYS_INLINE uint32_t cursor_u32(Cursor *cursor) {
    const uint8_t *at = cursor_take(cursor, 4);
    return at ? read_u32(at) : 0;
}
