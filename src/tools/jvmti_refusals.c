// jvmti_refusals.c: names what an agent has asked for in vain, and JVMTI's errors.
#include "base/log.h"
#include "tools/jvmti.h"

// clang-format off
#define MISSING_FUNCTIONS(X) \
    X(GetAllModules) X(GetAllThreads) X(SuspendThread) X(ResumeThread) X(StopThread) X(InterruptThread) \
    X(GetThreadInfo) X(GetOwnedMonitorInfo) X(GetCurrentContendedMonitor) X(RunAgentThread) X(GetTopThreadGroups) \
    X(GetThreadGroupInfo) X(GetThreadGroupChildren) X(GetFrameCount) X(GetThreadState) X(GetFrameLocation) \
    X(NotifyFramePop) X(GetLocalObject) X(GetLocalInt) X(GetLocalLong) X(GetLocalFloat) X(GetLocalDouble) \
    X(SetLocalObject) X(SetLocalInt) X(SetLocalLong) X(SetLocalFloat) X(SetLocalDouble) X(SetBreakpoint) \
    X(ClearBreakpoint) X(SetFieldAccessWatch) X(ClearFieldAccessWatch) X(SetFieldModificationWatch) \
    X(ClearFieldModificationWatch) X(GetClassStatus) X(GetSourceFileName) X(GetClassModifiers) X(GetClassMethods) \
    X(GetClassFields) X(GetImplementedInterfaces) X(IsInterface) X(IsArrayClass) X(GetClassLoader) \
    X(GetObjectHashCode) X(GetObjectMonitorUsage) X(GetFieldName) X(GetFieldDeclaringClass) X(GetFieldModifiers) \
    X(IsFieldSynthetic) X(GetMethodName) X(GetMethodDeclaringClass) X(GetMethodModifiers) X(GetMaxLocals) \
    X(GetArgumentsSize) X(GetLineNumberTable) X(GetMethodLocation) X(GetLocalVariableTable) X(GetBytecodes) \
    X(IsMethodNative) X(IsMethodSynthetic) X(PopFrame) X(ForceEarlyReturnObject) X(ForceEarlyReturnInt) \
    X(ForceEarlyReturnLong) X(ForceEarlyReturnFloat) X(ForceEarlyReturnDouble) X(ForceEarlyReturnVoid) \
    X(GetSourceDebugExtension) X(IsMethodObsolete) X(SuspendThreadList) X(ResumeThreadList) X(AddModuleReads) \
    X(AddModuleExports) X(AddModuleOpens) X(AddModuleUses) X(AddModuleProvides) X(IsModifiableModule) \
    X(GetAllStackTraces) X(GetThreadListStackTraces) X(GetStackTrace) X(GetTag) X(SetTag) \
    X(IterateOverObjectsReachableFromObject) X(IterateOverReachableObjects) X(IterateOverHeap) \
    X(IterateOverInstancesOfClass) X(GetObjectsWithTags) X(FollowReferences) X(IterateThroughHeap) \
    X(SetJNIFunctionTable) X(GetJNIFunctionTable) X(GenerateEvents) X(GetExtensionFunctions) X(GetExtensionEvents) \
    X(SetExtensionEventCallback) X(GetJLocationFormat) X(GetSystemProperties) X(GetCurrentThreadCpuTimerInfo) \
    X(GetCurrentThreadCpuTime) X(GetThreadCpuTimerInfo) X(GetThreadCpuTime) X(GetTimerInfo) \
    X(GetClassVersionNumbers) X(GetConstantPool) X(SetVerboseFlag) X(GetOwnedMonitorStackDepthInfo) \
    X(GetLocalInstance) X(SetHeapSamplingInterval)

