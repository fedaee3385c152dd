// Linear probing. Removal shifts the following entries back, so there are no tombstones.
#include "base/table.h"
#include <stdlib.h>

// The multiplication spreads hashes whose low bits are alike, such as addresses.
static uint32_t home_of(const Table *table, uint32_t hash) {
    return (uint32_t)(((uint64_t)(hash * 0x9e3779b1U) * table->capacity) >> 32);
}

static uint32_t wrap(const Table *table, uint32_t index) { return index & (table->capacity - 1); }

void *table_find(const Table *table, uint32_t hash, TableMatch *matches, const void *key) {
    if (table->count == 0)
        return NULL;
    for (uint32_t i = home_of(table, hash); table->entries[i]; i = wrap(table, i + 1))
        if (table->hashes[i] == hash && matches(table->entries[i], key))
            return table->entries[i];
    return NULL;
}

static void place(Table *table, uint32_t hash, void *entry) {
    uint32_t i = home_of(table, hash);
    while (table->entries[i])
        i = wrap(table, i + 1);
    table->entries[i] = entry;
    table->hashes[i] = hash;
    table->count++;
}

static void grow(Table *table) {
    Table old = *table;
    *table = (Table){.capacity = MAX(old.capacity * 2, 8)};
    table->entries = memory_allocate(table->capacity * (sizeof(void *) + sizeof(uint32_t)));
    table->hashes = (uint32_t *)(table->entries + table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i])
            place(table, old.hashes[i], old.entries[i]);
    table_free(&old);
}

void table_add(Table *table, uint32_t hash, void *entry) {
    ASSERT(entry != NULL);
    if (table->count >= table->capacity / 4 * 3)
        grow(table);
    place(table, hash, entry);
}

static void remove_at(Table *table, uint32_t hole) {
    for (uint32_t i = wrap(table, hole + 1); table->entries[i]; i = wrap(table, i + 1)) {
        bool passed_hole = wrap(table, i - home_of(table, table->hashes[i])) >= wrap(table, i - hole);
        if (passed_hole) {
            table->entries[hole] = table->entries[i];
            table->hashes[hole] = table->hashes[i];
            hole = i;
        }
    }
    table->entries[hole] = NULL;
    table->count--;
}

void table_remove(Table *table, uint32_t hash, const void *entry) {
    if (table->count == 0)
        return;
    for (uint32_t i = home_of(table, hash); table->entries[i]; i = wrap(table, i + 1)) {
        if (table->entries[i] == entry) {
            remove_at(table, i);
            return;
        }
    }
}

void table_remove_if(Table *table, bool (*drop)(void *entry, void *context), void *context) {
    if (table->count == 0)
        return;
    // No entry shifts across an empty slot, so a round that starts at one meets each entry once.
    uint32_t start = 0;
    while (table->entries[start])
        start++;
    for (uint32_t i = wrap(table, start + 1); i != start; i = wrap(table, i + 1))
        while (table->entries[i] && drop(table->entries[i], context))
            remove_at(table, i);
}

void *table_next(const Table *table, uint32_t *cursor) {
    while (*cursor < table->capacity) {
        void *entry = table->entries[(*cursor)++];
        if (entry)
            return entry;
    }
    return NULL;
}

void table_free(Table *table) {
    free(table->entries);
    *table = (Table){0};
}
