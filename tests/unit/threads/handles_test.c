#include "threads/handles.h"
#include "unit.h"

static Object *object_numbered(uint32_t number) { return ref_object((Ref){number}); }
static void add_up(Ref *slot, void *sum) { *(uint32_t *)sum += slot->bits; }

static uint32_t sum_of_globals(GlobalKind kind) {
    uint32_t sum = 0;
    global_handles_visit(kind, add_up, &sum);
    return sum;
}

static uint32_t sum_of_roots(Thread *t) {
    uint32_t sum = 0;
    thread_visit_roots(t, add_up, &sum);
    return sum;
}

static void a_scope_drops_its_handles(UNUSED void **state) {
    Thread *t = thread_attach(0);
    handle_new(t, object_numbered(1));
    {
        HANDLE_SCOPE(t);
        for (int i = 0; i < 100000; i++)
            handle_new(t, object_numbered(2));
        assert_int_equal(sum_of_roots(t), 200001);
    }
    assert_int_equal(sum_of_roots(t), 1);
    thread_detach(t);
}

static void a_reused_thread_starts_clean(UNUSED void **state) {
    Thread *first = thread_attach(0);
    first->exception = (Ref){5};
    *first->lock_top++ = (LockEntry){{7}, false};
    LIST_PUSH(first->native_locks, ((Ref){9}));
    assert_int_equal(sum_of_roots(first), 21);
    thread_detach(first);
    Thread *second = thread_attach(0);
    assert_ptr_equal(second, first);
    assert_int_equal(sum_of_roots(second), 0);
    thread_detach(second);
}

static void the_whole_stack_can_be_used(UNUSED void **state) {
    Thread *t = thread_attach(3 * MB);
    assert_true((uintptr_t)t->stack_base - t->stack_limit >= 3 * MB);
    uint8_t *lowest = (uint8_t *)t->stack_floor - JAVA_STACK_SLACK;
    memset(lowest, 0xff, (size_t)((uint8_t *)t->stack_base - lowest));
    assert_true(t->os_stack_floor < (uintptr_t)__builtin_frame_address(0));
    thread_detach(t);
}

static void globals_keep_their_kind(UNUSED void **state) {
    enum { SLOTS = 200, STEPS = 5000 };
    Handle handles[SLOTS] = {0};
    uint32_t sums[2] = {0};
    uint64_t seed = 1;
    for (uint32_t step = 1; step <= STEPS; step++) {
        uint32_t at = unit_random(&seed, SLOTS);
        GlobalKind kind = at % 2 ? GLOBAL_WEAK : GLOBAL_STRONG;
        if (handles[at].slot) {
            assert_true(global_handle_is(handles[at].slot, kind));
            assert_false(global_handle_is(handles[at].slot, !kind));
            sums[kind] -= handles[at].slot->bits;
            global_handle_free(handles[at]);
            handles[at].slot = NULL;
        } else {
            handles[at] = global_handle_new(kind, object_numbered(step));
            sums[kind] += step;
        }
        assert_int_equal(sum_of_globals(kind), sums[kind]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scope_drops_its_handles),
        cmocka_unit_test(a_reused_thread_starts_clean),
        cmocka_unit_test(the_whole_stack_can_be_used),
        cmocka_unit_test(globals_keep_their_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
