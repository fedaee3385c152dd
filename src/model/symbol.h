// symbol.h: the interned names that classes declare, so that names compare by address. Thread-safe.
// A symbol is counted, and is freed when the last class that declares it is unloaded.
#pragma once

#include "base/text.h"

typedef struct {
    uint32_t hash; // text_hash of the text
    uint16_t uses; // saturates, and is then permanent
    uint16_t length;
    char chars[]; // NUL-terminated
} Symbol;

enum { SYMBOL_MAX_LENGTH = UINT16_MAX, SYMBOL_PERMANENT = UINT16_MAX };

// Permanent symbols in read-only memory, such as an archive's. No two sets have the same text.
typedef struct {
    const uint8_t *symbols;
    const uint32_t *keys; // open-addressed; at least one is empty, which is 0
    uint32_t key_count;
} SharedSymbols;

// At most twice, and before any symbol is acquired.
void symbols_share(SharedSymbols set);
// For making such a set. `offset` is a multiple of 8, and not 0.
void shared_symbols_enter(uint32_t *keys, uint32_t key_count, uint32_t hash, uint32_t offset);

const Symbol *symbol_acquire(Text text);
void symbol_release(const Symbol *shared);
// NULL if nothing declares that name. Use the result only for comparing with the names of a live class.
const Symbol *symbol_find(Text text);

static inline Text symbol_text(const Symbol *symbol) { return (Text){symbol->chars, symbol->length}; }
static inline bool symbol_is(const Symbol *symbol, Text text) { return text_equals(symbol_text(symbol), text); }
