// management_table.h: the table of functions behind java.lang.management, as JDK 17's libmanagement calls it.
// The JDK installs no header for it. The order of the members and the numbers below are fixed by that library.
#pragma once

#include "jni/env.h"

enum { MANAGEMENT_VERSION = 0x20030000, LATER_MANAGEMENT_VERSION = 0x20040000 };

typedef enum {
    ATTRIBUTE_LOADED_CLASSES = 1,
    ATTRIBUTE_UNLOADED_CLASSES,
    ATTRIBUTE_STARTED_THREADS,
    ATTRIBUTE_LIVE_THREADS,
    ATTRIBUTE_PEAK_THREADS,
    ATTRIBUTE_DAEMON_THREADS,
    ATTRIBUTE_START_MILLIS,
    ATTRIBUTE_COMPILE_MILLIS,
    ATTRIBUTE_COLLECTION_MILLIS,
    ATTRIBUTE_COLLECTIONS,
    ATTRIBUTE_UPTIME_MILLIS,
    ATTRIBUTE_FLAG_COUNT = 104,
    ATTRIBUTE_SAFEPOINTS,
    ATTRIBUTE_SAFEPOINT_STOPPING_MILLIS,
    ATTRIBUTE_SAFEPOINT_MILLIS,
    ATTRIBUTE_APPLICATION_MILLIS,
    ATTRIBUTE_INTERNAL_THREADS,
    ATTRIBUTE_PROCESS_ID = 201,
    ATTRIBUTE_PHYSICAL_MEMORY,
    ATTRIBUTE_COLLECTOR_EXTRAS = 401,
} LongAttribute;

typedef enum {
    SWITCH_VERBOSE_GC = 21,
    SWITCH_VERBOSE_CLASS,
    SWITCH_CONTENTION_TIMES,
    SWITCH_THREAD_CPU_TIME,
    SWITCH_THREAD_ALLOCATION,
} Switch;

typedef enum {
    RESET_PEAK_THREADS = 801,
    RESET_CONTENTION_COUNT,
    RESET_CONTENTION_TIME,
    RESET_PEAK_USAGE = 805
} Statistic;

// Each threshold also has a low form, one higher, which the library always sets to the same value.
typedef enum { THRESHOLD_USAGE = 901, THRESHOLD_COLLECTION_USAGE = 903 } ThresholdKind;

typedef struct {
    uint32_t low_memory_detection : 1, compile_time : 1, contention_times : 1, own_cpu_time : 1, others_cpu_time : 1,
        monitor_usage : 1, synchronizer_usage : 1, thread_allocation : 1, diagnostic_commands : 1;
} Capabilities;

typedef struct {
    jstring name;
    jvalue value;
    enum { FLAG_BOOLEAN = 1, FLAG_STRING, FLAG_LONG, FLAG_DOUBLE } type;
    enum { ORIGIN_DEFAULT = 1, ORIGIN_COMMAND_LINE, ORIGIN_MANAGEMENT, ORIGIN_ERGONOMIC = 6, ORIGIN_ATTACH } origin;
    uint32_t is_writable : 1, is_external : 1;
    void *reserved[2];
} FlagInfo;

typedef struct {
    const char *name;
    char type;
    const char *description;
} CollectorExtra;

// The caller brings the two arrays of MemoryUsage, and room for the values of the collector's extras.
typedef struct {
    jlong number, start_millis, end_millis;
    jobjectArray usage_before, usage_after;
    jint extra_capacity;
    jvalue *extras;
    jint extra_count;
} CollectionInfo;

typedef struct {
    const char *name, *description, *impact;
    const char *permission_class, *permission_name, *permission_action;
    int argument_count;
    jboolean is_enabled;
} CommandInfo;

typedef struct {
    const char *name, *description, *type, *default_value;
    jboolean is_mandatory, is_option, may_repeat;
    int position;
} CommandArgumentInfo;

