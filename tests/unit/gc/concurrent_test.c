// Both modes of the concurrent collector, each in a process of its own, since a VM keeps its mode.
#include "base/options.h"
#include "gc/fake_vm.h"
#include "gc/random_graph.h"
#include "gc/references.h"
#include "gc/statistics.h"
#include "threads/safepoint.h"
#include "unit.h"
#include <sys/wait.h>
#include <unistd.h>

static void graph_survives(UNUSED void **state) { random_graph_churn(0); }

static void graph_survives_endless_cycles(UNUSED void **state) {
    options.collect_every = 8;
    random_graph_churn(1);
}

static void graph_survives_failing_copies(UNUSED void **state) {
    options.fail_evacuation_a_lot = true;
    random_graph_churn(2);
}

static void graph_survives_degeneration_and_compaction(UNUSED void **state) {
    options.fail_allocation_a_lot = true;
    random_graph_churn(3);
}

static void graph_survives_a_full_heap(UNUSED void **state) { random_graph_fill_heap(); }

static void run_cycle(UNUSED void *argument) {
    Thread *t = thread_attach(0);
    heap_collect(t);
    heap_retire_thread(t);
    thread_detach(t);
}

// The cycle can't get past its next pause until this thread polls. False if it has passed unnoticed.
static bool enter_marking(void) {
    uint64_t number = statistics_collection_number();
    assert_true(os_thread_start("cycle", MB, run_cycle, NULL));
    while (!(barriers.state & BARRIER_LOGS) && statistics_collection_number() == number)
        thread_poll(main_thread);
    return statistics_collection_number() == number;
}

static void await_cycle_end(void) {
    for (uint64_t number = statistics_collection_number(); statistics_collection_number() == number;)
        thread_poll(main_thread);
}

static bool try_to_act_during_marking(void) {
    HANDLE_SCOPE(main_thread);
    Class *node = fake_class(NULL, "L"), *weak = fake_reference_class(REFERENCE_WEAK);
    enum { LOOKED_AT, HELD, STORED, COUNT };
    Handle references[COUNT], strong[COUNT], holder = handle_new(main_thread, fake_new(node));
    for (int i = 0; i < COUNT; i++) {
        strong[i] = handle_new(main_thread, fake_new(node));
        references[i] = handle_new(main_thread, fake_new(weak));
        heap_store(deref(references[i]), offsets.reference_referent, deref(strong[i]));
    }
    heap_collect(main_thread);
    for (int i = 0; i < COUNT; i++)
        handle_set(strong[i], NULL);
    TRY(enter_marking());
    Object *referents[COUNT];
    for (int i = 0; i < COUNT; i++)
        assert_non_null(referents[i] = heap_load(deref(references[i]), offsets.reference_referent));
    handle_set(strong[HELD], referents[HELD]);
    heap_store(deref(holder), node->fields[0].offset, referents[STORED]);
    Handle never_stored = global_handle_new(GLOBAL_WEAK, fake_new(node));
    await_cycle_end();

    assert_null(heap_load(deref(references[LOOKED_AT]), offsets.reference_referent));
    assert_null(deref(never_stored));
    assert_ptr_equal(heap_load(deref(references[HELD]), offsets.reference_referent), deref(strong[HELD]));
    assert_ptr_equal(heap_load(deref(references[STORED]), offsets.reference_referent),
                     heap_load(deref(holder), node->fields[0].offset));
    references_take_pending();
    return true;
}

static void marking_keeps_what_is_held_and_no_more(UNUSED void **state) {
    // A list makes marking last long enough to be noticed.
    HANDLE_SCOPE(main_thread);
    Class *link_class = fake_class(NULL, "L");
    Handle list = handle_new(main_thread, NULL);
    for (int i = 0; i < 200000; i++) {
        Object *head = fake_new(link_class);
        heap_store(head, link_class->fields[0].offset, deref(list));
        handle_set(list, head);
    }
    while (!try_to_act_during_marking())
        continue;
}

static int run_mode(const char *mode) {
    options.use_concurrent_gc = true;
    options.concurrent_mode = mode;
    options.gc_threads = options.concurrent_threads = 3;
    random_graph_start();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marking_keeps_what_is_held_and_no_more),
        cmocka_unit_test(graph_survives),
        cmocka_unit_test(graph_survives_a_full_heap),
        cmocka_unit_test(graph_survives_endless_cycles),
        cmocka_unit_test(graph_survives_failing_copies),
        cmocka_unit_test(graph_survives_degeneration_and_compaction),
    };
    return cmocka_run_group_tests_name(mode, tests, NULL, NULL);
}

int main(void) {
    pid_t child = fork();
    if (child == 0)
        return run_mode("satb");
    int status = 1;
    waitpid(child, &status, 0);
    return run_mode("traversal") || status != 0;
}
