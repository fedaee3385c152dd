// shared_counters.c: HotSpot's hsperfdata format, version 2: a header, then named entries that are longs or strings.
// A thread writes the changing entries afresh at each sample. The entries always come in the same order and sizes, so
// that a reader finds each value in the same place.
#include "base/options.h"
#include "gc/heap.h"
#include "os/counter_file.h"
#include "os/machine.h"
#include "runtime/counters.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "threads/safepoint.h"
#include "tools/memory_pools.h"
#include "tools/monitoring.h"
#include <stdio.h>

enum { FILE_BYTES = 32 * 1024, MAX_TEXT_BYTES = 1024, CAUSE_BYTES = 80, SAMPLE_MILLIS = 200 };
typedef enum { UNITS_BYTES = 2, UNITS_TICKS, UNITS_EVENTS, UNITS_STRING, UNITS_HERTZ } Units;
enum { CONSTANT = 1, VARIABLE = 3, IS_SUPPORTED = 1 };

typedef struct {
    uint8_t magic[4], is_little_endian, major_version, minor_version, is_accessible;
    int32_t used_bytes, overflow_bytes;
    int64_t changed_at;
    int32_t first_entry, entry_count;
} Header;

typedef struct {
    int32_t size, name_offset, vector_length;
    uint8_t type, flags, units, variability;
    int32_t value_offset;
    char name[];
} Entry;

typedef struct {
    uint8_t *file;
    size_t used;
    int32_t count;
} Writer;

// Returns where the value goes.
static void *add_entry(Writer *writer, const char *name, Units units, size_t value_bytes, uint8_t variability) {
    bool is_text = units == UNITS_STRING;
    size_t value_offset = align_up(sizeof(Entry) + strlen(name) + 1, sizeof(int64_t));
    size_t size = align_up(value_offset + value_bytes, sizeof(int64_t));
    REQUIRE(writer->used + size <= FILE_BYTES);
    Entry *entry = (Entry *)(writer->file + writer->used);
    if (entry->size == 0) {
        *entry = (Entry){(int32_t)size,       sizeof(Entry),        is_text ? (int32_t)value_bytes : 0,
                         is_text ? 'B' : 'J', IS_SUPPORTED,         units,
                         variability,         (int32_t)value_offset};
        memcpy(entry->name, name, strlen(name));
    }
    writer->used += size;
    writer->count++;
    return (uint8_t *)entry + value_offset;
}

static void add_number(Writer *writer, const char *prefix, const char *name, Units units, int64_t value) {
    char full_name[128];
    snprintf(full_name, sizeof full_name, "%s.%s", prefix, name);
    int64_t *place = add_entry(writer, full_name, units, sizeof value, units == UNITS_HERTZ ? CONSTANT : VARIABLE);
    STORE_RELAXED(*place, value);
}

static void add_text(Writer *writer, const char *name, const char *text) {
    size_t length = text ? strnlen(text, MAX_TEXT_BYTES) : 0;
    memcpy(add_entry(writer, name, UNITS_STRING, length + 1, CONSTANT), text ? text : "", length);
}

static void add_identity(Writer *writer) {
    BUFFER(arguments);
    options_append_arguments(&arguments);
    add_text(writer, "sun.rt.javaCommand", options_property("sun.java.command"));
    add_text(writer, "java.rt.vmArgs", buffer_string(&arguments));
    add_text(writer, "java.rt.vmFlags", "");
    add_text(writer, "sun.rt.jvmCapabilities", options.disable_attach ? "00" : "10");
    add_text(writer, "java.property.java.vm.name", options_property("java.vm.name"));
    add_text(writer, "java.property.java.vm.version", options_property("java.vm.version"));
    add_text(writer, "java.property.java.class.path", options_property("java.class.path"));
    add_text(writer, "java.property.java.home", options.java_home);
    add_text(writer, "sun.gc.collector.0.name", memory_collector_names[COLLECTION_YOUNG]);
    add_text(writer, "sun.gc.collector.1.name", memory_collector_names[COLLECTION_FULL]);
    add_number(writer, "sun.os.hrt", "frequency", UNITS_HERTZ, NANOS_PER_SECOND);
}

static void add_space(Writer *writer, const char *prefix, PoolUsage usage, size_t limit) {
    add_number(writer, prefix, "used", UNITS_BYTES, (int64_t)usage.used);
    add_number(writer, prefix, "capacity", UNITS_BYTES, (int64_t)usage.committed);
    add_number(writer, prefix, "minCapacity", UNITS_BYTES, 0);
    add_number(writer, prefix, "maxCapacity", UNITS_BYTES, (int64_t)limit);
}

