// management.c: hands out the management table, and answers for the VM as a whole.
#include "base/log.h"
#include "base/options.h"
#include "os/machine.h"
#include "runtime/counters.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/park.h"
#include "tools/management_table.h"
#include "tools/vm_flags.h"
#include <unistd.h>

jint management_version(UNUSED JNIEnv *env) {
    return options.jdk_version < 21 ? MANAGEMENT_VERSION : LATER_MANAGEMENT_VERSION;
}

jint management_capabilities(UNUSED JNIEnv *env, Capabilities *capabilities) {
    *capabilities = (Capabilities){1, 1, 1, 1, 1, 1, 1, 1, 1};
    return 0;
}

static int64_t internal_thread_count(Thread *t) {
    int64_t count = 0;
    threads_lock(t);
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        count += thread->is_internal;
    threads_unlock();
    return count;
}

static int64_t vm_attribute(Thread *t, LongAttribute attribute) {
    switch (attribute) {
    case ATTRIBUTE_LOADED_CLASSES: return (int64_t)class_counts.loaded;
    case ATTRIBUTE_UNLOADED_CLASSES: return (int64_t)class_counts.unloaded;
    case ATTRIBUTE_STARTED_THREADS: return java_thread_counts().started;
    case ATTRIBUTE_LIVE_THREADS: return java_thread_counts().live;
    case ATTRIBUTE_PEAK_THREADS: return java_thread_counts().peak;
    case ATTRIBUTE_DAEMON_THREADS: return java_thread_counts().daemons;
    case ATTRIBUTE_START_MILLIS: return (os_wall_clock_nanos() - os_uptime_nanos()) / NANOS_PER_MILLI;
    case ATTRIBUTE_COMPILE_MILLIS: return vm_counters.compile_nanos / NANOS_PER_MILLI;
    case ATTRIBUTE_UPTIME_MILLIS: return os_uptime_nanos() / NANOS_PER_MILLI;
    case ATTRIBUTE_FLAG_COUNT: return vm_flag_count();
    case ATTRIBUTE_SAFEPOINTS: return safepoint_totals.count;
    case ATTRIBUTE_SAFEPOINT_STOPPING_MILLIS: return safepoint_totals.stopping_nanos / NANOS_PER_MILLI;
    case ATTRIBUTE_SAFEPOINT_MILLIS: return safepoint_totals.total_nanos / NANOS_PER_MILLI;
    case ATTRIBUTE_APPLICATION_MILLIS: return (os_uptime_nanos() - safepoint_totals.total_nanos) / NANOS_PER_MILLI;
    case ATTRIBUTE_INTERNAL_THREADS: return internal_thread_count(t);
    case ATTRIBUTE_PROCESS_ID: return getpid();
    case ATTRIBUTE_PHYSICAL_MEMORY: return (int64_t)os_memory_limit();
    default: return -1;
    }
}

jlong management_attribute(JNIEnv *env, jobject manager, LongAttribute attribute) {
    ENTER_VM(env);
    return manager ? management_collector_attribute(jni_object(manager), attribute) : vm_attribute(t, attribute);
}

jint management_attributes(JNIEnv *env, jobject manager, const LongAttribute *wanted, jint count, jlong *values) {
    jint known = 0;
    for (jint i = 0; i < count; i++) {
        values[i] = management_attribute(env, manager, wanted[i]);
        known += values[i] != -1;
    }
    return known;
}

// These two cost nothing, so they are always measured; the library only asks whether it may tell.
static bool shows_cpu_time = true, shows_allocation = true;

static bool *switch_place(Switch which) {
    switch (which) {
    case SWITCH_VERBOSE_GC: return &log_enabled[LOG_GC];
    case SWITCH_VERBOSE_CLASS: return &log_enabled[LOG_CLASS_LOAD];
    case SWITCH_CONTENTION_TIMES: return &park_times_delays;
    case SWITCH_THREAD_CPU_TIME: return &shows_cpu_time;
    case SWITCH_THREAD_ALLOCATION: return &shows_allocation;
    }
    FATAL("the library asked for the unknown switch %d", which);
}

jboolean management_get_switch(UNUSED JNIEnv *env, Switch which) { return *switch_place(which); }

jboolean management_set_switch(UNUSED JNIEnv *env, Switch which, jboolean is_on) {
    return __atomic_exchange_n(switch_place(which), is_on, __ATOMIC_SEQ_CST);
}

jboolean management_reset(JNIEnv *env, jvalue subject, Statistic statistic) {
    ENTER_VM(env);
    switch (statistic) {
    case RESET_PEAK_THREADS: java_thread_reset_peak(); return true;
    case RESET_CONTENTION_COUNT:
    case RESET_CONTENTION_TIME: management_reset_contention(t, subject.j, statistic); return true;
    case RESET_PEAK_USAGE: management_reset_peak_usage(jni_object(subject.l)); return true;
    }
    return false;
}

#define AS_MEMBER(Result, name, parameters) __typeof__(management_##name) *name;
#define AS_INITIALIZER(Result, name, parameters) .name = management_##name,
static const struct {
    void *reserved[2];
    MANAGEMENT_FUNCTIONS(AS_MEMBER)
} table = {MANAGEMENT_FUNCTIONS(AS_INITIALIZER)};
_Static_assert(sizeof table == 40 * sizeof(void *), "JDK 17's table has 40 slots");

// JDK 21 moved one function up, and left its old slot empty.
static const void *later_table(void) {
    enum { NEW_SLOT = 9, OLD_SLOT = 32 };
    static void *slots[sizeof table / sizeof(void *) + 1];
    void *const *old = (void *const *)&table;
    for (size_t i = 0; i < sizeof table / sizeof(void *); i++)
        slots[i == OLD_SLOT ? NEW_SLOT : i + (i >= NEW_SLOT)] = old[i];
    return slots;
}

JVM_EXPORT(const void *, JVM_GetManagement, jint version) {
    TRY_OR_NULL(version == management_version(NULL));
    return version == MANAGEMENT_VERSION ? &table : later_table();
}
