#include "boot/option_words.h"
#include <ctype.h>
#include <errno.h>

static bool is_space(char character) { return character == ' ' || (character >= '\t' && character <= '\r'); }

// Returns where the word ends, or NULL if a quote is left open.
static const char *read_word(const char *at, const char *end, Buffer *word) {
    for (; at < end && !is_space(*at); at++) {
        if (*at != '"' && *at != '\'') {
            buffer_append_char(word, *at);
            continue;
        }
        const char *closing = memchr(at + 1, *at, (size_t)(end - at - 1));
        TRY_OR_NULL(closing);
        buffer_append(word, (Text){at + 1, (uint32_t)(closing - at - 1)});
        at = closing;
    }
    return at;
}

bool option_split_words(Text text, Arena *arena, WordList *words) {
    for (const char *at = text.chars, *end = at + text.length; at < end;) {
        if (is_space(*at)) {
            at++;
        } else if (*at == '#') {
            while (at < end && *at != '\n' && *at != '\r')
                at++;
        } else {
            BUFFER(word);
            at = read_word(at, end, &word);
            TRY(at);
            LIST_PUSH_IN(arena, *words, arena_copy(arena, buffer_string(&word), word.length + 1));
        }
    }
    return true;
}

bool option_parse_size(const char *text, size_t *size) {
    static const char units[] = "kmgt";
    TRY(isdigit((unsigned char)text[0]));
    char *rest;
    errno = 0;
    uint64_t number = strtoull(text, &rest, tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    TRY(errno == 0);
    long shift = 0;
    if (rest[0]) {
        const char *unit = strchr(units, tolower((unsigned char)rest[0]));
        TRY(unit && !rest[1]);
        shift = 10 * (unit - units + 1);
    }
    TRY(number <= (uint64_t)INT64_MAX >> shift);
    *size = number << shift;
    return true;
}

const char *option_after(const char *word, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(word, prefix, length) == 0 ? word + length : NULL;
}

// Levenshtein's distance, blind to case.
static uint32_t edit_distance(Text a, Text b) {
    SCRATCH_ARENA(arena);
    uint32_t *row = ARENA_ARRAY(&arena, uint32_t, b.length + 1);
    for (uint32_t j = 0; j <= b.length; j++)
        row[j] = j;
    for (uint32_t i = 0; i < a.length; i++) {
        uint32_t diagonal = row[0]++;
        for (uint32_t j = 0; j < b.length; j++) {
            uint32_t replaced = diagonal + (tolower((unsigned char)a.chars[i]) != tolower((unsigned char)b.chars[j]));
            uint32_t inserted = MIN(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, inserted);
        }
    }
    return row[b.length];
}

void option_consider_name(NearestName *nearest, const char *name) {
    uint32_t distance = edit_distance(nearest->wanted, text_of(name));
    if (nearest->name ? distance < nearest->distance : distance <= nearest->wanted.length / 3) {
        nearest->name = name;
        nearest->distance = distance;
    }
}
