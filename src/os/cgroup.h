// cgroup.h: the limits that control groups, version 1 or 2, put on a process. The tightest enclosing group counts.
#pragma once

#include "base/base.h"

typedef struct {
    size_t memory;       // SIZE_MAX if there is no limit
    uint32_t processors; // the CPU quota rounded up, or UINT32_MAX
} CgroupLimits;

// `membership` is a file like /proc/self/cgroup, and `mounts` a folder like /sys/fs/cgroup.
CgroupLimits cgroup_read_limits(const char *membership, const char *mounts);
