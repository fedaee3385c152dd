// env.h: the way from native code into the VM, for JNI and JVM_* functions.
// A jobject is the tagged address of a handle's slot, or NULL. A jmethodID is a Method, and a jfieldID is a Field.
#pragma once

#include "model/library.h"
#include "threads/handles.h"
#include "threads/safepoint.h"
#include <jni.h>

static inline Thread *env_thread(JNIEnv *env) { return (Thread *)env; }
static inline JNIEnv *thread_env(Thread *t) { return (JNIEnv *)t; }

static inline Thread *vm_entry_begin(Thread *t) {
    thread_leave_safe(t);
    return t;
}
static inline void vm_entry_end(Thread **t) { thread_enter_safe(*t); }
// Declares `t`, which is RUNNING until the scope ends. It opens no handle scope: handles made here are local
// references, and last until the native method returns.
#define ENTER_VM(env) ON_SCOPE_EXIT(vm_entry_end) UNUSED Thread *t = vm_entry_begin(env_thread(env))

// Declares and starts to define a function that the JDK's libraries import.
#define JVM_EXPORT(Result, name, ...)        \
    EXPORT Result JNICALL name(__VA_ARGS__); \
    Result JNICALL name(__VA_ARGS__)

// The low bits of a jobject.
enum { JNI_TAG_LOCAL, JNI_TAG_GLOBAL, JNI_TAG_WEAK, JNI_TAG_MASK };

static inline Handle jni_handle(jobject reference) {
    return reference ? (Handle){(Ref *)((uintptr_t)reference & ~(uintptr_t)JNI_TAG_MASK)} : null_handle;
}
static inline Object *jni_object(jobject reference) { return deref(jni_handle(reference)); }
static inline Class *jni_class(jclass mirror) { return mirror_class(jni_object(mirror)); }
// Never polls. A HANDLE_SCOPE that is open around it may take the reference with it.
jobject jni_local(Thread *t, const Object *object);
// Both take NULL.
static inline jclass jni_local_class(Thread *t, const Class *cls) {
    return jni_local(t, cls ? class_mirror(cls) : NULL);
}
static inline Text jni_text(const char *string) { return string ? text_of(string) : NO_TEXT; }

bool jni_version_is_supported(jint version);

// The process's one VM. Defined by jni/invocation.c, with attaching and detaching.
extern JavaVM java_vm;
// If set, GetEnv asks it for any version that is not JNI's.
extern jint (*jni_other_interface)(void **env, jint version);
// DestroyJavaVM. Defined by boot/.
jint JNICALL vm_destroy(JavaVM *vm);
// Sets java_thread_jni_functions, and opens libjava. On failure, appends one clear message.
bool jni_setup(Buffer *error);
