// The library's hooks for class data sharing. Tamp takes up those for objects. It archives the classes of lambdas
// like any others, so the library is told that nothing else is shared or being dumped.
#include "jdk/archived_objects.h"
#include "jni/env.h"
#include "runtime/throw.h"

JVM_EXPORT(jboolean, JVM_IsSharingEnabled, UNUSED JNIEnv *env) { return false; }
JVM_EXPORT(jboolean, JVM_IsCDSDumpingEnabled, UNUSED JNIEnv *env) { return false; }
JVM_EXPORT(jboolean, JVM_IsDumpingClassList, UNUSED JNIEnv *env) { return false; }
JVM_EXPORT(jint, JVM_GetCDSConfigStatus, void) { return 0; }
JVM_EXPORT(jboolean, JVM_NeedsClassInitBarrierForCDS, void) { return false; }
// Zero makes the library take its seed from the clock.
JVM_EXPORT(jlong, JVM_GetRandomSeedForDumping, void) { return 0; }

JVM_EXPORT(void, JVM_InitializeFromArchive, JNIEnv *env, jclass cls) {
    ENTER_VM(env);
    UNUSED bool ok = archived_objects_provide(t, jni_class(cls));
}

JVM_EXPORT(void, JVM_DefineArchivedModules, JNIEnv *env, UNUSED jobject platform_loader, UNUSED jobject app_loader) {
    ENTER_VM(env);
    UNUSED bool ok = archived_objects_define_modules(t);
}

// The library calls these only with an archive in use, or when a tool asks for one. Further arguments are ignored.
#define NEEDS_ARCHIVE(name) \
    JVM_EXPORT(jobject, name, JNIEnv *env) { return refuse(env); }

static jobject refuse(JNIEnv *env) {
    ENTER_VM(env);
    throw_new(t, UNSUPPORTED_OPERATION_EXCEPTION, "Tamp does not support class data sharing archives");
    return NULL;
}

NEEDS_ARCHIVE(JVM_DumpClassListToFile)
NEEDS_ARCHIVE(JVM_DumpDynamicArchive)
NEEDS_ARCHIVE(JVM_LogLambdaFormInvoker)
NEEDS_ARCHIVE(JVM_LookupLambdaProxyClassFromArchive)
NEEDS_ARCHIVE(JVM_RegisterLambdaProxyClassForArchiving)
