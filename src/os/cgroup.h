// cgroup.h: the limits that control groups, version 1 or 2, put on a process. The tightest enclosing group counts.
#pragma once

#include "base/base.h"

typedef struct {
    size_t memory;       // SIZE_MAX if there is no limit
    uint32_t processors; // the CPU quota rounded up, or UINT32_MAX
} CgroupLimits;

// The paths name files like /proc/self/cgroup and /proc/self/mountinfo.
CgroupLimits cgroup_read_limits(const char *membership_path, const char *mounts_path);
