#include "jdk/thread_dump.h"
#include "base/options.h"
#include "jdk/thread_snapshot.h"
#include "runtime/java_thread.h"
#include "runtime/modules.h"
#include "runtime/throw.h"
#include <time.h>

typedef struct {
    ThreadStatus status;
    const char *summary, *state;
    const char *action; // what it does to its blocker
} StatusWords;

static const StatusWords *status_words(ThreadStatus status) {
    static const StatusWords table[] = {
        {STATUS_RUNNABLE, "runnable", "RUNNABLE", NULL},
        {STATUS_SLEEPING, "waiting on condition", "TIMED_WAITING (sleeping)", NULL},
        {STATUS_WAITING, "in Object.wait()", "WAITING (on object monitor)", "waiting on"},
        {STATUS_WAITING_TIMED, "in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"},
        {STATUS_PARKED, "waiting on condition", "WAITING (parking)", "parking to wait for "},
        {STATUS_PARKED_TIMED, "waiting on condition", "TIMED_WAITING (parking)", "parking to wait for "},
        {STATUS_BLOCKED, "waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].status == status)
            return &table[i];
    return &table[0];
}

void thread_dump_append_frame(Buffer *out, const Method *method, uint32_t bci) {
    const Class *holder = method->holder;
    buffer_format(out, "\tat %s.%s(", CLASS_NAME(holder), method->name->chars);
    Text module = module_name(class_module(holder)), version = module_version(class_module(holder));
    if (module.chars && version.chars)
        buffer_format(out, "%.*s@%.*s/", TEXT_ARGS(module), TEXT_ARGS(version));
    else if (module.chars)
        buffer_format(out, "%.*s/", TEXT_ARGS(module));
    Text source = class_file_source_name(method->pool->file);
    if (method->flags & ACC_NATIVE) {
        buffer_append(out, TEXT("Native Method"));
    } else if (!source.chars) {
        buffer_append(out, TEXT("Unknown Source"));
    } else {
        buffer_append(out, source);
        int32_t line = class_file_line_number(method->pool->file, method->info, bci);
        if (line >= 0)
            buffer_format(out, ":%d", line);
    }
    buffer_append(out, TEXT(")\n"));
}

// An object goes by its address, so nothing may poll while a dump is written.
static void append_object(Buffer *out, const char *action, Handle handle) {
    const Object *object = deref(handle);
    buffer_format(out, "\t- %s%s<0x%016zx> (a %s", action, *action ? " " : "", (uintptr_t)object,
                  CLASS_NAME(object_class(object)));
    if (object_class(object) == library.classes.Class)
        buffer_format(out, " for %s", CLASS_NAME(mirror_class(object)));
    buffer_append(out, TEXT(")\n"));
}

static void append_monitors(Buffer *out, const ThreadRecord *record, int32_t frame) {
    for (uint32_t i = 0; i < record->monitors.count; i++)
        if (record->monitors.items[i].frame == frame)
            append_object(out, "locked", record->monitors.items[i].object);
}

static const char *blocker_action(const ThreadRecord *record) {
    for (uint32_t i = 0; record->status == STATUS_BLOCKED && i < record->monitors.count; i++)
        if (record->monitors.items[i].is_released)
            return "waiting to re-lock in wait()";
    return status_words(record->status)->action;
}

static void append_stack(Buffer *out, const ThreadRecord *record) {
    const char *action = blocker_action(record);
    for (uint32_t i = 0; i < record->stack.frames.count; i++) {
        TraceFrame frame = record->stack.frames.items[i];
        thread_dump_append_frame(out, trace_frame_method(frame), frame.bci);
        if (i == 0 && action && !record->carried && deref(record->blocker))
            append_object(out, action, record->blocker);
        append_monitors(out, record, (int32_t)i);
    }
    append_monitors(out, record, NO_FRAME);
}

static void append_stacks(Buffer *out, const ThreadRecord *record) {
    append_stack(out, record);
    if (record->carried) {
        buffer_format(out, "   Mounted virtual thread #%ld\n", record->carried->id);
        append_stack(out, record->carried);
    }
}

static void append_name(Buffer *out, const ThreadRecord *record) {
    buffer_append_char(out, '"');
    java_thread_append_name(out, deref(record->object));
    buffer_append_char(out, '"');
}

static void append_thread(Buffer *out, const ThreadRecord *record, bool with_synchronizers) {
    const Object *object = deref(record->object);
    const StatusWords *words = status_words(record->status);
    int64_t cpu_nanos = record->os_id ? os_thread_cpu_nanos(record->os_id, false) : 0;
    append_name(out, record);
    buffer_format(out, " #%ld %sprio=%d os_prio=0 cpu=%.2fms tid=0x%016zx nid=0x%x %s\n", record->id,
                  JAVA_THREAD_FIELD(uint8_t, object, daemon) ? "daemon " : "",
                  JAVA_THREAD_FIELD(int32_t, object, priority), (double)MAX(cpu_nanos, 0) / NANOS_PER_MILLI,
                  (uintptr_t)java_thread_of(object), record->os_id, words->summary);
    if (record->carried)
        buffer_format(out, "   Carrying virtual thread #%ld\n", record->carried->id);
    else
        buffer_format(out, "   java.lang.Thread.State: %s\n", words->state);
    append_stacks(out, record);
    if (with_synchronizers) {
        buffer_format(out, "\n   Locked ownable synchronizers:\n%s", record->synchronizers.count ? "" : "\t- None\n");
        for (uint32_t i = 0; i < record->synchronizers.count; i++)
            append_object(out, "", record->synchronizers.items[i]);
    }
    buffer_append_char(out, '\n');
}

static void append_deadlock(Buffer *out, const ThreadRecord *first) {
    buffer_append(out, TEXT("\nFound one Java-level deadlock:\n=============================\n"));
    const ThreadRecord *record = first;
    do {
        const Object *blocker = deref(record->blocker);
        append_name(out, record);
        buffer_format(out, ":\n  waiting %s 0x%016zx (a %s),\n  which is held by ",
                      record->status == STATUS_BLOCKED ? "to lock monitor" : "for ownable synchronizer",
                      (uintptr_t)blocker, CLASS_NAME(object_class(blocker)));
        record = record->owner;
        append_name(out, record);
        buffer_append(out, TEXT("\n\n"));
    } while (record != first);
    buffer_append(out, TEXT("Java stack information for the threads listed above:\n"
                            "===================================================\n"));
    do {
        append_name(out, record);
        buffer_append(out, TEXT(":\n"));
        append_stacks(out, record);
        record = record->owner;
    } while (record != first);
}

static bool is_first_of_cycle(const ThreadRecord *first) {
    const ThreadRecord *record = first->owner;
    while (record > first)
        record = record->owner;
    return record == first;
}

static void append_deadlocks(Buffer *out, ThreadSnapshot *snapshot) {
    thread_snapshot_find_deadlocks(snapshot, false);
    uint32_t cycles = 0;
    for (uint32_t i = 0; i < snapshot->count; i++) {
        if (snapshot->items[i].is_deadlocked && is_first_of_cycle(&snapshot->items[i])) {
            append_deadlock(out, &snapshot->items[i]);
            cycles++;
        }
    }
    if (cycles)
        buffer_format(out, "\nFound %u deadlock%s.\n\n", cycles, cycles == 1 ? "" : "s");
}

void thread_dump_append(Thread *t, Buffer *out, bool with_synchronizers) {
    HANDLE_SCOPE(t);
    THREAD_SNAPSHOT(snapshot);
    thread_snapshot_take(t, &snapshot, options_trace_depth(), with_synchronizers);
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    buffer_format(out, "%s\nFull thread dump %s (%s %s):\n\n", date, options_property("java.vm.name"),
                  options_property("java.vm.version"), options_property("java.vm.info"));
    for (uint32_t i = 0; i < snapshot.count; i++)
        append_thread(out, &snapshot.items[i], with_synchronizers);
    append_deadlocks(out, &snapshot);
}
