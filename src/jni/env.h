// env.h: the way from native code into the VM, for JNI and JVM_* functions.
// A jobject is the address of a handle's slot, or NULL for null. A jmethodID is a Method, and a jfieldID is a Field.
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

static inline Handle jni_handle(jobject reference) { return reference ? (Handle){(Ref *)reference} : null_handle; }
static inline Object *jni_object(jobject reference) { return deref(jni_handle(reference)); }
static inline Class *jni_class(jclass mirror) { return mirror_class(jni_object(mirror)); }
// Never polls.
static inline jobject jni_local(Thread *t, const Object *object) {
    return object ? (jobject)handle_new(t, object).slot : NULL;
}

extern const struct JNINativeInterface_ jni_functions;
// The process's one VM. Defined by jni/invocation.c, with attaching and detaching.
extern JavaVM java_vm;
// DestroyJavaVM. Defined by boot/.
jint JNICALL vm_destroy(JavaVM *vm);
// Opens libjava, so that natives can be bound. On failure, appends one clear message.
bool jni_setup(Buffer *error);
