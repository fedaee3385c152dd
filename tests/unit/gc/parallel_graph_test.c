#include "base/options.h"
#include "gc/random_graph.h"
#include "unit.h"

static void graph_survives(void **workers) {
    options.gc_threads = *(int *)*workers;
    random_graph_churn((uint64_t)options.gc_threads);
}

static void graph_survives_a_full_heap(UNUSED void **state) {
    options.gc_threads = 3;
    random_graph_fill_heap();
}

int main(void) {
    static int workers[] = {1, 2, 7, 32};
    random_graph_start();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(graph_survives, &workers[0]), cmocka_unit_test_prestate(graph_survives, &workers[1]),
        cmocka_unit_test_prestate(graph_survives, &workers[2]), cmocka_unit_test_prestate(graph_survives, &workers[3]),
        cmocka_unit_test(graph_survives_a_full_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