#define MISSING_CAPABILITIES(X) \
    X(can_tag_objects) X(can_generate_field_modification_events) X(can_generate_field_access_events) \
    X(can_get_bytecodes) X(can_get_synthetic_attribute) X(can_get_owned_monitor_info) \
    X(can_get_current_contended_monitor) X(can_get_monitor_info) X(can_pop_frame) X(can_signal_thread) \
    X(can_get_source_file_name) X(can_get_line_numbers) X(can_get_source_debug_extension) \
    X(can_access_local_variables) X(can_generate_single_step_events) X(can_generate_exception_events) \
    X(can_generate_frame_pop_events) X(can_generate_breakpoint_events) X(can_suspend) \
    X(can_get_current_thread_cpu_time) X(can_get_thread_cpu_time) X(can_generate_method_entry_events) \
    X(can_generate_method_exit_events) X(can_generate_compiled_method_load_events) X(can_generate_monitor_events) \
    X(can_generate_vm_object_alloc_events) X(can_generate_native_method_bind_events) \
    X(can_generate_garbage_collection_events) X(can_generate_object_free_events) X(can_force_early_return) \
    X(can_get_owned_monitor_stack_depth_info) X(can_get_constant_pool) \
    X(can_generate_resource_exhaustion_heap_events) X(can_generate_resource_exhaustion_threads_events) \
    X(can_generate_early_vmstart) X(can_generate_early_class_hook_events) \
    X(can_generate_sampled_object_alloc_events)

#define ERRORS(X) \
    X(NONE) X(INVALID_THREAD) X(INVALID_THREAD_GROUP) X(INVALID_PRIORITY) X(THREAD_NOT_SUSPENDED) \
    X(THREAD_SUSPENDED) X(THREAD_NOT_ALIVE) X(INVALID_OBJECT) X(INVALID_CLASS) X(CLASS_NOT_PREPARED) \
    X(INVALID_METHODID) X(INVALID_LOCATION) X(INVALID_FIELDID) X(INVALID_MODULE) X(NO_MORE_FRAMES) X(OPAQUE_FRAME) \
    X(TYPE_MISMATCH) X(INVALID_SLOT) X(DUPLICATE) X(NOT_FOUND) X(INVALID_MONITOR) X(NOT_MONITOR_OWNER) X(INTERRUPT) \
    X(INVALID_CLASS_FORMAT) X(CIRCULAR_CLASS_DEFINITION) X(FAILS_VERIFICATION) \
    X(UNSUPPORTED_REDEFINITION_METHOD_ADDED) X(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED) X(INVALID_TYPESTATE) \
    X(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED) X(UNSUPPORTED_REDEFINITION_METHOD_DELETED) X(UNSUPPORTED_VERSION) \
    X(NAMES_DONT_MATCH) X(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED) \
    X(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED) X(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) \
    X(UNMODIFIABLE_CLASS) X(UNMODIFIABLE_MODULE) X(NOT_AVAILABLE) X(MUST_POSSESS_CAPABILITY) X(NULL_POINTER) \
    X(ABSENT_INFORMATION) X(INVALID_EVENT_TYPE) X(ILLEGAL_ARGUMENT) X(NATIVE_METHOD) X(CLASS_LOADER_UNSUPPORTED) \
    X(OUT_OF_MEMORY) X(ACCESS_DENIED) X(WRONG_PHASE) X(INTERNAL) X(UNATTACHED_THREAD) X(INVALID_ENVIRONMENT)
// clang-format on

jvmtiError jvmti_refuse(const char *what) {
    log_error("Tamp warning: an agent needs %s, which Tamp's JVMTI does not support.", what);
    return JVMTI_ERROR_NOT_AVAILABLE;
}

void jvmti_refuse_capabilities(const jvmtiCapabilities *missing) {
#define AS_REFUSAL(name) {missing->name, "the capability " #name},
    const struct {
        bool is_missing;
        const char *what;
    } rows[] = {MISSING_CAPABILITIES(AS_REFUSAL)};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].is_missing)
            jvmti_refuse(rows[i].what);
}

static jvmtiError JNICALL get_error_name(UNUSED jvmtiEnv *env, jvmtiError error, char **name) {
#define AS_ROW(suffix) {JVMTI_ERROR_##suffix, "JVMTI_ERROR_" #suffix},
    static const struct {
        jvmtiError error;
        const char *name;
    } rows[] = {ERRORS(AS_ROW)};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].error == error)
            return GIVE(name, strdup(rows[i].name));
    return JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

// A C caller removes its own arguments, so one function that takes none can stand in for any.
#define AS_STAND_IN(name) \
    static jvmtiError JNICALL refuse_##name(void) { return jvmti_refuse("the function " #name); }
MISSING_FUNCTIONS(AS_STAND_IN)

void jvmti_install_refusals(struct jvmtiInterface_1_ *table) {
#define AS_ASSIGNMENT(name) table->name = (void *)refuse_##name;
    MISSING_FUNCTIONS(AS_ASSIGNMENT)
    table->GetErrorName = get_error_name;
}