static void add_collector(Writer *writer, const char *prefix, const CollectionRecord *record) {
    add_number(writer, prefix, "invocations", UNITS_EVENTS, (int64_t)record->count);
    add_number(writer, prefix, "time", UNITS_TICKS, record->total_nanos);
    add_number(writer, prefix, "lastEntryTime", UNITS_TICKS, record->start_nanos);
    add_number(writer, prefix, "lastExitTime", UNITS_TICKS, record->end_nanos);
}

// Its room is fixed, since the text changes.
static void add_last_cause(Writer *writer) {
    const CollectionRecord *young = &collection_records[COLLECTION_YOUNG], *full = &collection_records[COLLECTION_FULL];
    const char *cause = (young->end_nanos > full->end_nanos ? young : full)->cause;
    strncpy(add_entry(writer, "sun.gc.lastCause", UNITS_STRING, CAUSE_BYTES, VARIABLE), cause ? cause : "No GC",
            CAUSE_BYTES - 1);
}

static void add_memory(Writer *writer) {
    AllUsage usage = memory_pools_measure();
    PoolUsage eden = usage.pools[POOL_EDEN], survivor = usage.pools[POOL_SURVIVOR];
    size_t limit = heap_max_bytes();
    add_space(writer, "sun.gc.generation.0",
              (PoolUsage){eden.used + survivor.used, eden.committed + survivor.committed}, limit);
    add_space(writer, "sun.gc.generation.0.space.0", eden, limit);
    add_space(writer, "sun.gc.generation.0.space.1", (PoolUsage){0}, 0); // there is no second survivor space
    add_space(writer, "sun.gc.generation.0.space.2", survivor, limit);
    add_space(writer, "sun.gc.generation.1", usage.pools[POOL_OLD], limit);
    add_space(writer, "sun.gc.generation.1.space.0", usage.pools[POOL_OLD], limit);
    add_space(writer, "sun.gc.metaspace", usage.pools[POOL_METASPACE], metaspace_capacity());
    add_collector(writer, "sun.gc.collector.0", &collection_records[COLLECTION_YOUNG]);
    add_collector(writer, "sun.gc.collector.1", &collection_records[COLLECTION_FULL]);
    add_last_cause(writer);
}

static void add_activity(Writer *writer) {
    JavaThreadCounts threads = java_thread_counts();
    add_number(writer, "sun.os.hrt", "ticks", UNITS_TICKS, os_uptime_nanos());
    add_number(writer, "java.threads", "started", UNITS_EVENTS, threads.started);
    add_number(writer, "java.threads", "live", UNITS_EVENTS, threads.live);
    add_number(writer, "java.threads", "livePeak", UNITS_EVENTS, threads.peak);
    add_number(writer, "java.threads", "daemon", UNITS_EVENTS, threads.daemons);
    add_number(writer, "java.cls", "loadedClasses", UNITS_EVENTS, (int64_t)class_counts.loaded);
    add_number(writer, "java.cls", "unloadedClasses", UNITS_EVENTS, (int64_t)class_counts.unloaded);
    add_number(writer, "java.cls", "sharedLoadedClasses", UNITS_EVENTS, 0);
    add_number(writer, "java.cls", "sharedUnloadedClasses", UNITS_EVENTS, 0);
    add_number(writer, "sun.ci", "totalCompiles", UNITS_EVENTS, vm_counters.compilations);
    add_number(writer, "java.ci", "totalTime", UNITS_TICKS, vm_counters.compile_nanos);
    add_number(writer, "sun.rt", "safepoints", UNITS_EVENTS, safepoint_totals.count);
    add_number(writer, "sun.rt", "safepointTime", UNITS_TICKS, safepoint_totals.total_nanos);
}

static void sleep_until_next_sample(void) { event_take(&(Event){0}, deadline_after(SAMPLE_MILLIS, NANOS_PER_MILLI)); }

static void run_sampler(UNUSED void *argument) {
    sleep_until_next_sample();
    Writer start = {os_counter_file_create(FILE_BYTES), sizeof(Header)};
    Thread *t = start.file ? thread_attach(0) : NULL;
    if (!t)
        return;
    t->is_internal = true;
    Header *header = (Header *)start.file;
    *header = (Header){
        {0xca, 0xfe, 0xc0, 0xc0}, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, 2, 0, .first_entry = sizeof(Header)};
    add_identity(&start);
    for (;;) {
        Writer writer = start;
        add_memory(&writer);
        add_activity(&writer);
        header->used_bytes = (int32_t)writer.used;
        header->entry_count = writer.count;
        STORE_RELEASE(header->is_accessible, true);
        thread_enter_safe(t);
        sleep_until_next_sample();
        thread_leave_safe(t);
    }
}

void shared_counters_start(void) {
    if (options.use_perf_data && !options.hide_perf_data)
        os_thread_start("Counter Sampler", thread_os_stack_bytes(0), run_sampler, NULL);
}
