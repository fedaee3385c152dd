#include "unit.h"

#include "code/site.h"

static void sources_read_back(UNUSED void **state) {
    static const Source sources[] = {{SOURCE_NONE, 0},
                                     {SOURCE_REGISTER, 15},
                                     {SOURCE_WIDE_REGISTER, 31},
                                     {SOURCE_SLOT, 5000},
                                     {SOURCE_CONSTANT, UINT64_MAX},
                                     {SOURCE_CONSTANT, 1ULL << 61},
                                     {SOURCE_CONSTANT, 1},
                                     {SOURCE_CONSTANT, UINT64_MAX >> 3},
                                     {SOURCE_VIRTUAL, 70000}};
    SCRATCH_ARENA(arena);
    RecordWriter writer = {.arena = &arena};
    uint32_t record = record_begin(&writer);
    assert_int_not_equal(record, 0);
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        record_write_source(&writer, sources[i]);
    const uint8_t *cursor = writer.bytes.items + record;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        Source source = record_read_source(&cursor);
        assert_int_equal(source.kind, sources[i].kind);
        assert_int_equal(source.number, sources[i].number);
    }
    assert_ptr_equal(cursor, writer.bytes.items + writer.bytes.count);
}

static void sites_read_back(UNUSED void **state) {
    static const Site sites[] = {
        {.kind = SITE_EXIT, .reason = DEOPT_REASON_COUNT - 1, .scope = 1, .virtual_objects = 300},
        {.kind = SITE_CALL, .result_slots = 2, .scope = 70000, .landing_pad = 129},
        {.kind = SITE_SLOW_PATH, .deoptimizes_on_throw = true, .result_slots = 1, .scope = 9}};
    for (const Site *site = sites; site < sites + COUNT_OF(sites); site++) {
        SCRATCH_ARENA(arena);
        RecordWriter writer = {.arena = &arena};
        record_write_site(&writer, site);
        const uint8_t *cursor = writer.bytes.items;
        Site read = record_read_site(&cursor);
        assert_ptr_equal(cursor, writer.bytes.items + writer.bytes.count);
        assert_int_equal(read.kind, site->kind);
        assert_int_equal(read.reason, site->reason);
        assert_int_equal(read.deoptimizes_on_throw, site->deoptimizes_on_throw);
        assert_int_equal(read.result_slots, site->result_slots);
        assert_int_equal(read.scope, site->scope);
        assert_int_equal(read.virtual_objects, site->virtual_objects);
        assert_int_equal(read.landing_pad, site->landing_pad);
    }
}

static uint32_t add_scope(RecordWriter *writer, uint32_t bci, uint32_t similar) {
    uint32_t record = record_begin(writer);
    record_write_scope(writer, &(ScopeHeader){.bci = bci, .in_call = true, .stack_count = 3, .lock_count = 2});
    return record_end(writer, record, similar);
}

static void only_equal_records_are_shared(UNUSED void **state) {
    SCRATCH_ARENA(arena);
    RecordWriter writer = {.arena = &arena};
    uint32_t first = add_scope(&writer, 65535, 12345), size = writer.bytes.count;
    assert_int_equal(add_scope(&writer, 65535, first), first);
    assert_int_equal(writer.bytes.count, size);
    assert_int_equal(add_scope(&writer, 65534, first), size);
    const uint8_t *cursor = writer.bytes.items + size;
    ScopeHeader scope = record_read_scope(&cursor);
    assert_true(scope.bci == 65534 && scope.in_call && scope.stack_count == 3 && scope.lock_count == 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sources_read_back), cmocka_unit_test(sites_read_back),
                                       cmocka_unit_test(only_equal_records_are_shared)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
