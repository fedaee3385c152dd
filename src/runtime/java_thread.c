#include "runtime/java_thread.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "runtime/call.h"
#include "runtime/linking.h"
#include "runtime/monitor.h"
#include "runtime/objects.h"
#include "runtime/park.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "threads/safepoint.h"
#include <stdio.h>

enum { NORMAL_PRIORITY = 5 };

const struct JNINativeInterface_ *java_thread_jni_functions;

static Handle system_group, main_group;

static JavaThreadCounts counts;
static Mutex counts_lock;
static Condition user_thread_ended;

JavaThreadCounts java_thread_counts(void) {
    LOCKED(&counts_lock);
    return counts;
}

void java_thread_reset_peak(void) {
    LOCKED(&counts_lock);
    counts.peak = counts.live;
}

void java_thread_append_name(Buffer *buffer, const Object *object) {
    const Object *name = heap_load(object, offsets.thread_name);
    if (name)
        string_append_utf8(buffer, name);
}

static void set_alive(Object *object, Thread *thread) {
    STORE_RELEASE(OBJECT_FIELD(Thread *, object, offsets.thread_data), thread);
}

static void count_in(Thread *thread) {
    park_set_status(thread, STATUS_RUNNABLE);
    LOCKED(&counts_lock);
    thread->is_daemon = JAVA_THREAD_FIELD(uint8_t, ref_object(thread->object), daemon);
    thread->is_counted = true;
    counts.started++;
    counts.live++;
    counts.daemons += thread->is_daemon;
    counts.peak = MAX(counts.peak, counts.live);
}

static void count_out(Thread *thread) {
    if (!thread->is_counted)
        return;
    LOCKED(&counts_lock);
    thread->is_counted = false;
    counts.live--;
    counts.daemons -= thread->is_daemon;
    counts.ended_threads_bytes += thread->allocated_bytes;
    if (!thread->is_daemon)
        condition_broadcast(&user_thread_ended);
}

void java_threads_wait_for_others(Thread *t) {
    LOCKED(&counts_lock);
    while (counts.live - counts.daemons > (t->is_counted && !t->is_daemon))
        thread_wait(t, &user_thread_ended, &counts_lock, WAIT_FOREVER);
}

// The constructor asks for the current thread and copies its priority, so the object is made current first.
static bool construct_current(Thread *t, const char *name, Handle group, bool is_daemon) {
    HANDLE_SCOPE(t);
    t->jni_functions = java_thread_jni_functions;
    Handle object = handle_new(t, object_new_checked(t, library.classes.Thread));
    TRY(deref(object));
    if (java_thread_fields(deref(object)))
        JAVA_THREAD_FIELD(int32_t, deref(object), priority) = NORMAL_PRIORITY;
    t->current_object = t->object = *object.slot;
    set_alive(deref(object), t);
    if (name) {
        Handle text = handle_new(t, string_new(t, text_of(name)));
        TRY(deref(text));
        TRY(call_constructor(t, object, "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", group, text));
    } else {
        TRY(call_constructor(t, object, "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V", group, null_handle));
    }
    JAVA_THREAD_FIELD(uint8_t, deref(object), daemon) = is_daemon;
    count_in(t);
    return true;
}

// While there are security managers, the public constructor checks access, which it is too early for.
static Object *new_main_group(Thread *t, Handle name) {
    static const char unchecked[] = "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V";
    Class *cls = library.classes.ThreadGroup;
    if (class_declared_method(cls, TEXT("<init>"), text_of(unchecked)))
        return call_new(t, cls, unchecked, null_handle, system_group, name);
    return call_new(t, cls, "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", system_group, name);
}

// System.initPhase1 adds the main thread to its group.
bool java_thread_create_main(Thread *t) {
    HANDLE_SCOPE(t);
    t->jni_functions = java_thread_jni_functions;
    system_group = global_handle_new(GLOBAL_STRONG, call_new(t, library.classes.ThreadGroup, "()V"));
    TRY(deref(system_group));
    Handle name = handle_new(t, string_new(t, TEXT("main")));
    TRY(deref(name));
    main_group = global_handle_new(GLOBAL_STRONG, new_main_group(t, name));
    TRY(deref(main_group));
    return construct_current(t, "main", main_group, false);
}

