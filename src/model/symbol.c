#include "model/symbol.h"

#include "model/loader.h"

enum { EXACT_SIZES = 32, SIZE_CLASSES = EXACT_SIZES + 18 };

static Mutex lock;
static Table symbols;
static void *free_lists[SIZE_CLASSES];

static SharedSymbols shared_sets[2];
static uint32_t shared_count;

// A key is an offset in words, with a few bits of the hash below it that spare most probes a look at the symbol.
enum { KEY_HASH_BITS = 6, KEY_HASH_MASK = (1 << KEY_HASH_BITS) - 1 };

static uint32_t first_probe(uint32_t key_count, uint32_t hash) { return (uint32_t)((uint64_t)hash * key_count >> 32); }
static uint32_t next_probe(uint32_t key_count, uint32_t at) { return at + 1 == key_count ? 0 : at + 1; }

void symbols_share(SharedSymbols set) {
    REQUIRE(symbols.count == 0 && shared_count < COUNT_OF(shared_sets));
    shared_sets[shared_count++] = set;
}

void shared_symbols_enter(uint32_t *keys, uint32_t key_count, uint32_t hash, uint32_t offset) {
    REQUIRE(offset / 8 <= UINT32_MAX >> KEY_HASH_BITS);
    uint32_t at = first_probe(key_count, hash);
    while (keys[at])
        at = next_probe(key_count, at);
    keys[at] = offset / 8 << KEY_HASH_BITS | (hash & KEY_HASH_MASK);
}

static const Symbol *find_shared(Text text, uint32_t hash) {
    for (const SharedSymbols *set = shared_sets; set < shared_sets + shared_count; set++) {
        for (uint32_t at = first_probe(set->key_count, hash); set->keys[at]; at = next_probe(set->key_count, at)) {
            const Symbol *symbol = (const Symbol *)(set->symbols + (size_t)(set->keys[at] >> KEY_HASH_BITS) * 8);
            if (((set->keys[at] ^ hash) & KEY_HASH_MASK) == 0 && symbol_is(symbol, text))
                return symbol;
        }
    }
    return NULL;
}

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
    const Symbol *shared = find_shared(text, hash);
    if (shared)
        return shared;
    LOCKED(&lock);
    Symbol *symbol = table_find(&symbols, hash, has_text, &text);
    if (!symbol)
        symbol = symbol_new(text, hash);
    if (symbol->uses != SYMBOL_PERMANENT)
        symbol->uses++;
    return symbol;
}

void symbol_release(const Symbol *shared) {
    if (LOAD_RELAXED(shared->uses) == SYMBOL_PERMANENT)
        return;
    LOCKED(&lock);
    Symbol *symbol = meta_address(meta_pointer(shared));
    if (symbol->uses == SYMBOL_PERMANENT || --symbol->uses > 0)
        return;
    table_remove(&symbols, symbol->hash, symbol);
    size_t bytes;
    void **free_list = &free_lists[size_class(symbol->length, &bytes)];
    *(void **)symbol = *free_list;
    *free_list = symbol;
}

const Symbol *symbol_find(Text text) {
    uint32_t hash = text_hash(text);
    const Symbol *shared = find_shared(text, hash);
    if (shared)
        return shared;
    LOCKED(&lock);
    return table_find(&symbols, hash, has_text, &text);
}
