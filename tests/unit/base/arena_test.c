#include "base/list.h"
#include "base/text.h"
#include "unit.h"

static size_t bytes_out;

static void *take(size_t bytes) {
    assert_int_equal(bytes % KB, 0);
    bytes_out += bytes;
    return memory_allocate(bytes);
}

static void give_back(void *chunk, size_t bytes) {
    bytes_out -= bytes;
    free(chunk);
}

static void pieces_are_zeroed_aligned_and_apart(UNUSED void **state) {
    static const ChunkSource source = {take, give_back};
    Arena arena = {.source = &source};
    Bytes pieces[250];
    uint64_t random = 1;
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        uint32_t size = unit_random(&random, i % 50 ? 700 : 200000);
        uint8_t *piece = arena_allocate(&arena, size);
        assert_int_equal((uintptr_t)piece % 8, 0);
        for (uint32_t at = 0; at < size; at++) {
            assert_int_equal(piece[at], 0);
            piece[at] = (uint8_t)(i + 1);
        }
        pieces[i] = (Bytes){piece, size};
    }
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        for (uint32_t at = 0; at < pieces[i].length; at++)
            assert_int_equal(pieces[i].data[at], i + 1);
    assert_int_equal(arena.reserved_bytes, bytes_out);
    arena_free(&arena);
    assert_int_equal(bytes_out, 0);
}

static void lists_keep_their_items_as_they_grow(UNUSED void **state) {
    SCRATCH_ARENA(arena);
    LIST_OF(int) on_heap = {0}, in_arena = {0};
    for (int i = 0; i < 1000; i++) {
        LIST_PUSH(on_heap, i);
        LIST_PUSH_IN(&arena, in_arena, -i);
    }
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(on_heap.items[i], i);
        assert_int_equal(in_arena.items[i], -i);
    }
    LIST_FREE(on_heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pieces_are_zeroed_aligned_and_apart),
                                       cmocka_unit_test(lists_keep_their_items_as_they_grow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
