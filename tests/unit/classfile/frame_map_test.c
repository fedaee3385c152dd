#include "classfile/frame_map.h"
#include "classfile/opcodes.h"
#include "classfile/samples.h"
#include "unit.h"

static MethodFlow *analyse(Arena *arena, SampleMethod method) {
    method.version = 48;
    const ClassFile *file = sample_with_method(arena, method);
    return method_flow_analyse(arena, file, file->methods);
}

// `expected` has a letter for each local, a bar, and a letter for each operand.
static void assert_map(FrameMap map, const char *expected) {
    static const char letters[] = "-IFJDAR";
    BUFFER(actual);
    for (size_t i = 0; i < strcspn(expected, "|"); i++)
        buffer_append_char(&actual, letters[map.locals[i]]);
    buffer_append_char(&actual, '|');
    for (size_t i = 0; i < map.depth; i++)
        buffer_append_char(&actual, letters[map.stack[i]]);
    assert_string_equal(buffer_string(&actual), expected);
}

// The frame is an array of the return addresses in its locals, after the one in its operands.
static uint32_t read_address(const void *frame, bool is_operand, uint32_t index) {
    return ((const uint32_t *)frame)[is_operand ? 0 : 1 + index];
}
#define MAP_OF_FRAME(flow, bci, ...) method_flow_map_of_frame(flow, bci, read_address, (const uint32_t[]){__VA_ARGS__})

static void a_local_dies_after_its_last_read(UNUSED void **state) {
    SCRATCH_ARENA(arena);
    MethodFlow *flow = analyse(
        &arena, (SampleMethod){.descriptor = "([IJ)J",
                               .max_stack = 5,
                               .max_locals = 3,
                               .code = BYTES(OP_aload_0, OP_lload_1, OP_dup2_x1, OP_pop2, OP_astore_2, OP_lreturn)});
    assert_map(method_flow_map(flow, 0), "AJJ|");
    assert_map(method_flow_map(flow, 1), "-JJ|A");
    assert_map(method_flow_map(flow, 3), "---|JJAJJ");
    assert_map(method_flow_map(flow, 5), "---|JJ");
}

static void a_handler_keeps_locals_alive_only_in_its_range(UNUSED void **state) {
    SCRATCH_ARENA(arena);
    MethodFlow *flow = analyse(&arena, (SampleMethod){.descriptor = "([I)[I",
                                                      .max_stack = 2,
                                                      .max_locals = 1,
                                                      .code = BYTES(OP_aconst_null, OP_astore_0, OP_aconst_null,
                                                                    OP_areturn, OP_aload_0, OP_areturn),
                                                      .handlers = BYTES(0, 1, 0, 2, 0, 4, 0, 0)});
    assert_map(method_flow_map(flow, 1), "A|A");
    assert_map(method_flow_map(flow, 2), "-|");
    assert_map(method_flow_map(flow, 4), "A|A");
}

static void a_subroutine_sees_the_locals_of_its_actual_caller(UNUSED void **state) {
    SCRATCH_ARENA(arena);
    MethodFlow *flow = analyse(
        &arena,
        (SampleMethod){.descriptor = "()V",
                       .max_stack = 2,
                       .max_locals = 3,
                       .code = BYTES(OP_aconst_null, OP_astore_0, OP_jsr, 0, 13, OP_aload_0, OP_pop,            // 0
                                     OP_iconst_0, OP_istore_0, OP_jsr, 0, 6, OP_iload_0, OP_aload_1, OP_return, // 7
                                     OP_astore_2, OP_aconst_null, OP_astore_1, OP_ret, 2)});                    // 15
    assert_true(method_flow_has_subroutines(flow));
    assert_map(method_flow_map(flow, 2), "A--|");
    assert_map(method_flow_map(flow, 9), "I--|");
    assert_map(MAP_OF_FRAME(flow, 15, 5), "A--|R");
    assert_map(MAP_OF_FRAME(flow, 16, 0, 0, 0, 12), "I-R|");
    assert_map(MAP_OF_FRAME(flow, 18, 0, 0, 0, 5), "A-R|");
    assert_map(MAP_OF_FRAME(flow, 18, 0, 0, 0, 12), "IAR|");
}

static void an_inner_subroutine_may_leave_through_the_outer_ret(UNUSED void **state) {
    SCRATCH_ARENA(arena);
    MethodFlow *flow = analyse(
        &arena, (SampleMethod){.descriptor = "([II)[I",
                               .max_stack = 1,
                               .max_locals = 4,
                               .code = BYTES(OP_jsr, 0, 5, OP_aload_0, OP_areturn,                            // 0
                                             OP_astore_2, OP_jsr, 0, 5, OP_ret, 2,                            // 5
                                             OP_astore_3, OP_iload_1, OP_ifeq, 0, 5, OP_ret, 3, OP_ret, 2)}); // 11
    assert_map(method_flow_map(flow, 0), "AI--|");
    assert_map(MAP_OF_FRAME(flow, 12, 0, 0, 0, 3, 9), "AIRR|");
    assert_map(MAP_OF_FRAME(flow, 16, 0, 0, 0, 3, 9), "A-RR|");
    assert_map(MAP_OF_FRAME(flow, 18, 0, 0, 0, 3, 9), "A-R-|");
}

// Each block jumps to the one before it, which is the worst order for both directions of flow.
static void the_largest_method_is_analysed_backwards(UNUSED void **state) {
    enum { LENGTH = 65534 };
    SCRATCH_ARENA(arena);
    uint8_t *code = arena_allocate(&arena, LENGTH);
    memcpy(code, (uint8_t[]){OP_goto_w, 0, 0, 0xff, 0xfb, OP_aload_0, OP_nop, OP_areturn}, 8);
    for (uint32_t bci = 8; bci < LENGTH; bci += 3)
        memcpy(code + bci, (uint8_t[]){OP_goto, 0xff, 0xfd}, 3);
    MethodFlow *flow = analyse(
        &arena,
        (SampleMethod){.descriptor = "([I)[I", .max_stack = 1, .max_locals = UINT16_MAX, .code = {code, LENGTH}});
    assert_map(method_flow_map(flow, 0), "A-|");
    assert_map(method_flow_map(flow, 7), "--|A");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_local_dies_after_its_last_read),
        cmocka_unit_test(a_handler_keeps_locals_alive_only_in_its_range),
        cmocka_unit_test(a_subroutine_sees_the_locals_of_its_actual_caller),
        cmocka_unit_test(an_inner_subroutine_may_leave_through_the_outer_ret),
        cmocka_unit_test(the_largest_method_is_analysed_backwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
