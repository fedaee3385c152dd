#include "threads/safepoint.h"
#include "unit.h"
#include <unistd.h>

enum { WORKERS = 3, ROUNDS = 150, PATIENCE_MICROS = 200 };

// While it is RUNNING a worker keeps changing `steps`, which is even wherever it may be stopped.
typedef struct {
    Thread *_Atomic thread;
    _Atomic uint64_t steps;
    Event ended;
} Worker;

static Worker workers[WORKERS];
static _Atomic bool must_end;

static void run_worker(void *argument) {
    Worker *worker = argument;
    uint64_t seed = (uint64_t)(worker - workers);
    Thread *t = thread_attach(0);
    worker->thread = t;
    while (!must_end) {
        worker->steps++;
        uint32_t choice = unit_random(&seed, 100);
        worker->steps++;
        if (choice == 0) { // passes through the list, and so past other threads' safepoints
            threads_lock(t);
            threads_unlock();
        } else if (choice < 30) {
            thread_enter_safe(t);
            os_thread_yield();
            thread_leave_safe(t);
        } else {
            thread_poll(t);
        }
    }
    thread_detach(t);
    event_set(&worker->ended);
}

static int start_workers(UNUSED void **state) {
    must_end = false;
    for (Worker *worker = workers; worker < workers + WORKERS; worker++) {
        worker->thread = NULL;
        TRY_OR(os_thread_start("worker", MB, run_worker, worker), -1);
        while (!worker->thread)
            os_thread_yield();
    }
    return thread_attach(0) ? 0 : -1;
}

static int end_workers(UNUSED void **state) {
    thread_detach(current_thread);
    must_end = true;
    for (Worker *worker = workers; worker < workers + WORKERS; worker++)
        event_take(&worker->ended, WAIT_FOREVER);
    return threads_first() ? -1 : 0;
}

static void assert_stands_still(UNUSED Thread *target, void *context) {
    const Worker *worker = context;
    uint64_t steps = worker->steps;
    assert_int_equal(steps % 2, 0);
    usleep(PATIENCE_MICROS);
    assert_int_equal(worker->steps, steps);
}

static void await_progress(const Worker *worker) {
    for (uint64_t steps = worker->steps; worker->steps == steps;)
        usleep(PATIENCE_MICROS);
}

static void safepoints_stop_everyone(UNUSED void **state) {
    for (int round = 0; round < ROUNDS; round++) {
        safepoint_begin(current_thread);
        safepoint_begin(current_thread);
        safepoint_end(current_thread);
        assert_true(safepoint_is_active());
        assert_stands_still(NULL, &workers[round % WORKERS]);
        safepoint_end(current_thread);
        assert_false(safepoint_is_active());
    }
    for (int i = 0; i < WORKERS; i++)
        await_progress(&workers[i]);
}

static void handshakes_stop_their_target(UNUSED void **state) {
    for (int round = 0; round < ROUNDS; round++) {
        Worker *worker = &workers[round % WORKERS];
        assert_true(handshake(current_thread, worker->thread, assert_stands_still, worker));
    }
    await_progress(&workers[0]);
}

static void a_thread_that_has_gone_gets_no_handshake(UNUSED void **state) {
    Thread *created = thread_create(current_thread, 0, &NULL_REF);
    thread_abandon(current_thread, created);
    assert_false(handshake(current_thread, created, assert_stands_still, NULL));
}

static void a_suspended_thread_outlasts_safepoints(UNUSED void **state) {
    threads_lock(current_thread);
    thread_suspend(current_thread, workers[0].thread);
    threads_unlock();
    usleep(100 * PATIENCE_MICROS); // it may have been waiting for the lock, and takes that first
    uint64_t steps = workers[0].steps;
    safepoint_begin(current_thread);
    safepoint_end(current_thread);
    await_progress(&workers[1]);
    assert_in_range(workers[0].steps, steps, steps + 2);
    thread_resume(workers[0].thread);
    await_progress(&workers[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(safepoints_stop_everyone),
        cmocka_unit_test(handshakes_stop_their_target),
        cmocka_unit_test(a_thread_that_has_gone_gets_no_handshake),
        cmocka_unit_test(a_suspended_thread_outlasts_safepoints),
    };
    return cmocka_run_group_tests(tests, start_workers, end_workers);
}
