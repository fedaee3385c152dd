#include "base/text.h"
#include "unit.h"

static void buffers_grow_and_stay_terminated(UNUSED void **state) {
    BUFFER(buffer);
    assert_string_equal(buffer_string(&buffer), "");
    buffer_append_replacing(&buffer, TEXT("java/lang/Object"), '/', '.');
    buffer_append_char(&buffer, ' ');
    buffer_format(&buffer, "%500d", 7);
    assert_int_equal(strlen(buffer_string(&buffer)), 517);
    assert_int_equal(buffer.chars[516], '7');
    buffer.length = 9;
    assert_string_equal(buffer_string(&buffer), "java.lang");
}

static void every_character_counts_in_the_hash(UNUSED void **state) {
    char chars[] = "abcdefghijklmnopqrstuvwxyz";
    for (uint32_t length = 1; length < sizeof chars; length++) {
        uint32_t hash = text_hash((Text){chars, length});
        assert_int_not_equal(hash, text_hash((Text){chars, length - 1}));
        for (uint32_t i = 0; i < sizeof chars; i++) {
            chars[i] ^= 1;
            assert_int_equal(text_hash((Text){chars, length}) != hash, i < length);
            chars[i] ^= 1;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(buffers_grow_and_stay_terminated),
                                       cmocka_unit_test(every_character_counts_in_the_hash)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
