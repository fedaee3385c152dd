// The exported functions for properties, the machine, shared libraries, halting and formatted output.
#include "base/options.h"
#include "gc/barrier.h"
#include "jni/env.h"
#include "os/file.h"
#include "os/machine.h"
#include "runtime/call.h"
#include "runtime/jdk_library.h"
#include "runtime/lifecycle.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include <stdio.h>

// Text from the command line or the environment is in the locale's encoding, which the library has found by now.
// It ends in a NUL.
static Object *platform_string_new(Thread *t, Text text) {
    bool is_ascii = true;
    for (const char *at = text.chars; *at; at++)
        is_ascii &= (uint8_t)*at < 0x80;
    if (is_ascii)
        return string_new(t, text);
    JNIEnv *env = thread_env(t);
    thread_enter_safe(t);
    jstring (*decode)(JNIEnv *, const char *) = jdk_library_function("java", "JNU_NewStringPlatform");
    REQUIRE((*env)->PushLocalFrame(env, 0) == JNI_OK);
    jstring string = (*env)->PopLocalFrame(env, decode(env, text.chars));
    thread_leave_safe(t);
    return jni_object(string);
}

// Keys and values in turn.
JVM_EXPORT(jobjectArray, JVM_GetProperties, JNIEnv *env) {
    ENTER_VM(env);
    SCRATCH_ARENA(scratch);
    LIST_OF(Text) texts = {0};
    for (uint32_t i = 0; i < options.properties.count; i++) {
        LIST_PUSH_IN(&scratch, texts, text_of(options.properties.items[i].key));
        LIST_PUSH_IN(&scratch, texts, text_of(options.properties.items[i].value));
    }
    return jni_local(t, string_array_made_by(t, platform_string_new, texts.items, texts.count));
}

JVM_EXPORT(jobjectArray, JVM_GetVmArguments, JNIEnv *env) {
    ENTER_VM(env);
    SCRATCH_ARENA(scratch);
    LIST_OF(Text) texts = {0};
    for (uint32_t i = 0; i < options.arguments.count; i++)
        LIST_PUSH_IN(&scratch, texts, text_of(options.arguments.items[i]));
    return jni_local(t, string_array_made_by(t, platform_string_new, texts.items, texts.count));
}

static bool put_property(Thread *t, Handle properties, const char *key, const char *value) {
    HANDLE_SCOPE(t);
    Handle key_string = handle_new(t, string_new(t, text_of(key)));
    TRY(deref(key_string));
    Handle value_string = handle_new(t, platform_string_new(t, text_of(value ? value : "")));
    return deref(value_string) &&
           call_virtual(t, properties, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", NULL,
                        key_string, value_string);
}

JVM_EXPORT(jobject, JVM_InitAgentProperties, JNIEnv *env, jobject properties) {
    ENTER_VM(env);
    BUFFER(arguments);
    options_append_arguments(&arguments);
    TRY_OR_NULL(put_property(t, jni_handle(properties), "sun.java.command", options_property("sun.java.command")) &&
                put_property(t, jni_handle(properties), "sun.jvm.flags", NULL) &&
                put_property(t, jni_handle(properties), "sun.jvm.args", buffer_string(&arguments)));
    return properties;
}

JVM_EXPORT(jstring, JVM_GetTemporaryDirectory, JNIEnv *env) {
    ENTER_VM(env);
    return jni_local(t, string_new(t, TEXT("/tmp")));
}

JVM_EXPORT(jint, JVM_ActiveProcessorCount, void) { return (jint)os_processor_count(); }
JVM_EXPORT(jboolean, JVM_IsUseContainerSupport, void) { return options.use_container_support; }
JVM_EXPORT(jboolean, JVM_SupportsCX8, void) { return __atomic_always_lock_free(sizeof(jlong), NULL); }
JVM_EXPORT(jboolean, JVM_IsSupportedJNIVersion, jint version) { return jni_version_is_supported(version); }
JVM_EXPORT(jboolean, JVM_IsPreviewEnabled, void) { return options.enable_preview; }
JVM_EXPORT(jboolean, JVM_IsStaticallyLinked, void) { return false; }

// The flag is on by default, so only its presence shows that the user expects agents.
JVM_EXPORT(jboolean, JVM_PrintWarningAtDynamicAgentLoad, void) {
    for (uint32_t i = 0; i < options.arguments.count; i++)
        if (strcmp(options.arguments.items[i], "-XX:+EnableDynamicAgentLoading") == 0)
            return false;
    return true;
}

JVM_EXPORT(jboolean, JVM_IsContainerized, void) { return os_is_contained(); }

// Paths on Linux need no tidying.
JVM_EXPORT(char *, JVM_NativePath, char *path) { return path; }

JVM_EXPORT(void *, JVM_LoadLibrary, const char *path, jboolean throws) {
    const char *reason = NULL;
    void *handle = os_library_open(path, &reason);
    if (!handle && throws) {
        ENTER_VM(thread_env(current_thread));
        throw_new(t, UNSATISFIED_LINK_ERROR, "%s: %s", path, reason);
    }
    return handle;
}

JVM_EXPORT(void *, JVM_LoadZipLibrary, void) {
    BUFFER(path);
    buffer_format(&path, "%s/lib/libzip.so", options.java_home);
    return JVM_LoadLibrary(buffer_string(&path), false);
}

JVM_EXPORT(void, JVM_UnloadLibrary, void *handle) { os_library_close(handle); }
JVM_EXPORT(void *, JVM_FindLibraryEntry, void *handle, const char *symbol) { return os_library_find(handle, symbol); }

// Nothing is written at exit, so there is nothing to prepare.
JVM_EXPORT(void, JVM_BeforeHalt, void) {}

JVM_EXPORT(void, JVM_Halt, jint status) {
    ENTER_VM(thread_env(current_thread));
    vm_halt(t, status);
}

// Unlike vsnprintf, it gives -1 if the text was cut short.
JVM_EXPORT(int, jio_vsnprintf, char *text, size_t size, const char *format, va_list arguments) {
    int length = (intptr_t)size > 0 ? vsnprintf(text, size, format, arguments) : -1;
    return length >= 0 && (size_t)length < size ? length : -1;
}

JVM_EXPORT(int, jio_snprintf, char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

JVM_EXPORT(int, jio_vfprintf, FILE *file, const char *format, va_list arguments) {
    return vfprintf(file, format, arguments);
}

JVM_EXPORT(int, jio_fprintf, FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}
