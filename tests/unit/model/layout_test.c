#include "model/layout.h"
#include "model/shape.h"
#include "unit.h"

enum { MAX_FIELDS = 12, MAX_SIZE = 4096 };

static Arena arena;
static Field fields[MAX_FIELDS];

// `letters` has a descriptor letter for each field; an exclamation mark makes those after it contended.
static const FieldLayout *extend_with(const FieldLayout *super, const char *letters, bool alternates) {
    uint32_t count = 0;
    for (uint16_t annotations = 0; *letters; letters++)
        if (*letters == '!')
            annotations = ANNOTATION_CONTENDED;
        else
            fields[count++] = (Field){.type = type_of_letter(*letters), .annotations = annotations};
    return layout_instance_fields((LayoutRequest){super, fields, count, false, alternates}, &arena);
}

static const FieldLayout *extend(const FieldLayout *super, const char *letters) {
    return extend_with(super, letters, true);
}

static void runs_merge_down_a_chain(UNUSED void **state) {
    const FieldLayout *alternating = &layout_empty, *plain = &layout_empty;
    for (int i = 0; i < 6; i++) {
        alternating = extend_with(alternating, i < 5 ? "IL" : "L", true);
        plain = extend_with(plain, i < 5 ? "IL" : "L", false);
    }
    assert_int_equal(alternating->run_count, 3);
    assert_int_equal(plain->run_count, 5);
    assert_int_equal(layout_size(alternating), layout_size(plain));
}

static void the_word_after_the_header_is_used(UNUSED void **state) {
    assert_int_equal(layout_size(extend(&layout_empty, "I")), 8);
    assert_int_equal(layout_size(extend(&layout_empty, "JL")), 16);
    assert_int_equal(layout_size(extend(extend(&layout_empty, "J"), "SBZ")), 16);
    assert_int_equal(extend(&layout_empty, "JLLL")->run_count, 1);
}

static void contended_fields_are_kept_apart(UNUSED void **state) {
    const FieldLayout *layout = extend(&layout_empty, "B!J");
    uint32_t offset = fields[1].offset;
    assert_true(offset >= fields[0].offset + 128);
    extend(layout, "B");
    assert_true(fields[0].offset >= offset + 8 + 128);
}

static void a_shape_holds_three_runs(UNUSED void **state) {
    const FieldLayout *layout = &layout_empty;
    for (uint32_t runs = 1; runs <= SHAPE_MAX_RUNS + 1; runs++) {
        layout = extend(extend(layout, "L"), "I");
        assert_int_equal(layout->run_count, runs);
        assert_int_equal(shape_is_plain(shape_of_fields(SHAPE_INSTANCE, layout)), runs <= SHAPE_MAX_RUNS);
    }
}

// `types` has the type of the field on each byte, or 0.
static void check_placement(const FieldLayout *layout, uint32_t count, uint8_t *types) {
    for (const Field *field = fields; field < fields + count; field++) {
        uint32_t size = 1U << type_log2_size(field->type);
        assert_int_equal(field->offset % size, 0);
        assert_in_range(field->offset, sizeof(Object), layout->end - size);
        for (uint32_t at = field->offset; at < field->offset + size; at++) {
            assert_int_equal(types[at], 0);
            types[at] = field->type;
        }
    }
    const Span *run = layout->runs;
    for (uint32_t at = 1; at <= layout->end; at++)
        if (types[at] == TYPE_REFERENCE && types[at - 1] != TYPE_REFERENCE)
            assert_int_equal(run->start, at);
        else if (types[at] != TYPE_REFERENCE && types[at - 1] == TYPE_REFERENCE)
            assert_int_equal(run++->end, at);
    assert_int_equal(run - layout->runs, layout->run_count);
}

static void random_hierarchies_are_sound_and_small(UNUSED void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        uint8_t types[MAX_SIZE] = {0};
        const FieldLayout *layout = &layout_empty;
        for (int depth = 0; depth < 6; depth++) {
            char letters[MAX_FIELDS] = {0};
            uint32_t count = unit_random(&seed, 7);
            for (uint32_t i = 0; i < count; i++)
                letters[i] = "LLLIJSBZ"[unit_random(&seed, 8)];
            uint32_t plain_size = layout_size(extend_with(layout, letters, false));
            layout = extend(layout, letters);
            assert_true(layout_size(layout) <= plain_size);
            check_placement(layout, count, types);
        }
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_merge_down_a_chain),
        cmocka_unit_test(the_word_after_the_header_is_used),
        cmocka_unit_test(contended_fields_are_kept_apart),
        cmocka_unit_test(a_shape_holds_three_runs),
        cmocka_unit_test(random_hierarchies_are_sound_and_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
