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

#define ROOT_MOUNT "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
#define UNIFIED_MOUNT "30 22 0:26 / fs rw,nosuid shared:4 master:2 - cgroup2 cgroup2 rw,nsdelegate\n"

static void expect_limits(size_t memory, uint32_t processors) {
    CgroupLimits limits = cgroup_read_limits("membership", "mounts");
    assert_int_equal(limits.memory, memory);
    assert_int_equal(limits.processors, processors);
}

static void no_groups_mean_no_limits(UNUSED void **state) {
    expect_limits(SIZE_MAX, UINT32_MAX);
    put("membership", "nonsense\n0::/\n");
    put("mounts", ROOT_MOUNT "1 2 - cgroup2\n1 2 3 / fs - cgroup\n" UNIFIED_MOUNT);
    put("fs/memory.max", "max\n");
    put("fs/cpu.max", "max 100000\n");
    expect_limits(SIZE_MAX, UINT32_MAX);
}

static void the_tightest_enclosing_group_counts(UNUSED void **state) {
    put("membership", "0::/pod/app\n");
    put("mounts", ROOT_MOUNT UNIFIED_MOUNT);
    put("fs/pod/memory.max", "1073741824\n");
    put("fs/pod/cpu.max", "800000 100000\n");
    put("fs/pod/app/memory.max", "4294967296\n");
    put("fs/pod/app/cpu.max", "250000 100000\n");
    expect_limits(GB, 3);
}

static void version_1_is_found_under_the_hosts_path(UNUSED void **state) {
    put("membership", "7:memory:/docker/1f\n4:cpuacct,cpu:/docker/1f\n1:name=systemd:/docker/1f\n");
    put("mounts", "31 22 0:27 /docker/1f fs/cpuset ro - cgroup cgroup rw,cpuset\n"
                  "32 22 0:28 /docker/1f fs/cpu ro - cgroup cgroup rw,cpuacct,cpu\n"
                  "33 22 0:29 /docker/1f fs/memory ro - cgroup cgroup rw,memory\n");
    put("fs/memory/memory.limit_in_bytes", "536870912\n");
    put("fs/cpu/cpu.cfs_quota_us", "-1\n");
    put("fs/cpu/cpu.cfs_period_us", "100000\n");
    expect_limits(512 * MB, UINT32_MAX);
    put("fs/cpu/cpu.cfs_quota_us", "50000\n");
    expect_limits(512 * MB, 1);
}

static void version_1_tells_the_limit_of_a_group_that_the_container_cannot_see(UNUSED void **state) {
    put("membership", "7:memory:/task/1f\n");
    put("mounts", "33 22 0:29 /task/1f fs ro - cgroup cgroup rw,memory\n");
    put("fs/memory.limit_in_bytes", "9223372036854771712\n");
    put("fs/memory.stat", "cache 4096\nhierarchical_memory_limit 536870912\nhierarchical_memsw_limit 1073741824\n");
    expect_limits(512 * MB, UINT32_MAX);
}

static void a_group_inside_a_container_is_found_below_the_mounted_one(UNUSED void **state) {
    put("membership", "7:memory:/docker/1f/job\n0::/docker/1f/job\n");
    put("mounts", "33 22 0:29 /docker/1 other ro - cgroup none rw,memory\n"
                  "34 22 0:29 /docker/1f my\\040groups ro - cgroup none rw,memory\n" UNIFIED_MOUNT);
    put("other/memory.limit_in_bytes", "1048576\n");
    put("my groups/memory.limit_in_bytes", "9223372036854771712\n");
    put("my groups/job/memory.limit_in_bytes", "268435456\n");
    put("fs/docker/cpu.max", "200000 100000\n");
    expect_limits(256 * MB, 2);
}

static void a_group_outside_the_namespace_leaves_the_mounted_one(UNUSED void **state) {
    put("membership", "0::/../beside\n");
    put("mounts", UNIFIED_MOUNT);
    put("fs/memory.max", "1073741824\n");
    put("beside/memory.max", "1048576\n");
    expect_limits(GB, UINT32_MAX);
}

#define IN_SCRATCH_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_scratch_folder, remove_scratch_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(no_groups_mean_no_limits),
        IN_SCRATCH_FOLDER(the_tightest_enclosing_group_counts),
        IN_SCRATCH_FOLDER(version_1_is_found_under_the_hosts_path),
        IN_SCRATCH_FOLDER(version_1_tells_the_limit_of_a_group_that_the_container_cannot_see),
        IN_SCRATCH_FOLDER(a_group_inside_a_container_is_found_below_the_mounted_one),
        IN_SCRATCH_FOLDER(a_group_outside_the_namespace_leaves_the_mounted_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
