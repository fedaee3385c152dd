// What the parser leaves in `options`. tests/command/ checks the messages and the effects on a running VM.
#include "base/log.h"
#include "base/options.h"
#include "boot/arguments.h"
#include "boot/foreign_flags.h"
#include "boot/option_words.h"
#include "unit.h"

static bool parse(const char *line) {
    SCRATCH_ARENA(arena);
    WordList words = {0};
    assert_true(option_split_words(text_of(line), &arena, &words));
    JavaVMOption *given = ARENA_ARRAY(&arena, JavaVMOption, words.count);
    for (uint32_t i = 0; i < words.count; i++)
        given[i].optionString = (char *)words.items[i];
    return arguments_parse(&(JavaVMInitArgs){JNI_VERSION_1_8, (jint)words.count, given, false});
}

static void sizes_take_units_and_never_wrap(UNUSED void **state) {
    size_t size;
    assert_true(option_parse_size("3G", &size) && size == 3 * GB);
    assert_true(option_parse_size("0x10k", &size) && size == 16 * KB);
    assert_true(option_parse_size("010", &size) && size == 10);
    static const char *const wrong[] = {"", "m", "-1", " 1", "1.5g", "1gb", "8388608t", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(option_parse_size(wrong[i], &size));
}

static void words_end_at_spaces_outside_quotes(UNUSED void **state) {
    SCRATCH_ARENA(arena);
    WordList words = {0};
    assert_true(option_split_words(TEXT("# it's a note\r\n -Da=\"b 'c'\"d\t'-De=#'\r\n"), &arena, &words));
    assert_int_equal(words.count, 2);
    assert_string_equal(words.items[0], "-Da=b 'c'd");
    assert_string_equal(words.items[1], "-De=#");
    assert_false(option_split_words(TEXT("-Da='b"), &arena, &words));
}

static void the_last_source_wins(UNUSED void **state) {
    setenv("JAVA_TOOL_OPTIONS", "-Da=tool -Db=tool -Xmx1g", true);
    setenv("_JAVA_OPTIONS", "-Dc=last", true);
    assert_true(parse("-Db=line -Dc=line -Dempty -Xmx64m -Xss1025 -Xcomp -Xint -Djava.vm.name=Other"));
    unsetenv("JAVA_TOOL_OPTIONS");
    unsetenv("_JAVA_OPTIONS");
    assert_string_equal(options_property("a"), "tool");
    assert_string_equal(options_property("b"), "line");
    assert_string_equal(options_property("c"), "last");
    assert_string_equal(options_property("empty"), "");
    assert_int_equal(options.max_heap_size, 64 * MB);
    assert_int_equal(options.thread_stack_kb, 2);
    assert_string_equal(options_property("java.vm.info"), "interpreted mode");
    assert_non_null(option_after(options_property("java.vm.name"), "Tamp"));
}

static void module_options_become_numbered_properties(UNUSED void **state) {
    assert_true(parse("--add-opens=a/b=c --module-path=mods --add-opens=d/e=f -Djdk.module.addmods.0=x"));
    assert_string_equal(options_property("jdk.module.addopens.0"), "a/b=c");
    assert_string_equal(options_property("jdk.module.addopens.1"), "d/e=f");
    assert_string_equal(options_property("jdk.module.path"), "mods");
    assert_null(options_property("jdk.module.addmods.0"));
}

static void assertion_rules_keep_their_order(UNUSED void **state) {
    assert_true(parse("-ea -da:a.b... -enableassertions:a.b.C -ea:... -esa"));
    assert_true(options.user_assertions && options.system_assertions);
    const AssertionRule expected[] = {{"a.b", true, false}, {"a.b.C", false, true}, {"", true, true}};
    assert_int_equal(options.assertion_rules.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const AssertionRule *rule = &options.assertion_rules.items[i];
        assert_string_equal(rule->name, expected[i].name);
        assert_true(rule->is_package == expected[i].is_package && rule->enable == expected[i].enable);
    }
}

static void log_selections_follow_tags(UNUSED void **state) {
    assert_true(parse("-Xlog:gc*,heap+gc=off,load+class=debug:stderr"));
    assert_true(log_enabled[LOG_GC] && log_enabled[LOG_GC_PHASES] && log_enabled[LOG_CLASS_LOAD]);
    assert_false(log_enabled[LOG_GC_HEAP] || log_enabled[LOG_CLASS_INIT]);
}

static void wrong_options_are_refused(UNUSED void **state) {
    static const char *const wrong[] = {"-Xmx",
                                        "-XX:",
                                        "-XX:+",
                                        "-XX:MaxRAM",
                                        "-XX:UseCompiler",
                                        "-eax",
                                        "-XX:+MaxRAM=1",
                                        "-XX:ParallelGCThreads=-1",
                                        "-Xlog:gc=loud"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(parse(wrong[i]));
}

#define AS_NAME(type, member, name, initial, meaning) name,
static void no_flag_is_both_live_and_foreign(UNUSED void **state) {
    static const char *const live[] = {OPTIONS(AS_NAME)};
    for (const ForeignFlags *group = foreign_flags; group->names; group++)
        for (const char *const *name = group->names; *name; name++)
            for (size_t i = 0; i < COUNT_OF(live); i++)
                assert_string_not_equal(*name, live[i]);
}

int main(void) {
    setenv("JAVA_HOME", TEST_JDK, true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_take_units_and_never_wrap),
        cmocka_unit_test(words_end_at_spaces_outside_quotes),
        cmocka_unit_test(the_last_source_wins),
        cmocka_unit_test(module_options_become_numbered_properties),
        cmocka_unit_test(assertion_rules_keep_their_order),
        cmocka_unit_test(log_selections_follow_tags),
        cmocka_unit_test(wrong_options_are_refused),
        cmocka_unit_test(no_flag_is_both_live_and_foreign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
