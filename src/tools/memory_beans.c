// memory_beans.c: what MemoryMXBean, MemoryPoolMXBean and GarbageCollectorMXBean ask of the VM.
#include "tools/memory_beans.h"
#include "base/options.h"
#include "gc/heap.h"
#include "jdk/reflection.h"
#include "os/machine.h"
#include "runtime/call.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "tools/management_table.h"

// Global handles' slots, or NULL.
static Ref *pool_beans[POOL_COUNT], *manager_beans[MANAGER_COUNT];
static PoolUsage other_peaks[POOL_COUNT];

static bool is_collector(int manager) { return manager < COLLECTION_KIND_COUNT; }

bool memory_manager_has_pool(int manager, int pool) {
    if (is_collector(manager))
        return pool < (manager == COLLECTION_YOUNG ? POOL_OLD : HEAP_POOL_COUNT);
    return pool - HEAP_POOL_COUNT == manager - COLLECTION_KIND_COUNT;
}

static int number_of(Ref *const *beans, int count, const Object *bean) {
    for (int number = 0; number < count; number++)
        if (beans[number] && ref_object(*beans[number]) == bean)
            return number;
    FATAL("the library passed a memory bean that the VM did not make");
}
int memory_pool_of(const Object *bean) { return number_of(pool_beans, POOL_COUNT, bean); }
int memory_manager_of(const Object *bean) { return number_of(manager_beans, MANAGER_COUNT, bean); }

// If another thread has made one meanwhile, that one counts.
static Object *keep_bean(Ref **place, const Object *bean) {
    TRY_OR_NULL(bean);
    Handle kept = global_handle_new(GLOBAL_STRONG, bean);
    if (!__sync_bool_compare_and_swap(place, NULL, kept.slot))
        global_handle_free(kept);
    return ref_object(**place);
}

static Object *pool_bean(Thread *t, int pool) {
    if (LOAD_ACQUIRE(pool_beans[pool]))
        return ref_object(*pool_beans[pool]);
    HANDLE_SCOPE(t);
    Class *cls = class_load_system(t, "sun/management/MemoryPoolImpl");
    TRY_OR_NULL(cls);
    Handle name = handle_new(t, string_new(t, text_of(memory_pool_names[pool])));
    TRY_OR_NULL(deref(name));
    // A threshold of -1 says that the pool has none of that kind.
    bool is_heap = pool < HEAP_POOL_COUNT;
    int64_t usage_threshold = pool == POOL_OLD || !is_heap ? 0 : -1, collection_threshold = is_heap ? 0 : -1;
    return keep_bean(&pool_beans[pool], call_new(t, cls, "(Ljava/lang/String;ZJJ)V", name, is_heap, usage_threshold,
                                                 collection_threshold));
}

// The extended form exists only where the module jdk.management does.
static Class *collector_class(Thread *t) {
    Class *cls = class_load_boot_or_null(t, TEXT("com/sun/management/internal/GarbageCollectorExtImpl"));
    return cls || exception_is_pending(t) ? cls : class_load_system(t, "sun/management/GarbageCollectorImpl");
}

Object *memory_manager_bean(Thread *t, int manager) {
    if (LOAD_ACQUIRE(manager_beans[manager]))
        return ref_object(*manager_beans[manager]);
    HANDLE_SCOPE(t);
    Class *cls = is_collector(manager) ? collector_class(t) : class_load_system(t, "sun/management/MemoryManagerImpl");
    TRY_OR_NULL(cls);
    const char *text = memory_manager_has_pool(manager, POOL_CODE) ? "CodeCacheManager" : "Metaspace Manager";
    Handle name = handle_new(t, string_new(t, text_of(is_collector(manager) ? memory_collector_names[manager] : text)));
    TRY_OR_NULL(deref(name));
    return keep_bean(&manager_beans[manager], call_new(t, cls, "(Ljava/lang/String;)V", name));
}

// The beans whose numbers are the bits of `wanted`.
static jobjectArray bean_array(Thread *t, const char *class_name, Object *(*bean)(Thread *, int), uint32_t wanted) {
    Class *cls = class_load_system(t, class_name);
    TRY_OR_NULL(cls);
    jobjectArray array = jni_local(t, array_new_of(t, cls, __builtin_popcount(wanted)));
    for (uint32_t index = 0; array && wanted; wanted &= wanted - 1)
        TRY_OR_NULL(store_element_result(t, jni_handle(array), index++, bean(t, __builtin_ctz(wanted))));
    return array;
}

jobjectArray management_pools(JNIEnv *env, jobject manager) {
    ENTER_VM(env);
    uint32_t wanted = 0;
    for (int pool = 0; pool < POOL_COUNT; pool++)
        if (!manager || memory_manager_has_pool(memory_manager_of(jni_object(manager)), pool))
            wanted |= 1U << pool;
    return bean_array(t, "java/lang/management/MemoryPoolMXBean", pool_bean, wanted);
}

jobjectArray management_managers(JNIEnv *env, jobject pool) {
    ENTER_VM(env);
    uint32_t wanted = 0;
    for (int manager = 0; manager < MANAGER_COUNT; manager++)
        if (!pool || memory_manager_has_pool(manager, memory_pool_of(jni_object(pool))))
            wanted |= 1U << manager;
    return bean_array(t, "java/lang/management/MemoryManagerMXBean", memory_manager_bean, wanted);
}