bool java_thread_create_attached(Thread *t, const char *name, Handle group, bool is_daemon) {
    if (!deref(group))
        group = main_group;
    TRY(construct_current(t, name, group, is_daemon));
    // From JDK 21 a group has no list of its threads.
    return offsets.thread_fields || call_virtual(t, group, "add", "(Ljava/lang/Thread;)V", NULL, (Handle){&t->object});
}

bool java_thread_become_service(Thread *t, const char *name) {
    return t->is_counted || java_thread_create_attached(t, name, system_group, true);
}

static void report_uncaught(Thread *t) {
    HANDLE_SCOPE(t);
    Handle exception = handle_new(t, exception_take(t));
    if (call_virtual(t, (Handle){&t->object}, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V", NULL, exception))
        return;
    BUFFER(name);
    java_thread_append_name(&name, ref_object(t->object));
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            CLASS_NAME(object_class(exception_take(t))), buffer_string(&name));
}

// Not call_virtual, which would find a subclass's own method of that name.
static void call_exit(Thread *t) {
    Method *exit = class_declared_method(library.classes.Thread, TEXT("exit"), TEXT("()V"));
    if (exit && !call_method(t, exit, &(Value){.bits = t->object.bits}, NULL))
        exception_take(t);
}

static void wake_joiners(Thread *t) {
    monitor_enter(t, ref_object(t->object));
    heap_retire_thread(t);
    count_out(t);
    park_set_status(t, STATUS_TERMINATED);
    set_alive(ref_object(t->object), NULL);
    REQUIRE(monitor_notify(t, ref_object(t->object), true));
    monitor_exit_top(t);
}

void java_thread_exit(Thread *t) {
    if (t->is_counted) {
        if (exception_is_pending(t))
            report_uncaught(t);
        call_exit(t);
    }
    monitor_exit_all(t);
    if (t->object.bits)
        wake_joiners(t);
    else
        heap_retire_thread(t);
    thread_detach(t);
}

static void run_thread(void *argument) {
    Thread *t = argument;
    thread_adopt(t);
    if (!park_check_stop(t) || !call_virtual(t, (Handle){&t->object}, "run", "()V", NULL))
        ASSERT(exception_is_pending(t));
    java_thread_exit(t);
}

static void end_thread(void *t) {
    thread_adopt(t);
    java_thread_exit(t);
}

static bool throw_no_thread(Thread *t) {
    return throw_new(t, OUT_OF_MEMORY_ERROR,
                     "unable to create native thread: possibly out of memory or process/resource limits reached");
}

bool java_thread_start(Thread *t, Handle object, bool is_stopped) {
    if (java_thread_of(deref(object)))
        return throw_plain(t, ILLEGAL_THREAD_STATE_EXCEPTION);
    int64_t requested = JAVA_THREAD_FIELD(int64_t, deref(object), stack_size);
    size_t stack_bytes = (size_t)MAX(requested, 0);
    Thread *thread = thread_create(t, stack_bytes, object.slot);
    if (!thread)
        return throw_no_thread(t);
    thread->jni_functions = java_thread_jni_functions;
    set_alive(deref(object), thread);
    count_in(thread);
    BUFFER(name);
    java_thread_append_name(&name, deref(object));

    thread_enter_safe(t);
    bool started = os_thread_start(buffer_string(&name), thread_os_stack_bytes(stack_bytes),
                                   is_stopped ? end_thread : run_thread, thread);
    thread_leave_safe(t);
    if (started)
        return true;
    count_out(thread);
    JAVA_THREAD_FIELD(int32_t, deref(object), status) = STATUS_NEW;
    set_alive(deref(object), NULL);
    thread_abandon(t, thread);
    return throw_no_thread(t);
}
