// option_words.h: the syntax that options share: words with quotes, sizes, and near misses of names.
#pragma once

#include "base/list.h"
#include "base/text.h"

typedef LIST_OF(const char *) WordList;

// Appends the words of an environment variable or options file. White space separates them, single or double quotes
// protect it, and a word that starts with # ends its line. False if a quote is left open.
MUST_CHECK bool option_split_words(Text text, Arena *arena, WordList *words);

// Decimal or hexadecimal digits and an optional k, m, g or t. False if malformed or above INT64_MAX.
MUST_CHECK bool option_parse_size(const char *text, size_t *size);

// What follows `prefix` in `word`, or NULL if the word starts otherwise.
const char *option_after(const char *word, const char *prefix);

// Finds which of the names that it is shown is nearest to `wanted`. `name` stays NULL if none is near.
typedef struct {
    Text wanted;
    const char *name;
    uint32_t distance;
} NearestName;
void option_consider_name(NearestName *nearest, const char *name);
