#include "model/symbol.h"

#include "model/loader.h"

enum { EXACT_SIZES = 32, SIZE_CLASSES = EXACT_SIZES + 18, PERMANENT = UINT16_MAX };

static Mutex lock;
static Table symbols;
static void *free_lists[SIZE_CLASSES];

// Short symbols get their exact size and long ones a power of two, so that freed memory is always reusable.
static uint32_t size_class(uint32_t length, size_t *bytes) {
    *bytes = align_up(sizeof(Symbol) + length + 1, 8);
    if (*bytes / 8 < EXACT_SIZES)
        return (uint32_t)(*bytes / 8);
    uint32_t log2 = 32 - (uint32_t)__builtin_clz((uint32_t)*bytes - 1);
    *bytes = (size_t)1 << log2;
    return EXACT_SIZES + log2;
}

static bool has_text(const void *symbol, const void *text) { return symbol_is(symbol, *(const Text *)text); }

static Symbol *symbol_new(Text text, uint32_t hash) {
    size_t bytes;
    void **free_list = &free_lists[size_class(text.length, &bytes)];
    Symbol *symbol = *free_list;
    if (symbol)
        *free_list = *(void **)symbol;
    else
        symbol = metaspace_allocate(&boot_loader.space, bytes);
    *symbol = (Symbol){.hash = hash, .length = (uint16_t)text.length};
    memcpy(symbol->chars, text.chars, text.length);
    symbol->chars[text.length] = '\0';
    table_add(&symbols, hash, symbol);
    return symbol;
}

const Symbol *symbol_acquire(Text text) {
    REQUIRE(text.length <= SYMBOL_MAX_LENGTH);
    uint32_t hash = text_hash(text);
    LOCKED(&lock);
    Symbol *symbol = table_find(&symbols, hash, has_text, &text);
    if (!symbol)
        symbol = symbol_new(text, hash);
    if (symbol->uses != PERMANENT)
        symbol->uses++;
    return symbol;
}

void symbol_release(const Symbol *shared) {
    LOCKED(&lock);
    Symbol *symbol = meta_address(meta_pointer(shared));
    if (symbol->uses == PERMANENT || --symbol->uses > 0)
        return;
    table_remove(&symbols, symbol->hash, symbol);
    size_t bytes;
    void **free_list = &free_lists[size_class(symbol->length, &bytes)];
    *(void **)symbol = *free_list;
    *free_list = symbol;
}

const Symbol *symbol_find(Text text) {
    uint32_t hash = text_hash(text);
    LOCKED(&lock);
    return table_find(&symbols, hash, has_text, &text);
}
