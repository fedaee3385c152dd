// words.h: a sequence of 32-bit words and texts, for parts of the base layer that are read once from start to end.
// The base layer is trusted, so reading checks nothing.
#pragma once

#include "base/text.h"

static inline void words_put(Buffer *buffer, uint32_t word) {
    buffer_append(buffer, (Text){(const char *)&word, sizeof word});
}

// NO_TEXT comes back as it is.
static inline void words_put_text(Buffer *buffer, Text text) {
    words_put(buffer, text.chars ? text.length : UINT32_MAX);
    buffer_append(buffer, text);
    buffer_append(buffer, (Text){"\0\0\0", -text.length % sizeof(uint32_t)});
}

typedef struct {
    const uint32_t *next;
} Words;

static inline Words words_of(Text text) { return (Words){(const uint32_t *)text.chars}; }
static inline uint32_t words_take(Words *words) { return *words->next++; }

static inline Text words_take_text(Words *words) {
    uint32_t length = words_take(words);
    if (length == UINT32_MAX)
        return NO_TEXT;
    Text text = {(const char *)words->next, length};
    words->next += align_up(length, sizeof(uint32_t)) / sizeof(uint32_t);
    return text;
}