static Object *new_usage(Thread *t, int64_t initial, PoolUsage usage, int64_t limit) {
    Class *cls = class_load_system(t, "java/lang/management/MemoryUsage");
    TRY_OR_NULL(cls);
    int64_t committed = (int64_t)usage.committed;
    return call_new(t, cls, "(JJJJ)V", initial, (int64_t)usage.used, committed,
                    limit < 0 ? limit : MAX(limit, committed));
}

Object *memory_usage_new(Thread *t, int pool, PoolUsage usage) {
    return new_usage(t, 0, usage, memory_pool_limit(pool));
}

bool memory_usages_store(Thread *t, Handle array, const HeapUsage *heap) {
    AllUsage usage = memory_pools_with_heap(heap);
    for (int pool = 0; pool < MIN(POOL_COUNT, array_length(deref(array))); pool++)
        TRY(store_element_result(t, array, (uint32_t)pool, memory_usage_new(t, pool, usage.pools[pool])));
    return true;
}

static PoolUsage *peak_of(int pool) { return pool < HEAP_POOL_COUNT ? &pool_peaks[pool] : &other_peaks[pool]; }

static PoolUsage measure_pool(int pool) {
    PoolUsage usage = memory_pools_measure().pools[pool], *peak = peak_of(pool);
    *peak = (PoolUsage){MAX(peak->used, usage.used), MAX(peak->committed, usage.committed)};
    return usage;
}

jobject management_pool_usage(JNIEnv *env, jobject bean) {
    ENTER_VM(env);
    int pool = memory_pool_of(jni_object(bean));
    return jni_local(t, memory_usage_new(t, pool, measure_pool(pool)));
}

jobject management_pool_peak_usage(JNIEnv *env, jobject bean) {
    ENTER_VM(env);
    int pool = memory_pool_of(jni_object(bean));
    measure_pool(pool);
    return jni_local(t, memory_usage_new(t, pool, *peak_of(pool)));
}

void management_reset_peak_usage(const Object *bean) {
    int pool = memory_pool_of(bean);
    *peak_of(pool) = memory_pools_measure().pools[pool];
}

jobject management_pool_collection_usage(JNIEnv *env, jobject bean) {
    ENTER_VM(env);
    int pool = memory_pool_of(jni_object(bean));
    TRY_OR_NULL(pool < HEAP_POOL_COUNT);
    const CollectionRecord *young = &collection_records[COLLECTION_YOUNG], *full = &collection_records[COLLECTION_FULL];
    bool young_is_latest = memory_manager_has_pool(COLLECTION_YOUNG, pool) && young->end_nanos > full->end_nanos;
    return jni_local(t, memory_usage_new(t, pool, (young_is_latest ? young : full)->after.pools[pool]));
}

jobject management_memory_usage(JNIEnv *env, jboolean of_heap) {
    ENTER_VM(env);
    AllUsage usage = memory_pools_measure();
    PoolUsage sum = {0};
    for (int pool = 0; pool < POOL_COUNT; pool++)
        if ((pool < HEAP_POOL_COUNT) == (bool)of_heap)
            sum = (PoolUsage){sum.used + usage.pools[pool].used, sum.committed + usage.pools[pool].committed};
    return jni_local(t, of_heap ? new_usage(t, (int64_t)options.initial_heap_size, sum, (int64_t)heap_max_bytes())
                                : new_usage(t, 0, sum, -1));
}

int64_t management_collector_attribute(const Object *bean, LongAttribute attribute) {
    int manager = memory_manager_of(bean);
    TRY_OR(is_collector(manager), -1);
    switch (attribute) {
    case ATTRIBUTE_COLLECTIONS: return (int64_t)collection_records[manager].count;
    case ATTRIBUTE_COLLECTION_MILLIS: return collection_records[manager].total_nanos / NANOS_PER_MILLI;
    case ATTRIBUTE_COLLECTOR_EXTRAS: return 1; // the library insists on at least one
    default: return -1;
    }
}

int32_t memory_collector_threads(void) {
    return options.gc_threads > 0 ? (int32_t)options.gc_threads : (int32_t)os_processor_count();
}

jint management_collector_extras(UNUSED JNIEnv *env, UNUSED jobject manager, CollectorExtra *extras, jint count) {
    TRY_OR(count > 0, 0);
    extras[0] = (CollectorExtra){"GcThreadCount", 'I', "Number of GC threads"};
    return 1;
}

void management_last_collection(JNIEnv *env, jobject manager, CollectionInfo *info) {
    ENTER_VM(env);
    CollectionRecord record = collection_records[memory_manager_of(jni_object(manager))];
    info->number = 0;
    if (!memory_usages_store(t, jni_handle(info->usage_before), &record.before) ||
        !memory_usages_store(t, jni_handle(info->usage_after), &record.after))
        return;
    info->number = (jlong)record.count;
    info->start_millis = record.start_nanos / NANOS_PER_MILLI;
    info->end_millis = record.end_nanos / NANOS_PER_MILLI;
    info->extra_count = 1;
    info->extras[0].i = memory_collector_threads();
}
