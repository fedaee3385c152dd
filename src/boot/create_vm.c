// create_vm.c: the invocation interface's entry points, and the order of start-up and shut-down.
#include "archive/archive.h"
#include "base/options.h"
#include "boot/arguments.h"
#include "boot/compile_all.h"
#include "boot/flags.h"
#include "boot/training.h"
#include "dump/dump.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "jdk/library_boot.h"
#include "jdk/signals.h"
#include "jit/archived_code.h"
#include "jni/env.h"
#include "model/layout.h"
#include "os/machine.h"
#include "runtime/boot_path.h"
#include "runtime/call.h"
#include "runtime/compiled.h"
#include "runtime/java_thread.h"
#include "runtime/lifecycle.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "runtime/unloading.h"
#include "tools/agents.h"
#include "tools/heap_dump.h"
#include "tools/monitoring.h"
#include "tools/profiler.h"
#include <stdio.h>

static atomic_bool was_attempted, is_created;

// Before the library has its streams, it can't print an exception itself.
static void describe_exception(Thread *t, Buffer *error) {
    Handle exception = handle_new(t, exception_take(t));
    if (vm_phase >= VM_LIBRARY_READY && call_virtual(t, exception, "printStackTrace", "()V", NULL))
        return;
    for (Object *link = deref(exception), *previous = NULL; link && link != previous;
         link = heap_load(link, offsets.throwable_cause)) {
        Object *message = heap_load(link, offsets.throwable_message);
        buffer_format(error, "%s%s%s", previous ? "\nCaused by: " : "", CLASS_NAME(object_class(link)),
                      message ? ": " : "");
        if (message)
            string_append_utf8(error, message);
        previous = link;
    }
}

static Thread *start(Buffer *error) {
    if (options.dump_base)
        training_set_options();
    if (options.raise_file_limit)
        os_raise_file_limit();
    signals_setup();
    metaspace_setup();
    class_tables_setup();
    layout_setup();
    gc_host = &runtime_gc_host;
    barriers_setup();
    compiled_setup();
    TRY_OR_NULL(profiler_start(error) && archives_setup(error) && heap_setup(error) && boot_path_setup(error) &&
                jni_setup(error));
    flags_print_requested();
    if (options.top_archive_copy)
        exit(dump_copy_of_top(options.top_archive_copy) ? EXIT_SUCCESS : EXIT_FAILURE);
    archived_code_setup();
    Thread *t = thread_attach(0);
    if (!t) {
        buffer_format(error, "There is no memory for the main thread's stack");
        return NULL;
    }
    t->jni_functions = java_thread_jni_functions;
    TRY_OR_NULL(agents_load(t, error));
    if (library_boot(t) && (!archives_are_writing_base() || training_run(t)))
        return t;
    if (!exception_is_pending(t))
        vm_halt(t, EXIT_FAILURE);
    describe_exception(t, error);
    return NULL;
}

static void write_files(void) {
    profiler_finish();
    (void)dump_layer();
}

EXPORT jint JNICALL JNI_CreateJavaVM(JavaVM **vm, void **env, void *arguments) {
    jint version = ((const JavaVMInitArgs *)arguments)->version;
    if (!was_attempted && (version == JNI_VERSION_1_1 || !jni_version_is_supported(version)))
        return JNI_EVERSION;
    if (atomic_exchange(&was_attempted, true))
        return is_created ? JNI_EEXIST : JNI_ERR;
    if (!arguments_parse(arguments))
        return JNI_EINVAL;
    BUFFER(error);
    Thread *t = start(&error);
    if (!t) {
        (void)fprintf(stderr, "Error occurred during initialization of VM\n%s\n", buffer_string(&error));
        return JNI_ERR;
    }
    attach_setup();
    heap_dump_setup();
    shared_counters_start();
    if (archives_are_writing_base()) {
        vm_end(t);
        exit(dump_layer() ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    vm_exit_action = write_files;
    is_created = true;
    *vm = &java_vm;
    *env = thread_env(t);
    if (!agents_start(t)) {
        describe_exception(t, &error);
        (void)fprintf(stderr, "Cannot start the JMX agent: %s\n", buffer_string(&error));
        vm_halt(t, EXIT_FAILURE);
    }
    thread_enter_safe(t);
    return JNI_OK;
}

EXPORT jint JNICALL JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    bool exists = is_created || (current_thread && vm_phase != VM_EXITING);
    if (count)
        *count = exists;
    if (exists && capacity > 0)
        *vms = &java_vm;
    return JNI_OK;
}

// The launcher asks in the form of JNI 1.1, for the size of the main thread's stack.
EXPORT jint JNICALL JNI_GetDefaultJavaVMInitArgs(void *arguments) {
    struct {
        jint version;
        char **properties;
        jint check_source, native_stack_size, java_stack_size;
    } *old_form = arguments;
    if (old_form->version != JNI_VERSION_1_1)
        return jni_version_is_supported(old_form->version) ? JNI_OK : JNI_ERR;
    old_form->version = JNI_VERSION_1_2;
    old_form->java_stack_size = (jint)(options.thread_stack_kb * (int64_t)KB);
    return JNI_ERR;
}

jint JNICALL vm_destroy(JavaVM *vm) {
    JNIEnv *env;
    JavaVMAttachArgs attach = {JNI_VERSION_1_2, (char[]){"DestroyJavaVM"}, NULL};
    if (!is_created || (*vm)->AttachCurrentThread(vm, (void **)&env, &attach) != JNI_OK)
        return JNI_ERR;
    Thread *t = env_thread(env);
    thread_leave_safe(t);
    java_threads_wait_for_others(t);
    if (options.compile_all_at_exit)
        compile_all_boot_methods(t);
    library_shut_down(t);
    vm_end(t);
    is_created = false;
    return JNI_OK;
}
