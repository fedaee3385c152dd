#include "unit.h"

#include "os/code_memory.h"
#include "os/file.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool refuses_remapping;

// Stands in for the C library's, to act as a system that can't map anonymous pages twice.
void *mremap(void *address, size_t old_size, size_t new_size, int flags, ...);
void *mremap(void *address, size_t old_size, size_t new_size, int flags, ...) {
    if (!refuses_remapping)
        return (void *)syscall(SYS_mremap, address, old_size, new_size, flags);
    errno = EINVAL;
    return (void *)-1;
}

static void assert_nothing_is_writable_and_executable(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    for (char line[512]; fgets(line, sizeof line, maps);)
        assert_null(strstr(line, " rwx"));
    assert_int_equal(fclose(maps), 0);
}

static void runs_what_is_written_through_the_twin(UNUSED void **state) {
#ifdef __x86_64__
    static const uint8_t return_42[] = {0xb8, 42, 0, 0, 0, 0xc3};
#else
    static const uint32_t return_42[] = {0x52800000 | 42 << 5, 0xd65f03c0};
#endif
    for (int round = 0; round < 2; round++) {
        refuses_remapping = round;
        CodeMemory memory;
        assert_true(os_reserve_code(MB, 64 * KB, &memory));
        memcpy(memory.writable + 100, return_42, sizeof return_42);
        __builtin___clear_cache((char *)memory.executable, (char *)memory.executable + KB);
        os_rest_code_view(memory.writable, MB);
        assert_int_equal(((int (*)(void))(uintptr_t)(memory.executable + 100))(), 42);
        assert_int_equal(memory.data[64 * KB - 1], 0);
        assert_nothing_is_writable_and_executable();
    }
}

static void the_map_of_an_earlier_process_with_this_id_is_replaced(UNUSED void **state) {
    BUFFER(path);
    BUFFER(map);
    buffer_format(&path, "/tmp/perf-%d.map", getpid());
    FILE *stale = fopen(buffer_string(&path), "we");
    assert_true(stale && fputs("1000 10 stale\n", stale) >= 0 && fclose(stale) == 0);
    os_name_code((void *)0x1000, 32, "first");
    os_name_code((void *)0x2000, 16, "second");
    assert_true(os_read_file(buffer_string(&path), &map) && unlink(buffer_string(&path)) == 0);
    assert_string_equal(buffer_string(&map), "1000 20 first\n2000 10 second\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(runs_what_is_written_through_the_twin),
                                       cmocka_unit_test(the_map_of_an_earlier_process_with_this_id_is_replaced)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
