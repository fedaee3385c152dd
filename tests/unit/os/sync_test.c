#include "os/machine.h"
#include "os/sync.h"
#include "unit.h"

static void an_event_holds_one_permit(UNUSED void **state) {
    Event event = {0};
    assert_false(event_try_take(&event));
    event_set(&event);
    event_set(&event);
    assert_true(event_take(&event, WAIT_FOREVER));
    assert_false(event_try_take(&event));
}

static void waits_last_until_their_deadlines(UNUSED void **state) {
    int64_t deadline = deadline_after(5, NANOS_PER_MILLI);
    assert_false(event_take(&(Event){0}, deadline));
    assert_true(os_monotonic_nanos() >= deadline);
    assert_false(event_take(&(Event){0}, -1));

    static Mutex mutex;
    static Condition condition;
    LOCKED(&mutex);
    deadline = deadline_after(5, NANOS_PER_MILLI);
    while (condition_wait_until(&condition, &mutex, deadline))
        continue;
    assert_true(os_monotonic_nanos() >= deadline);
}

static void far_deadlines_saturate(UNUSED void **state) {
    assert_true(deadline_after(INT64_MAX, NANOS_PER_MILLI) == WAIT_FOREVER);
    assert_true(deadline_after(INT64_MAX - 1, 1) == WAIT_FOREVER);
}

enum { RALLIES = 2000 };
static Event served, returned;
static int strokes;

static void return_each_serve(UNUSED void *argument) {
    for (int i = 0; i < RALLIES; i++) {
        event_take(&served, WAIT_FOREVER);
        strokes++;
        event_set(&returned);
    }
}

static void no_wakeup_is_lost(UNUSED void **state) {
    assert_true(os_thread_start("partner", MB, return_each_serve, NULL));
    for (int i = 1; i <= RALLIES; i++) {
        event_set(&served);
        assert_true(event_take(&returned, deadline_after(30, NANOS_PER_SECOND)));
        assert_int_equal(strokes, i);
    }
}

static void a_thread_knows_its_stack_and_time(UNUSED void **state) {
    size_t bytes;
    uintptr_t lowest = os_thread_stack(&bytes);
    assert_in_range((uintptr_t)__builtin_frame_address(0), lowest, lowest + bytes);
    assert_true(os_thread_cpu_nanos(os_thread_id(), false) > 0);
    assert_true(os_thread_cpu_nanos(os_thread_id(), true) >= 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_holds_one_permit),
        cmocka_unit_test(waits_last_until_their_deadlines),
        cmocka_unit_test(far_deadlines_saturate),
        cmocka_unit_test(no_wakeup_is_lost),
        cmocka_unit_test(a_thread_knows_its_stack_and_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
