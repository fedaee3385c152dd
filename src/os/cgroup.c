#include "os/cgroup.h"
#include "os/file.h"
#include <stdlib.h>

// The first two numbers in a group's file. They are 0 or less where the file is missing or says "max" or -1.
typedef struct {
    int64_t first, second;
} Numbers;

static Numbers read_numbers(const char *group, const char *name) {
    BUFFER(path);
    BUFFER(contents);
    buffer_format(&path, "%s/%s", group, name);
    if (!os_read_file(buffer_string(&path), &contents))
        return (Numbers){0};
    char *rest;
    int64_t first = strtoll(buffer_string(&contents), &rest, 10);
    return (Numbers){first, strtoll(rest, NULL, 10)};
}

static void limit_memory(CgroupLimits *limits, int64_t bytes) {
    if (bytes > 0)
        limits->memory = MIN(limits->memory, (size_t)bytes);
}

static void limit_processors(CgroupLimits *limits, int64_t quota, int64_t period) {
    if (quota > 0 && period > 0)
        limits->processors = (uint32_t)MIN(limits->processors, (quota - 1) / period + 1);
}

typedef void GroupReader(const char *group, CgroupLimits *limits);

static void read_unified(const char *group, CgroupLimits *limits) {
    limit_memory(limits, read_numbers(group, "memory.max").first);
    Numbers cpu = read_numbers(group, "cpu.max");
    limit_processors(limits, cpu.first, cpu.second);
}

static void read_v1_memory(const char *group, CgroupLimits *limits) {
    limit_memory(limits, read_numbers(group, "memory.limit_in_bytes").first);
}

static void read_v1_cpu(const char *group, CgroupLimits *limits) {
    int64_t quota = read_numbers(group, "cpu.cfs_quota_us").first;
    if (quota > 0)
        limit_processors(limits, quota, read_numbers(group, "cpu.cfs_period_us").first);
}

// A container often sees the host's path but has its own group mounted at the root, where this walk ends.
static void read_ancestors(const char *mounts, const char *controller, const char *path, GroupReader *read,
                           CgroupLimits *limits) {
    BUFFER(group);
    buffer_format(&group, "%s/%s", mounts, controller);
    size_t root_length = group.length;
    if (strcmp(path, "/") != 0)
        buffer_append(&group, text_of(path));
    for (;;) {
        read(buffer_string(&group), limits);
        const char *slash = strrchr(group.chars + root_length, '/');
        if (!slash)
            return;
        group.length = (size_t)(slash - group.chars);
    }
}

CgroupLimits cgroup_read_limits(const char *membership, const char *mounts) {
    CgroupLimits limits = {SIZE_MAX, UINT32_MAX};
    BUFFER(contents);
    if (!os_read_file(membership, &contents))
        return limits;
    // Each line is ID:CONTROLLERS:PATH, and version 2 names no controller.
    for (char *rest = contents.chars, *path; (path = strsep(&rest, "\n"));) {
        strsep(&path, ":");
        char *controllers = strsep(&path, ":");
        for (const char *name; path && (name = strsep(&controllers, ","));) {
            if (name[0] == '\0')
                read_ancestors(mounts, name, path, read_unified, &limits);
            else if (strcmp(name, "memory") == 0)
                read_ancestors(mounts, name, path, read_v1_memory, &limits);
            else if (strcmp(name, "cpu") == 0)
                read_ancestors(mounts, name, path, read_v1_cpu, &limits);
        }
    }
    return limits;
}
