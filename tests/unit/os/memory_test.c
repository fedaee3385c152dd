#include "os/memory.h"
#include "unit.h"

static void low_reservations_step_over_each_other(UNUSED void **state) {
    uint8_t *first = os_reserve_below(OS_LOW_LIMIT, 5 * MB), *second = os_reserve_below(OS_LOW_LIMIT, 3 * MB);
    assert_true(first && (uintptr_t)first + 5 * MB <= OS_LOW_LIMIT);
    assert_true(second && second + 3 * MB <= first);
    assert_int_equal((uintptr_t)second % (2 * MB), 0);
    assert_null(os_reserve_below(4 * MB, 8 * MB));
}

static void discarded_pages_read_as_zeros(UNUSED void **state) {
    size_t page = os_page_size();
    uint8_t *pages = os_reserve(2 * page);
    pages[0] = pages[page] = 1;
    os_discard(pages, page);
    assert_int_equal(pages[0], 0);
    assert_int_equal(pages[page], 1);
    os_release(pages, 2 * page);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(low_reservations_step_over_each_other),
                                       cmocka_unit_test(discarded_pages_read_as_zeros)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
