// The library's hooks for class data sharing. No archive is read or written, so the library computes everything.
#include "jni/env.h"
#include "runtime/throw.h"

JVM_EXPORT(jboolean, JVM_IsSharingEnabled, UNUSED JNIEnv *env) { return false; }
JVM_EXPORT(jboolean, JVM_IsCDSDumpingEnabled, UNUSED JNIEnv *env) { return false; }
JVM_EXPORT(jboolean, JVM_IsDumpingClassList, UNUSED JNIEnv *env) { return false; }
// Zero makes the library take its seed from the clock.
JVM_EXPORT(jlong, JVM_GetRandomSeedForDumping, void) { return 0; }
// The class's archive fields stay null.
JVM_EXPORT(void, JVM_InitializeFromArchive, UNUSED JNIEnv *env, UNUSED jclass cls) {}

// The library calls these only with an archive in use, or when a tool asks for one. Further arguments are ignored.
#define NEEDS_ARCHIVE(name) \
    JVM_EXPORT(jobject, name, JNIEnv *env) { return refuse(env); }

static jobject refuse(JNIEnv *env) {
    ENTER_VM(env);
    throw_new(t, UNSUPPORTED_OPERATION_EXCEPTION, "Tamp does not support class data sharing archives");
    return NULL;
}

NEEDS_ARCHIVE(JVM_DefineArchivedModules)
NEEDS_ARCHIVE(JVM_DumpClassListToFile)
NEEDS_ARCHIVE(JVM_DumpDynamicArchive)
NEEDS_ARCHIVE(JVM_LogLambdaFormInvoker)
NEEDS_ARCHIVE(JVM_LookupLambdaProxyClassFromArchive)
NEEDS_ARCHIVE(JVM_RegisterLambdaProxyClassForArchiving)
