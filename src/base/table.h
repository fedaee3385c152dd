// table.h: an open-addressed hash set of non-NULL pointers, on the C heap. The caller hashes and compares.
// All zeros is an empty table. Not thread-safe.
#pragma once

#include "base/base.h"

typedef struct {
    void **entries; // NULL where empty
    uint32_t *hashes;
    uint32_t count, capacity;
} Table;

typedef bool TableMatch(const void *entry, const void *key);

void *table_find(const Table *table, uint32_t hash, TableMatch *matches, const void *key);
void table_add(Table *table, uint32_t hash, void *entry);
void table_remove(Table *table, uint32_t hash, const void *entry);
// Calls `drop` once for each entry, and removes those for which it says true.
void table_remove_if(Table *table, bool (*drop)(void *entry, void *context), void *context);
// Returns the entries one by one, then NULL. `*cursor` starts at 0.
void *table_next(const Table *table, uint32_t *cursor);
void table_free(Table *table);
