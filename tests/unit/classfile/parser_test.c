#include "classfile/descriptor.h"
#include "classfile/exercise.h"
#include "classfile/names.h"
#include "classfile/samples.h"
#include "unit.h"
#include <stdlib.h>

static const MemberInfo *method_named(const ClassFile *file, const char *name) {
    const MemberInfo *method = file->methods;
    while (!text_equals(pool_utf8(file, method->name), text_of(name)))
        method++;
    return method;
}

static void the_image_finds_only_exact_names(UNUSED void **state) {
    JimageResource resource;
    assert_true(jimage_find_class(sample_image(), TEXT("java.sql"), TEXT("java/sql/Date"), &resource));
    assert_int_equal(read_u32(resource.bytes.data), 0xcafebabe);
    assert_false(jimage_find_class(sample_image(), TEXT("java.base"), TEXT("java/sql/Date"), &resource));
    assert_false(jimage_find_class(sample_image(), TEXT("java.sql"), TEXT("java/sql/Dat"), &resource));
    assert_false(jimage_find_class(sample_image(), TEXT("java.base"), TEXT(""), &resource));
}

static void only_privileged_classes_have_vm_annotations(UNUSED void **state) {
    for (int privileged = 0; privileged <= 1; privileged++) {
        SCRATCH_ARENA(arena);
        BUFFER(message);
        ClassFile file;
        assert_int_equal(class_file_parse(sample_class("java/lang/reflect/Method"),
                                          (ParseSettings){.privileged = privileged}, &arena, &file, &message),
                         PARSE_OK);
        assert_int_equal(
            method_named(&file, "invoke")->annotations,
            privileged ? ANNOTATION_CALLER_SENSITIVE | ANNOTATION_FORCE_INLINE | ANNOTATION_INTRINSIC_CANDIDATE : 0);
    }
}

static void every_prefix_is_truncated(UNUSED void **state) {
    Bytes whole = sample_class("java/util/Optional");
    for (uint32_t length = 0; length < whole.length; length++) {
        BUFFER(message);
        assert_int_equal(exercise_class((Bytes){whole.data, length}, false, &message), CLASS_MALFORMED);
        assert_string_equal(buffer_string(&message), "Truncated class file");
    }
}

static void names_follow_the_rules_of_their_version(UNUSED void **state) {
    assert_true(names_is_legal(TEXT("a-b"), NAME_OF_METHOD, SPELLING_ANY));
    assert_false(names_is_legal(TEXT("a-b"), NAME_OF_METHOD, SPELLING_IDENTIFIERS));
    assert_true(names_is_legal(TEXT("<x>"), NAME_OF_FIELD, SPELLING_ANY));
    assert_false(names_is_legal(TEXT("<x>"), NAME_OF_METHOD, SPELLING_ANY));
    assert_false(class_name_is_valid(TEXT("a//b")) || class_name_is_valid(TEXT("a/")) ||
                 class_name_is_valid(TEXT("a.b")));
    assert_false(descriptor_is_valid_field(TEXT("V")) || descriptor_is_valid_field(TEXT("L;")) ||
                 descriptor_is_valid_field(TEXT("II")));
    assert_true(names_is_utf8(TEXT("eight ch\xc0\x80\xe2\x82\xac"), false));
    assert_false(names_is_utf8(TEXT("seven c\0"), true) || names_is_utf8(TEXT("\xe2\x82"), true) ||
                 names_is_utf8(TEXT("\xc1\x81"), false));
    assert_true(names_is_utf8(TEXT("\xc1\x81"), true));
}

static void descriptors_may_hold_parentheses(UNUSED void **state) {
    Text descriptor = TEXT("(J[[La)b;D)Lc)d;");
    assert_int_equal(names_check_method_descriptor(descriptor, SPELLING_ANY), DESCRIPTOR_OK);
    assert_int_equal(descriptor_parameter_slots(descriptor), 5);
    assert_true(text_equals(descriptor_result(descriptor), TEXT("Lc)d;")));
    BUFFER(text);
    descriptor_append_parameters(&text, descriptor);
    assert_string_equal(buffer_string(&text), "long, a)b[][], double");
}

static void a_slice_of_the_image_is_accepted(UNUSED void **state) {
    uint32_t accepted = 0;
    for (uint32_t number = 0; number < sample_image()->table_length; number += 40) {
        JimageResource resource;
        assert_true(jimage_resource(sample_image(), number, &resource));
        if (!text_equals(resource.extension, TEXT("class")) || text_equals(resource.base, TEXT("module-info")))
            continue;
        BUFFER(message);
        accepted += exercise_class(resource.bytes, true, &message) == CLASS_ACCEPTED;
        assert_string_equal(buffer_string(&message), "");
    }
    assert_true(accepted > 100);
}

static void damaged_classes_are_refused_or_stay_consistent(UNUSED void **state) {
    const char *const names[] = {"java/util/Optional", "java/lang/ref/Finalizer", "java/util/BitSet",
                                 "java/lang/constant/ConstantUtils"};
    uint32_t outcomes[CLASS_ACCEPTED + 1] = {0};
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 2000; round++) {
        Bytes original = sample_class(names[round % COUNT_OF(names)]);
        uint8_t *copy = memcpy(memory_allocate(original.length), original.data, original.length);
        for (uint32_t changes = 1 + unit_random(&seed, 2); changes > 0; changes--)
            copy[unit_random(&seed, original.length)] ^= (uint8_t)(1 << unit_random(&seed, 8));
        BUFFER(message);
        Outcome outcome = exercise_class((Bytes){copy, original.length}, false, &message);
        assert_int_equal(outcome == CLASS_ACCEPTED, message.length == 0);
        outcomes[outcome]++;
        free(copy);
    }
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        assert_true(outcomes[i] > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_image_finds_only_exact_names),
        cmocka_unit_test(only_privileged_classes_have_vm_annotations),
        cmocka_unit_test(every_prefix_is_truncated),
        cmocka_unit_test(names_follow_the_rules_of_their_version),
        cmocka_unit_test(descriptors_may_hold_parentheses),
        cmocka_unit_test(a_slice_of_the_image_is_accepted),
        cmocka_unit_test(damaged_classes_are_refused_or_stay_consistent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
