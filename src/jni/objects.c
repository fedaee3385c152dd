// Objects, their monitors, and exceptions.
#include "runtime/objects.h"
#include "gc/barrier.h"
#include "jni/checks.h"
#include "runtime/call.h"
#include "runtime/java_thread.h"
#include "runtime/monitor.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include <stdio.h>

static jobject JNICALL allocate_object(JNIEnv *env, jclass mirror) {
    ENTER_VM_TO_CALL(env);
    return jni_local(t, object_new_checked(t, jni_class(mirror)));
}

static jclass JNICALL get_class(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return jni_local_class(t, object_class(jni_object(object)));
}

static jboolean JNICALL is_instance(JNIEnv *env, jobject object, jclass mirror) {
    ENTER_VM(env);
    return !jni_object(object) || object_is_instance(jni_object(object), jni_class(mirror));
}

static jboolean JNICALL is_virtual_thread(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return object_is_instance(jni_object(object), library.classes.Thread) && !java_thread_fields(jni_object(object));
}

static jint JNICALL enter_monitor(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    if (!jni_object(object)) {
        throw_null_pointer(t);
        return JNI_ERR;
    }
    monitor_enter_native(t, jni_object(object));
    return JNI_OK;
}

static jint JNICALL exit_monitor(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    if (!jni_object(object))
        throw_null_pointer(t);
    else if (monitor_exit_native(t, jni_object(object)))
        return JNI_OK;
    else
        throw_new(t, ILLEGAL_MONITOR_STATE_EXCEPTION, "current thread is not owner");
    return JNI_ERR;
}

static jint JNICALL throw_existing(JNIEnv *env, jthrowable exception) {
    ENTER_VM(env);
    throw_object(t, jni_object(exception));
    return JNI_OK;
}

static jint JNICALL throw_with_message(JNIEnv *env, jclass mirror, const char *message) {
    ENTER_VM(env);
    throw_class(t, jni_class(mirror), jni_text(message), null_handle);
    return JNI_OK;
}

// A collection may change the reference, but not whether it is null.
static jboolean JNICALL check_exception(JNIEnv *env) { return LOAD_RELAXED(env_thread(env)->exception.bits) != 0; }

static jthrowable JNICALL get_exception(JNIEnv *env) {
    TRY_OR_NULL(check_exception(env));
    ENTER_VM(env);
    return jni_local(t, ref_object(t->exception));
}

static void JNICALL clear_exception(JNIEnv *env) {
    ENTER_VM(env);
    exception_take(t);
}

static void JNICALL describe_exception(JNIEnv *env) {
    ENTER_VM(env);
    HANDLE_SCOPE(t);
    Handle exception = handle_new(t, exception_take(t));
    if (!deref(exception))
        return;
    BUFFER(name);
    if (t->object.bits)
        string_append_utf8(&name, heap_load(ref_object(t->object), offsets.thread_name));
    fprintf(stderr, "Exception in thread \"%s\" ", buffer_string(&name));
    if (!call_virtual(t, exception, "printStackTrace", "()V", NULL)) {
        exception_take(t);
        fprintf(stderr, ". Uncaught exception of type %s.\n", CLASS_NAME(object_class(deref(exception))));
    }
}

static void JNICALL fatal_error(JNIEnv *env, const char *message) {
    ENTER_VM(env);
    jni_fail(t, "%s", message);
}

void jni_install_objects(JniTable *table) {
    table->AllocObject = allocate_object;
    table->GetObjectClass = get_class;
    table->IsInstanceOf = is_instance;
    INSTALL_BY_SLOT(table, SLOT_IS_VIRTUAL_THREAD, is_virtual_thread);
    table->MonitorEnter = enter_monitor;
    table->MonitorExit = exit_monitor;
    table->Throw = throw_existing;
    table->ThrowNew = throw_with_message;
    table->ExceptionCheck = check_exception;
    table->ExceptionOccurred = get_exception;
    table->ExceptionClear = clear_exception;
    table->ExceptionDescribe = describe_exception;
    table->FatalError = fatal_error;
}
