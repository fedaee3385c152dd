#include "os/machine.h"
#include "base/options.h"
#include "os/cgroup.h"
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static CgroupLimits container = {SIZE_MAX, UINT32_MAX};
static int64_t loaded_at;

static void read_container_limits(void) {
    if (options.use_container_support)
        container = cgroup_read_limits("/proc/self/cgroup", "/proc/self/mountinfo");
}

static CgroupLimits container_limits(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_container_limits);
    return container;
}

uint32_t os_processor_count(void) {
    if (options.active_processor_count > 0)
        return (uint32_t)options.active_processor_count;
    cpu_set_t allowed;
    long count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    uint32_t limit = container_limits().processors;
    return MIN((uint32_t)MAX(count, 1), limit);
}

static size_t physical_memory(void) { return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize(); }

size_t os_memory_limit(void) {
    return options.max_ram ? options.max_ram : MIN(physical_memory(), container_limits().memory);
}

bool os_is_contained(void) {
    return container_limits().memory < physical_memory() || container_limits().processors != UINT32_MAX;
}

void os_raise_file_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

const char *os_host_name(void) {
    static struct utsname names;
    if (!names.nodename[0])
        uname(&names);
    return names.nodename;
}

int os_process_id(void) { return getpid(); }

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

int64_t os_monotonic_nanos(void) { return read_clock(CLOCK_MONOTONIC); }

int64_t os_wall_clock_nanos(void) { return read_clock(CLOCK_REALTIME); }
int64_t os_process_cpu_nanos(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

__attribute__((constructor)) static void note_load_time(void) { loaded_at = os_monotonic_nanos(); }

int64_t os_uptime_nanos(void) { return os_monotonic_nanos() - loaded_at; }
