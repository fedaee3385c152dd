#include "base/text.h"
#include "os/cgroup.h"
#include "unit.h"
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int enter_scratch_folder(void **folder) {
    *folder = strdup("/tmp/tamp-cgroup-XXXXXX");
    return mkdtemp(*folder) ? chdir(*folder) : -1;
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *walk) {
    return remove(path);
}

static int remove_scratch_folder(void **folder) {
    int status = nftw(*folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*folder);
    return status;
}

static void put(const char *path, const char *contents) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        BUFFER(folder);
        buffer_append(&folder, (Text){path, (uint32_t)(slash - path)});
        mkdir(buffer_string(&folder), 0700);
    }
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    fputs(contents, file);
    fclose(file);
}

static void expect_limits(size_t memory, uint32_t processors) {
    CgroupLimits limits = cgroup_read_limits("membership", "fs");
    assert_int_equal(limits.memory, memory);
    assert_int_equal(limits.processors, processors);
}

static void no_groups_mean_no_limits(UNUSED void **state) {
    expect_limits(SIZE_MAX, UINT32_MAX);
    put("membership", "nonsense\n0::/\n");
    put("fs/memory.max", "max\n");
    put("fs/cpu.max", "max 100000\n");
    expect_limits(SIZE_MAX, UINT32_MAX);
}

static void the_tightest_enclosing_group_counts(UNUSED void **state) {
    put("membership", "0::/pod/app\n");
    put("fs/pod/memory.max", "1073741824\n");
    put("fs/pod/cpu.max", "800000 100000\n");
    put("fs/pod/app/memory.max", "4294967296\n");
    put("fs/pod/app/cpu.max", "250000 100000\n");
    expect_limits(GB, 3);
}

static void version_1_is_found_under_the_hosts_path(UNUSED void **state) {
    put("membership", "7:memory:/docker/1f\n4:cpuacct,cpu:/docker/1f\n1:name=systemd:/docker/1f\n");
    put("fs/memory/memory.limit_in_bytes", "536870912\n");
    put("fs/cpu/cpu.cfs_quota_us", "-1\n");
    put("fs/cpu/cpu.cfs_period_us", "100000\n");
    expect_limits(512 * MB, UINT32_MAX);
    put("fs/cpu/cpu.cfs_quota_us", "50000\n");
    expect_limits(512 * MB, 1);
}

#define IN_SCRATCH_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_scratch_folder, remove_scratch_folder)

int main(void) {
    const struct CMUnitTest tests[] = {IN_SCRATCH_FOLDER(no_groups_mean_no_limits),
                                       IN_SCRATCH_FOLDER(the_tightest_enclosing_group_counts),
                                       IN_SCRATCH_FOLDER(version_1_is_found_under_the_hosts_path)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
