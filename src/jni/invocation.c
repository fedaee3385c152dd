// The JavaVM, attaching threads to it, and putting the function table together.
#include "base/options.h"
#include "jni/binding.h"
#include "jni/checks.h"
#include "runtime/java_thread.h"
#include "runtime/lifecycle.h"
#include "runtime/throw.h"

jint (*jni_other_interface)(void **env, jint version);
static JniFunctions functions;

static jint JNICALL get_version(UNUSED JNIEnv *env) {
    return (options.jdk_version >= 25 ? 24 : options.jdk_version >= 21 ? 21 : 10) << 16;
}

bool jni_version_is_supported(jint version) {
    static const jint versions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                    JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  19 << 16,
                                    20 << 16,        21 << 16,        24 << 16};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (version == versions[i])
            return !options.jdk_version || version <= get_version(NULL);
    return false;
}

// No thread can enter a VM that has ended, so libraries' destructors are told that theirs is not attached.
static Thread *attached_thread(void) { return vm_phase == VM_EXITING ? NULL : current_thread; }

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool is_daemon) {
    Thread *t = attached_thread();
    if (t) {
        *env = thread_env(t);
        return JNI_OK;
    }
    if (vm_phase == VM_EXITING)
        return JNI_ERR;
    t = thread_attach(0);
    if (!t)
        return JNI_ENOMEM;
    bool has_details =
        arguments && arguments->version != JNI_VERSION_1_1 && jni_version_is_supported(arguments->version);
    if (!java_thread_create_attached(t, has_details ? arguments->name : NULL,
                                     jni_handle(has_details ? arguments->group : NULL), is_daemon)) {
        exception_take(t);
        java_thread_exit(t);
        return JNI_ERR;
    }
    thread_enter_safe(t);
    *env = thread_env(t);
    return JNI_OK;
}

static jint JNICALL attach_user(UNUSED JavaVM *vm, void **env, void *arguments) {
    return attach(env, arguments, false);
}
static jint JNICALL attach_daemon(UNUSED JavaVM *vm, void **env, void *arguments) {
    return attach(env, arguments, true);
}

static jint JNICALL detach(UNUSED JavaVM *vm) {
    Thread *t = attached_thread();
    if (!t)
        return JNI_OK;
    if (t->top)
        return JNI_ERR;
    thread_leave_safe(t);
    jni_drop_pushed_frames(t);
    java_thread_exit(t);
    return JNI_OK;
}

static jint JNICALL get_env(UNUSED JavaVM *vm, void **env, jint version) {
    if (jni_other_interface && !jni_version_is_supported(version))
        return jni_other_interface(env, version);
    jint status = !attached_thread() ? JNI_EDETACHED : jni_version_is_supported(version) ? JNI_OK : JNI_EVERSION;
    *env = status == JNI_OK ? thread_env(current_thread) : NULL;
    return status;
}

static const struct JNIInvokeInterface_ invocation_functions = {
    .DestroyJavaVM = vm_destroy,
    .AttachCurrentThread = attach_user,
    .AttachCurrentThreadAsDaemon = attach_daemon,
    .DetachCurrentThread = detach,
    .GetEnv = get_env,
};
JavaVM java_vm = &invocation_functions;

static jint JNICALL get_vm(UNUSED JNIEnv *env, JavaVM **vm) {
    *vm = &java_vm;
    return JNI_OK;
}

bool jni_setup(Buffer *error) {
    functions.named.GetVersion = get_version;
    functions.named.GetJavaVM = get_vm;
    jni_install_arrays(&functions.named);
    jni_install_calls(&functions.named);
    jni_install_classes(&functions.named);
    jni_install_fields(&functions.named);
    jni_install_objects(&functions.named);
    jni_install_references(&functions.named);
    jni_install_strings(&functions.named);
    if (options.check_jni)
        jni_install_checks(&functions);
    java_thread_jni_functions = &functions.named;
    return binding_open_java_library(error);
}
