// memory_notices.c: notifications of collections, and of pools that pass their thresholds.
// The pause only queues a record. A thread, started when the first listener or threshold appears, tells the library.
#include "jdk/reflection.h"
#include "os/machine.h"
#include "runtime/boxes.h"
#include "runtime/call.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "tools/management_table.h"
#include "tools/memory_beans.h"

#define THREAD_NAME "Notification Thread"
// Records beyond these are dropped, so that a listener that never returns cannot use up the memory.
enum { MAX_QUEUED = 4096 };

typedef struct {
    Handle object;    // a sun.management.Sensor
    size_t threshold; // 0 is off
    bool is_triggered;
} Sensor;

typedef struct {
    CollectionKind kind;
    CollectionRecord record;
} Notice;
typedef LIST_OF(Notice) Notices;

static Sensor usage_sensors[POOL_COUNT], collection_sensors[HEAP_POOL_COUNT];
static _Atomic bool wants_notices[COLLECTION_KIND_COUNT];
static Notices queue; // filled in pauses, and taken by a RUNNING thread
static Event has_work;

static void queue_notice(CollectionKind kind) {
    if (queue.count < MAX_QUEUED)
        LIST_PUSH(queue, ((Notice){kind, collection_records[kind]}));
    event_set(&has_work);
}

// A usage sensor fires when the threshold is crossed, and a collection sensor each time it is found exceeded.
static bool update_sensor(Thread *t, Sensor *sensor, int pool, PoolUsage usage, bool repeats) {
    size_t threshold = LOAD_ACQUIRE(sensor->threshold);
    bool was_triggered = sensor->is_triggered;
    sensor->is_triggered = threshold && sensor->object.slot && usage.used >= threshold;
    if (!sensor->is_triggered)
        return !was_triggered || call_virtual(t, sensor->object, "clear", "()V", NULL);
    if (was_triggered && !repeats)
        return true;
    Handle amounts = handle_new(t, memory_usage_new(t, pool, usage));
    return deref(amounts) &&
           call_virtual(t, sensor->object, "trigger", "(ILjava/lang/management/MemoryUsage;)V", NULL, 1, amounts);
}

static bool update_usage_sensors(Thread *t, HeapUsage heap) {
    AllUsage usage = memory_pools_with_heap(&heap);
    for (int pool = 0; pool < POOL_COUNT; pool++)
        TRY(update_sensor(t, &usage_sensors[pool], pool, usage.pools[pool], false));
    return true;
}

static Object *new_usages(Thread *t, const HeapUsage *usage) {
    Class *cls = class_load_system(t, "java/lang/management/MemoryUsage");
    TRY_OR_NULL(cls);
    Handle array = handle_new(t, array_new_of(t, cls, POOL_COUNT));
    return deref(array) && memory_usages_store(t, array, usage) ? deref(array) : NULL;
}

static Object *new_collection_info(Thread *t, Handle collector, const CollectionRecord *record) {
    Value result;
    TRY_OR_NULL(
        call_virtual(t, collector, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;", &result));
    Handle builder = handle_new(t, value_object(result)), before = handle_new(t, new_usages(t, &record->before));
    TRY_OR_NULL(deref(before));
    Handle after = handle_new(t, new_usages(t, &record->after));
    TRY_OR_NULL(deref(after));
    Handle extras = handle_new(t, array_new(t, library.arrays[TYPE_REFERENCE], 1));
    TRY_OR_NULL(deref(extras) &&
                store_element_result(t, extras, 0, box_new(t, TYPE_INT, int_value(memory_collector_threads()))));
    Class *cls = class_load_system(t, "com/sun/management/GcInfo");
    TRY_OR_NULL(cls);
    return call_new(t, cls,
                    "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
                    "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V",
                    builder, (int64_t)record->count, record->start_nanos / NANOS_PER_MILLI,
                    record->end_nanos / NANOS_PER_MILLI, before, after, extras);
}

static bool announce_collection(Thread *t, const Notice *notice) {
    Handle collector = handle_new(t, memory_manager_bean(t, notice->kind));
    TRY(deref(collector));
    Handle info = handle_new(t, new_collection_info(t, collector, &notice->record));
    TRY(deref(info));
    const char *words[] = {memory_collector_names[notice->kind],
                           notice->kind == COLLECTION_FULL ? "end of major GC" : "end of minor GC",
                           notice->record.cause};
    Handle strings[COUNT_OF(words)];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        TRY(deref(strings[i] = handle_new(t, string_new(t, text_of(words[i])))));
    return call_virtual(t, collector, "createGCNotification",
                        "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V", NULL,
                        os_wall_clock_nanos() / NANOS_PER_MILLI, strings[0], strings[1], strings[2], info);
}

static bool deliver(Thread *t, const Notice *notice) {
    HANDLE_SCOPE(t);
    TRY(update_usage_sensors(t, notice->record.before) && update_usage_sensors(t, notice->record.after));
    for (int pool = 0; pool < HEAP_POOL_COUNT; pool++)
        if (memory_manager_has_pool(notice->kind, pool))
            TRY(update_sensor(t, &collection_sensors[pool], pool, notice->record.after.pools[pool], true));
    return !wants_notices[notice->kind] || announce_collection(t, notice);
}

// What a listener throws, or a lack of memory, costs only the one notification.
static void run_notifier(UNUSED void *argument) {
    Thread *t = thread_attach(0);
    REQUIRE(t);
    for (;;) {
        HANDLE_SCOPE(t);
        if (!java_thread_become_service(t, THREAD_NAME))
            exception_take(t);
        Notices notices = queue;
        queue = (Notices){0};
        for (uint32_t i = 0; i < notices.count; i++)
            if (!deliver(t, &notices.items[i]))
                exception_take(t);
        LIST_FREE(notices);
        if (queue.count == 0 && !update_usage_sensors(t, heap_usage()))
            exception_take(t);
        thread_take_event(t, &has_work, WAIT_FOREVER);
    }
}

static void start_notifier(Thread *t) {
    static atomic_flag is_started = ATOMIC_FLAG_INIT;
    event_set(&has_work);
    if (atomic_flag_test_and_set(&is_started))
        return;
    collection_listener = queue_notice;
    if (!os_thread_start(THREAD_NAME, thread_os_stack_bytes(0), run_notifier, NULL)) {
        atomic_flag_clear(&is_started);
        throw_new(t, OUT_OF_MEMORY_ERROR, "unable to create the thread that sends notifications");
    }
}

void management_enable_collection_notices(JNIEnv *env, jobject manager, jboolean is_on) {
    ENTER_VM(env);
    wants_notices[memory_manager_of(jni_object(manager))] = is_on;
    start_notifier(t);
}

static Sensor *sensor_of(jobject pool, ThresholdKind kind) {
    return &(kind < THRESHOLD_COLLECTION_USAGE ? usage_sensors : collection_sensors)[memory_pool_of(jni_object(pool))];
}

// The library calls this once for each sensor, before it sets a threshold.
void management_set_sensor(JNIEnv *env, jobject pool, ThresholdKind kind, jobject sensor) {
    ENTER_VM(env);
    sensor_of(pool, kind)->object = global_handle_new(GLOBAL_STRONG, jni_object(sensor));
}

jlong management_set_threshold(JNIEnv *env, jobject pool, ThresholdKind kind, jlong bytes) {
    ENTER_VM(env);
    size_t earlier = __atomic_exchange_n(&sensor_of(pool, kind)->threshold, (size_t)bytes, __ATOMIC_SEQ_CST);
    start_notifier(t);
    return (jlong)earlier;
}