// Each is a function management_NAME. The thread id 0 stands for the caller.
#define MANAGEMENT_FUNCTIONS(X) /* result, name, parameters */                                                   \
    X(jint, version, (JNIEnv * env))                                                                             \
    X(jint, capabilities, (JNIEnv * env, Capabilities * capabilities))                                           \
    X(jint, thread_infos, (JNIEnv * env, jlongArray ids, jint max_depth, jobjectArray infos))                    \
    X(jobjectArray, pools, (JNIEnv * env, jobject manager))                                                      \
    X(jobjectArray, managers, (JNIEnv * env, jobject pool))                                                      \
    X(jobject, pool_usage, (JNIEnv * env, jobject pool))                                                         \
    X(jobject, pool_peak_usage, (JNIEnv * env, jobject pool))                                                    \
    X(jlong, allocated_by_thread, (JNIEnv * env, jlong id))                                                      \
    X(void, allocated_by_threads, (JNIEnv * env, jlongArray ids, jlongArray sizes))                              \
    X(jobject, memory_usage, (JNIEnv * env, jboolean of_heap))                                                   \
    X(jlong, attribute, (JNIEnv * env, jobject manager, LongAttribute attribute))                                \
    X(jboolean, get_switch, (JNIEnv * env, Switch which))                                                        \
    X(jboolean, set_switch, (JNIEnv * env, Switch which, jboolean is_on))                                        \
    X(jint, attributes, (JNIEnv * env, jobject manager, const LongAttribute *wanted, jint count, jlong *values)) \
    X(jobjectArray, monitor_deadlocks, (JNIEnv * env))                                                           \
    X(jlong, total_cpu_time, (JNIEnv * env, jlong id))                                                           \
    X(jobjectArray, flag_names, (JNIEnv * env))                                                                  \
    X(jint, flags, (JNIEnv * env, jobjectArray names, FlagInfo * infos, jint count))                             \
    X(jint, internal_thread_times, (JNIEnv * env, jobjectArray names, jlongArray times))                         \
    X(jboolean, reset, (JNIEnv * env, jvalue subject, Statistic statistic))                                      \
    X(void, set_sensor, (JNIEnv * env, jobject pool, ThresholdKind kind, jobject sensor))                        \
    X(jlong, set_threshold, (JNIEnv * env, jobject pool, ThresholdKind kind, jlong bytes))                       \
    X(jobject, pool_collection_usage, (JNIEnv * env, jobject pool))                                              \
    X(jint, collector_extras, (JNIEnv * env, jobject manager, CollectorExtra * extras, jint count))              \
    X(void, last_collection, (JNIEnv * env, jobject manager, CollectionInfo * info))                             \
    X(jlong, cpu_time, (JNIEnv * env, jlong id, jboolean with_system_time))                                      \
    X(void, cpu_times, (JNIEnv * env, jlongArray ids, jlongArray times, jboolean with_system_time))              \
    X(jint, dump_heap, (JNIEnv * env, jstring path, jboolean only_live))                                         \
    X(jobjectArray, deadlocks, (JNIEnv * env, jboolean monitors_only))                                           \
    X(void, set_flag, (JNIEnv * env, jstring name, jvalue value))                                                \
    X(jlong, allocated_by_all, (JNIEnv * env))                                                                   \
    X(jobjectArray, dump_threads,                                                                                \
      (JNIEnv * env, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers, jint max_depth))       \
    X(void, enable_collection_notices, (JNIEnv * env, jobject manager, jboolean is_on))                          \
    X(jobjectArray, command_names, (JNIEnv * env))                                                               \
    X(void, command_infos, (JNIEnv * env, jobjectArray names, CommandInfo * infos))                              \
    X(void, command_arguments, (JNIEnv * env, jstring name, CommandArgumentInfo * infos, jint count))            \
    X(jstring, run_command, (JNIEnv * env, jstring line))                                                        \
    X(void, enable_command_notices, (JNIEnv * env, jboolean is_on))

#define AS_DECLARATION(Result, name, parameters) Result management_##name parameters;
MANAGEMENT_FUNCTIONS(AS_DECLARATION)
#undef AS_DECLARATION

// The parts of management_attribute and management_reset that other files know about. An unknown attribute is -1.
int64_t management_collector_attribute(const Object *bean, LongAttribute attribute);
void management_reset_peak_usage(const Object *bean);
void management_reset_contention(Thread *t, int64_t id, Statistic statistic);
