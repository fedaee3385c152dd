#include "model/metaspace.h"
#include "unit.h"
#include <string.h>

enum { SLOTS = 2000 };

static void freed_chunks_serve_any_later_size(UNUSED void **state) {
    static uint8_t *chunks[SLOTS];
    uint8_t *first = NULL;
    for (size_t bytes = KB; bytes < 200 * KB; bytes += bytes / 4 / KB * KB + KB) {
        size_t count = SLOTS * KB / bytes;
        for (size_t i = 0; i < count; i++)
            chunks[i] = metaspace_chunks.take(bytes);
        first = first ? first : chunks[0];
        for (size_t i = 0; i < count; i++) {
            assert_ptr_equal(chunks[i], first + i * bytes);
            metaspace_chunks.give_back(chunks[i], bytes);
        }
    }
    assert_int_equal(metaspace_used_bytes(), 0);
}

static bool is_filled(const uint8_t *chunk, size_t bytes, uint8_t value) {
    return chunk[0] == value && memcmp(chunk, chunk + 1, bytes - 1) == 0;
}

static void chunks_arrive_zeroed_and_never_overlap(UNUSED void **state) {
    static struct {
        uint8_t *start;
        size_t bytes;
    } chunks[SLOTS / 10];
    uint64_t seed = 1;
    for (int step = 0; step < 10000; step++) {
        uint32_t slot = unit_random(&seed, COUNT_OF(chunks));
        if (chunks[slot].start) {
            assert_true(is_filled(chunks[slot].start, chunks[slot].bytes, (uint8_t)(slot + 1)));
            metaspace_chunks.give_back(chunks[slot].start, chunks[slot].bytes);
        }
        size_t bytes = chunks[slot].bytes = (1 + unit_random(&seed, step % 8 ? 8 : 150)) * KB;
        chunks[slot].start = metaspace_chunks.take(bytes);
        assert_true(is_filled(chunks[slot].start, bytes, 0));
        memset(chunks[slot].start, (int)slot + 1, bytes);
    }
}

int main(void) {
    metaspace_setup();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(freed_chunks_serve_any_later_size),
        cmocka_unit_test(chunks_arrive_zeroed_and_never_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
