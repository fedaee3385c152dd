#include "base/table.h"
#include "unit.h"

#define KEYS 300

typedef struct {
    bool present;
    int visits;
} Entry;

static bool is_same(const void *entry, const void *key) { return entry == key; }

static bool drop_every_third(void *entry, void *entries) {
    Entry *visited = entry;
    visited->visits++;
    return (visited - (Entry *)entries) % 3 == 0;
}

static void check_contents(const Table *table, Entry *entries, uint32_t distinct_hashes) {
    uint32_t present = 0, listed = 0, cursor = 0;
    for (uint32_t key = 0; key < KEYS; key++) {
        present += entries[key].present;
        assert_ptr_equal(table_find(table, key % distinct_hashes, is_same, &entries[key]),
                         entries[key].present ? &entries[key] : NULL);
    }
    for (const Entry *entry; (entry = table_next(table, &cursor)); listed++)
        assert_true(entry->present);
    assert_int_equal(listed, present);
    assert_int_equal(table->count, present);
}

static void agrees_with_an_array_of_flags(UNUSED void **state) {
    for (uint32_t distinct_hashes = 1; distinct_hashes < KEYS; distinct_hashes += 7) {
        Entry entries[KEYS] = {0};
        Table table = {0};
        uint64_t random = distinct_hashes;
        for (int step = 0; step < 2000; step++) {
            uint32_t key = unit_random(&random, KEYS);
            if (entries[key].present)
                table_remove(&table, key % distinct_hashes, &entries[key]);
            else
                table_add(&table, key % distinct_hashes, &entries[key]);
            entries[key].present = !entries[key].present;
        }
        check_contents(&table, entries, distinct_hashes);

        table_remove_if(&table, drop_every_third, entries);
        for (uint32_t key = 0; key < KEYS; key++) {
            assert_int_equal(entries[key].visits, entries[key].present);
            entries[key].present &= key % 3 != 0;
        }
        check_contents(&table, entries, distinct_hashes);
        table_free(&table);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_an_array_of_flags)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
