#include "classfile/opcodes.h"
#include "classfile/samples.h"
#include "classfile/verifier.h"
#include "unit.h"

// `expected` is each constraint as "source>target ", and then the first line of any message.
static void assert_verdict(SampleMethod method, uint32_t refuted, const char *expected) {
    SCRATCH_ARENA(arena);
    BUFFER(message);
    BUFFER(actual);
    method.version = 61;
    method.max_stack = method.max_locals = 4;
    ConstraintList constraints;
    VerifierInput input = {sample_with_method(&arena, method), TEXT("Sample"), refuted};
    VerifierResult result = verifier_run(input, &arena, &constraints, &message);
    assert_int_equal(result == VERIFIER_OK, message.length == 0);
    for (uint32_t i = 0; i < constraints.count; i++)
        buffer_format(&actual, "%.*s>%.*s ", TEXT_ARGS(constraints.items[i].source),
                      TEXT_ARGS(constraints.items[i].target));
    buffer_append(&actual, (Text){buffer_string(&message), (uint32_t)strcspn(buffer_string(&message), "\n")});
    assert_string_equal(buffer_string(&actual), expected);
}

static void assert_returning(const char *descriptor, const char *expected) {
    assert_verdict((SampleMethod){.descriptor = descriptor, .code = BYTES(OP_aload_0, OP_areturn)}, 0, expected);
}

static void only_what_needs_classes_becomes_a_constraint(UNUSED void **state) {
    assert_returning("(LA;)LA;", "");
    assert_returning("([[I)[Ljava/lang/Object;", "");
    assert_returning("(LA;)LB;", "A>B ");
    assert_returning("([[LA;)[[LB;", "A>B ");
    assert_returning("([[I)[LB;", "[I>B ");
    assert_returning("([I)[Ljava/lang/Object;", "Bad return type");
    assert_returning("([B)[I", "Bad return type");
    assert_returning("(LA;)[LA;", "Bad return type");
}

static void constraints_come_once_and_in_order_up_to_a_failure(UNUSED void **state) {
    SampleMethod method = {
        .descriptor = "(LA;LB;)LC;",
        .code = BYTES(OP_aload_1, OP_areturn, OP_aload_0, OP_athrow, OP_aload_1, OP_areturn, OP_iload_0, OP_ireturn),
        .stack_maps = BYTES(0, 3, 2, 1, 1),
    };
    assert_verdict(method, 0, "B>C A>java/lang/Throwable Bad local variable type");
    assert_verdict(method, 1, "B>C Bad return type");
    assert_verdict(method, 2, "B>C A>java/lang/Throwable Bad type on operand stack");
}

static void a_handler_is_checked_again_when_a_local_changes(UNUSED void **state) {
    SampleMethod method = {
        .descriptor = "(I)V",
        .code = BYTES(OP_fconst_0, OP_fstore_0, OP_return, OP_return),
        .handlers = BYTES(0, 0, 0, 2, 0, 3, 0, 0),
        .stack_maps = BYTES(0, 1, 64 + 3, 0),
    };
    assert_verdict(method, 0, "");
    method.handlers = BYTES(0, 0, 0, 3, 0, 3, 0, 0);
    assert_verdict(method, 0, "Stack map does not match the one at exception handler 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_needs_classes_becomes_a_constraint),
        cmocka_unit_test(constraints_come_once_and_in_order_up_to_a_failure),
        cmocka_unit_test(a_handler_is_checked_again_when_a_local_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
