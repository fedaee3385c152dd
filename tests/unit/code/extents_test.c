#include "unit.h"

#include "code/extents.h"

enum { LIMIT = 500, HELD = 40 };

static void mark(bool *is_taken, Extent extent, bool taken) {
    for (uint32_t unit = extent.start; unit < extent.start + extent.count; unit++) {
        assert_in_range(unit, 0, LIMIT - 1);
        assert_true(is_taken[unit] != taken);
        is_taken[unit] = taken;
    }
}

// The start of the lowest free run of this length, or LIMIT.
static uint32_t lowest_run(const bool *is_taken, uint32_t count) {
    for (uint32_t unit = 0, length = 0; unit < LIMIT; unit++) {
        length = is_taken[unit] ? 0 : length + 1;
        if (length == count)
            return unit + 1 - count;
    }
    return LIMIT;
}

static void takes_the_lowest_run_that_fits(UNUSED void **state) {
    uint64_t seed = 7;
    Extents extents = {.limit = LIMIT};
    Extent held[HELD] = {{0}};
    bool is_taken[LIMIT] = {false};
    for (int round = 0; round < 20000; round++) {
        Extent *extent = &held[unit_random(&seed, HELD)];
        mark(is_taken, *extent, false);
        extents_give_back(&extents, *extent);
        *extent = (Extent){0};
        uint32_t count = 1 + unit_random(&seed, 30), expected = lowest_run(is_taken, count);
        assert_int_equal(extents_take(&extents, count, extent) ? extent->start : LIMIT, expected);
        mark(is_taken, *extent, true);
    }
    for (int i = 0; i < HELD; i++)
        extents_give_back(&extents, held[i]);
    assert_int_equal(extents.top, 0);
    assert_int_equal(extents.holes.count, 0);
    LIST_FREE(extents.holes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(takes_the_lowest_run_that_fits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
