#include "os/cgroup.h"
#include "base/list.h"
#include "os/file.h"
#include <stdlib.h>

// The first two numbers in a group's file. They are 0 or less where the file is missing or says "max" or -1.
typedef struct {
    int64_t first, second;
} Numbers;

static bool read_in(const char *group, const char *name, Buffer *contents) {
    BUFFER(path);
    buffer_format(&path, "%s/%s", group, name);
    return os_read_file(buffer_string(&path), contents);
}

static Numbers read_numbers(const char *group, const char *name) {
    BUFFER(contents);
    if (!read_in(group, name, &contents))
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

// The kernel gives the tightest limit of this group and of those around it.
static void read_v1_inherited_memory(const char *group, CgroupLimits *limits) {
    static const char key[] = "hierarchical_memory_limit ";
    BUFFER(statistics);
    const char *line = read_in(group, "memory.stat", &statistics) ? strstr(buffer_string(&statistics), key) : NULL;
    if (line)
        limit_memory(limits, strtoll(line + strlen(key), NULL, 10));
    else
        read_v1_memory(group, limits);
}

static void read_v1_cpu(const char *group, CgroupLimits *limits) {
    int64_t quota = read_numbers(group, "cpu.cfs_quota_us").first;
    if (quota > 0)
        limit_processors(limits, quota, read_numbers(group, "cpu.cfs_period_us").first);
}

static bool has_item(const char *list, const char *item) {
    for (size_t length = strlen(item); list; list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL)
        if (strncmp(list, item, length) == 0 && (list[length] == ',' || list[length] == '\0'))
            return true;
    return false;
}

// Version 2 has one hierarchy, and names no controller.
static const struct Hierarchy {
    const char *file_system, *controller;
    GroupReader *read;
    GroupReader *read_outermost; // for the mounted group, if the mount hides those around it
} hierarchies[] = {{"cgroup2", "", read_unified, read_unified},
                   {"cgroup", "memory", read_v1_memory, read_v1_inherited_memory},
                   {"cgroup", "cpu", read_v1_cpu, read_v1_cpu}};

typedef struct {
    const char *root, *point; // the group that is mounted, and where
    const char *file_system, *options;
} Mount;

// The kernel writes a space in a path as \040.
static const char *unescape(char *path) {
    char *out = path;
    for (const char *at = path; *at; at++) {
        bool is_escape = at[0] == '\\' && strspn(at + 1, "01234567") >= 3;
        *out++ = (char)(is_escape ? (at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0') : *at);
        at += is_escape ? 3 : 0;
    }
    *out = '\0';
    return path;
}

// ID PARENT DEVICE ROOT POINT OPTIONS [TAG...] - FILE_SYSTEM SOURCE OPTIONS
static bool parse_mount(char *line, Mount *mount) {
    char *tail = strstr(line, " - cgroup"), *fields[5];
    TRY(tail);
    *tail = '\0';
    tail += strlen(" - ");
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        TRY(fields[i] = strsep(&line, " "));
    const char *file_system = strsep(&tail, " ");
    strsep(&tail, " ");
    *mount = (Mount){unescape(fields[3]), unescape(fields[4]), file_system, tail};
    return true;
}

// What follows the mounted group in the path, or NULL if the path lies elsewhere.
static const char *path_in_mount(const Mount *mount, const char *path) {
    size_t length = strcmp(mount->root, "/") == 0 ? 0 : strlen(mount->root);
    TRY_OR_NULL(strncmp(path, mount->root, length) == 0 && (path[length] == '/' || path[length] == '\0'));
    return strncmp(path + length, "/..", strlen("/..")) == 0 ? NULL : strcmp(path, "/") == 0 ? "" : path + length;
}

// A hierarchy may be mounted several times. The best mount shows most of the groups around the process.
static size_t mount_merit(const Mount *mount, const char *path) {
    const char *below = path_in_mount(mount, path);
    return below ? strlen(below) + 1 : 0;
}

// A container that is told another path than its mount's has only the mounted group to go by.
static void read_ancestors(const Mount *mount, const char *path, const struct Hierarchy *hierarchy,
                           CgroupLimits *limits) {
    const char *below = path_in_mount(mount, path);
    BUFFER(group);
    buffer_format(&group, "%s%s", mount->point, below ? below : "");
    for (const char *slash; (slash = strrchr(buffer_string(&group) + strlen(mount->point), '/'));) {
        hierarchy->read(buffer_string(&group), limits);
        group.length = (size_t)(slash - group.chars);
    }
    (strcmp(mount->root, "/") == 0 ? hierarchy->read : hierarchy->read_outermost)(mount->point, limits);
}

// Each line is ID:CONTROLLERS:PATH.
static void find_groups(char *membership, const char *paths[COUNT_OF(hierarchies)]) {
    for (char *line; (line = strsep(&membership, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        for (size_t i = 0; line && i < COUNT_OF(hierarchies); i++)
            if (has_item(controllers, hierarchies[i].controller))
                paths[i] = line;
    }
}

static bool holds(const Mount *mount, const struct Hierarchy *hierarchy) {
    return strcmp(mount->file_system, hierarchy->file_system) == 0 &&
           (!hierarchy->controller[0] || has_item(mount->options, hierarchy->controller));
}

CgroupLimits cgroup_read_limits(const char *membership_path, const char *mounts_path) {
    CgroupLimits limits = {SIZE_MAX, UINT32_MAX};
    BUFFER(membership);
    BUFFER(mounts);
    if (!os_read_file(membership_path, &membership) || !os_read_file(mounts_path, &mounts))
        return limits;
    const char *paths[COUNT_OF(hierarchies)] = {0};
    find_groups(membership.chars, paths);
    LIST_OF(Mount) found = {0};
    for (char *rest = mounts.chars, *line; (line = strsep(&rest, "\n"));) {
        Mount mount;
        if (parse_mount(line, &mount))
            LIST_PUSH(found, mount);
    }
    for (size_t i = 0; i < COUNT_OF(hierarchies); i++) {
        const Mount *best = NULL;
        for (const Mount *mount = found.items; paths[i] && mount < found.items + found.count; mount++)
            if (holds(mount, &hierarchies[i]) && (!best || mount_merit(mount, paths[i]) > mount_merit(best, paths[i])))
                best = mount;
        if (best)
            read_ancestors(best, paths[i], &hierarchies[i], &limits);
    }
    LIST_FREE(found);
    return limits;
}
