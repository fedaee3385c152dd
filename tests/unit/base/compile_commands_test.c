#include "base/compile_commands.h"
#include "unit.h"

static bool allows(const char *class_name, const char *method) {
    return compile_commands_allow(text_of(class_name), text_of(method));
}

static void patterns_in_each_spelling_select_methods(UNUSED void **state) {
    assert_true(compile_commands_add("exclude,java/lang/String.indexOf(I)I"));
    assert_true(compile_commands_add("exclude java.util.*::<init>"));
    assert_true(compile_commands_add("exclude,a/B,run"));
    assert_false(allows("java/lang/String", "indexOf") || allows("java/util/zip/CRC32", "<init>") ||
                 allows("a/B", "run"));
    assert_true(allows("java/lang/String", "indexOfNonWhitespace") && allows("a/B", "walk"));

    assert_true(compile_commands_add("compileonly,java.lang.*::*"));
    assert_true(allows("java/lang/String", "length"));
    assert_false(allows("java/lang/String", "indexOf") || allows("a/B", "walk"));
    assert_false(compile_commands_add("print,a.B::run") || compile_commands_add("exclude"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(patterns_in_each_spelling_select_methods)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
