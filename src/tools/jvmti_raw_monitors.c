// jvmti_raw_monitors.c: agents' own re-entrant locks. Their users are in native code, and so SAFE.
#include "tools/jvmti.h"

struct _jrawMonitorID { // NOLINT(bugprone-reserved-identifier): jvmti.h's name
    Mutex mutex;
    Condition condition;
    _Atomic int32_t owner; // an OS thread, or 0
    uint32_t depth;
};

static jvmtiError JNICALL create(UNUSED jvmtiEnv *env, UNUSED const char *name, jrawMonitorID *monitor) {
    return GIVE(monitor, memory_allocate(sizeof **monitor));
}

static jvmtiError JNICALL destroy(UNUSED jvmtiEnv *env, jrawMonitorID monitor) {
    TRY_OR(monitor, JVMTI_ERROR_INVALID_MONITOR);
    TRY_OR(!monitor->owner || monitor->owner == os_thread_id(), JVMTI_ERROR_NOT_MONITOR_OWNER);
    free(monitor);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL enter(UNUSED jvmtiEnv *env, jrawMonitorID monitor) {
    TRY_OR(monitor, JVMTI_ERROR_INVALID_MONITOR);
    int32_t self = os_thread_id();
    if (monitor->owner != self)
        mutex_lock(&monitor->mutex);
    monitor->owner = self;
    monitor->depth++;
    return JVMTI_ERROR_NONE;
}

#define REQUIRE_OWNER(monitor)                    \
    TRY_OR(monitor, JVMTI_ERROR_INVALID_MONITOR); \
    TRY_OR((monitor)->owner == os_thread_id(), JVMTI_ERROR_NOT_MONITOR_OWNER)

static jvmtiError JNICALL leave(UNUSED jvmtiEnv *env, jrawMonitorID monitor) {
    REQUIRE_OWNER(monitor);
    if (--monitor->depth == 0) {
        monitor->owner = 0;
        mutex_unlock(&monitor->mutex);
    }
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL wait_for_notice(UNUSED jvmtiEnv *env, jrawMonitorID monitor, jlong millis) {
    REQUIRE_OWNER(monitor);
    uint32_t depth = monitor->depth;
    monitor->owner = 0;
    monitor->depth = 0;
    condition_wait_until(&monitor->condition, &monitor->mutex,
                         millis > 0 ? deadline_after(millis, NANOS_PER_MILLI) : WAIT_FOREVER);
    monitor->owner = os_thread_id();
    monitor->depth = depth;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL notify_one(UNUSED jvmtiEnv *env, jrawMonitorID monitor) {
    REQUIRE_OWNER(monitor);
    condition_signal(&monitor->condition);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL notify_all(UNUSED jvmtiEnv *env, jrawMonitorID monitor) {
    REQUIRE_OWNER(monitor);
    condition_broadcast(&monitor->condition);
    return JVMTI_ERROR_NONE;
}

void jvmti_install_raw_monitors(struct jvmtiInterface_1_ *table) {
    table->CreateRawMonitor = create;
    table->DestroyRawMonitor = destroy;
    table->RawMonitorEnter = enter;
    table->RawMonitorExit = leave;
    table->RawMonitorWait = wait_for_notice;
    table->RawMonitorNotify = notify_one;
    table->RawMonitorNotifyAll = notify_all;
}
