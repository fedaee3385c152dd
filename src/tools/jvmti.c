// jvmti.c: environments, capabilities, events, and the functions that need no heap.
#include "tools/jvmti.h"
#include "base/options.h"
#include "gc/heap.h"
#include "jni/functions.h"
#include "os/machine.h"
#include "runtime/throw.h"

Environment *_Atomic jvmti_environments;
_Atomic jvmtiPhase jvmti_phase = JVMTI_PHASE_ONLOAD;

static const jvmtiCapabilities potential_capabilities = {
    .can_redefine_classes = 1,
    .can_redefine_any_class = 1,
    .can_retransform_classes = 1,
    .can_retransform_any_class = 1,
    .can_generate_all_class_hook_events = 1,
    .can_set_native_method_prefix = 1,
    .can_maintain_original_method_order = 1,
};

LocalFrame jvmti_begin_native(Thread *t) {
    LocalFrame outer = jni_open_frame(t);
    thread_enter_safe(t);
    return outer;
}

void jvmti_end_native(Thread *t, LocalFrame outer) {
    thread_leave_safe(t);
    jni_close_frame(t, outer);
    exception_take(t);
}

static void send_life_cycle_event(Thread *t, Environment *environment, jvmtiPhase phase) {
    HANDLE_SCOPE(t);
    jvmtiEnv *env = (jvmtiEnv *)environment;
    const jvmtiEventCallbacks *callbacks = &environment->callbacks;
    uint64_t enabled = environment->enabled_events;
    jthread thread = (jthread)handle_new(t, ref_object(t->object)).slot;
    LocalFrame outer = jvmti_begin_native(t);
    if (phase == JVMTI_PHASE_START && enabled & jvmti_event_bit(JVMTI_EVENT_VM_START) && callbacks->VMStart)
        callbacks->VMStart(env, thread_env(t));
    if (phase == JVMTI_PHASE_LIVE && enabled & jvmti_event_bit(JVMTI_EVENT_VM_INIT) && callbacks->VMInit)
        callbacks->VMInit(env, thread_env(t), thread);
    if (phase == JVMTI_PHASE_DEAD && enabled & jvmti_event_bit(JVMTI_EVENT_VM_DEATH) && callbacks->VMDeath)
        callbacks->VMDeath(env, thread_env(t));
    jvmti_end_native(t, outer);
}

void jvmti_enter_phase(Thread *t, jvmtiPhase phase) {
    if (phase != JVMTI_PHASE_DEAD) // the last event is still part of the live phase
        jvmti_phase = phase;
    for (Environment *environment = jvmti_environments; environment; environment = environment->next)
        send_life_cycle_event(t, environment, phase);
    jvmti_phase = phase;
}

static jvmtiError JNICALL allocate(UNUSED jvmtiEnv *env, jlong size, unsigned char **memory) {
    TRY_OR(memory, JVMTI_ERROR_NULL_POINTER);
    TRY_OR(size >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
    *memory = size ? malloc((size_t)size) : NULL;
    return *memory || !size ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

static jvmtiError JNICALL deallocate(UNUSED jvmtiEnv *env, unsigned char *memory) {
    free(memory);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL get_phase(UNUSED jvmtiEnv *env, jvmtiPhase *phase) { return GIVE(phase, jvmti_phase); }
static jvmtiError JNICALL get_version(UNUSED jvmtiEnv *env, jint *version) { return GIVE(version, JVMTI_VERSION); }
static jvmtiError JNICALL get_time(UNUSED jvmtiEnv *env, jlong *nanos) { return GIVE(nanos, os_monotonic_nanos()); }
static jvmtiError JNICALL get_processors(UNUSED jvmtiEnv *env, jint *count) {
    return GIVE(count, (jint)os_processor_count());
}
static jvmtiError JNICALL get_storage(jvmtiEnv *env, void **data) { return GIVE(data, environment_of(env)->storage); }

static jvmtiError JNICALL set_storage(jvmtiEnv *env, const void *data) {
    environment_of(env)->storage = (void *)data;
    return JVMTI_ERROR_NONE;
}

static jvmtiError require_current(jthread thread) {
    if (!thread)
        return JVMTI_ERROR_NONE;
    ENTER_LIVE_VM();
    return jni_object(thread) == ref_object(t->object) ? JVMTI_ERROR_NONE
                                                       : jvmti_refuse("another thread's local storage");
}

static jvmtiError JNICALL get_thread_storage(jvmtiEnv *env, jthread thread, void **data) {
    jvmtiError error = require_current(thread);
    return error ? error : GIVE(data, pthread_getspecific(environment_of(env)->thread_storage));
}

static jvmtiError JNICALL set_thread_storage(jvmtiEnv *env, jthread thread, const void *data) {
    jvmtiError error = require_current(thread);
    return error || pthread_setspecific(environment_of(env)->thread_storage, data) == 0 ? error
                                                                                        : JVMTI_ERROR_OUT_OF_MEMORY;
}

static jvmtiError JNICALL get_current_thread(UNUSED jvmtiEnv *env, jthread *thread) {
    ENTER_LIVE_VM();
    return GIVE(thread, jni_local(t, ref_object(t->object)));
}

static jvmtiError JNICALL collect(UNUSED jvmtiEnv *env) {
    ENTER_LIVE_VM();
    heap_collect(t);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL get_property(UNUSED jvmtiEnv *env, const char *key, char **value) {
    TRY_OR(key, JVMTI_ERROR_NULL_POINTER);
    return options_property(key) ? GIVE(value, strdup(options_property(key))) : JVMTI_ERROR_NOT_AVAILABLE;
}

static jvmtiError JNICALL set_property(UNUSED jvmtiEnv *env, const char *key, const char *value) {
    TRY_OR(jvmti_phase == JVMTI_PHASE_ONLOAD, JVMTI_ERROR_WRONG_PHASE);
    TRY_OR(key, JVMTI_ERROR_NULL_POINTER);
    if (value)
        options_set_property(key, value);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL get_potential_capabilities(UNUSED jvmtiEnv *env, jvmtiCapabilities *capabilities) {
    return GIVE(capabilities, potential_capabilities);
}

static jvmtiError JNICALL get_capabilities(jvmtiEnv *env, jvmtiCapabilities *capabilities) {
    return GIVE(capabilities, environment_of(env)->capabilities);
}

// Sets or clears the capabilities of `changes`. Returns whether any is left.
static bool change_capabilities(jvmtiCapabilities *capabilities, const jvmtiCapabilities *changes, bool sets) {
    uint8_t *bytes = (uint8_t *)capabilities, any = 0;
    for (size_t i = 0; i < sizeof *capabilities; i++) {
        uint8_t bits = ((const uint8_t *)changes)[i];
        bytes[i] = sets ? bytes[i] | bits : bytes[i] & ~bits;
        any |= bytes[i];
    }
    return any;
}

static jvmtiError JNICALL add_capabilities(jvmtiEnv *env, const jvmtiCapabilities *wanted) {
    TRY_OR(wanted, JVMTI_ERROR_NULL_POINTER);
    jvmtiCapabilities missing = *wanted;
    if (change_capabilities(&missing, &potential_capabilities, false)) {
        jvmti_refuse_capabilities(&missing);
        return JVMTI_ERROR_NOT_AVAILABLE;
    }
    change_capabilities(&environment_of(env)->capabilities, wanted, true);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL relinquish_capabilities(jvmtiEnv *env, const jvmtiCapabilities *unwanted) {
    TRY_OR(unwanted, JVMTI_ERROR_NULL_POINTER);
    change_capabilities(&environment_of(env)->capabilities, unwanted, false);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL set_callbacks(jvmtiEnv *env, const jvmtiEventCallbacks *callbacks, jint size) {
    TRY_OR(size >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
    jvmtiEventCallbacks padded = {0};
    if (callbacks)
        memcpy(&padded, callbacks, MIN((size_t)size, sizeof padded));
    environment_of(env)->callbacks = padded;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL set_event_mode(jvmtiEnv *env, jvmtiEventMode mode, jvmtiEvent event, jthread thread, ...) {
    TRY_OR(event >= JVMTI_MIN_EVENT_TYPE_VAL && event <= JVMTI_MAX_EVENT_TYPE_VAL, JVMTI_ERROR_INVALID_EVENT_TYPE);
    if (thread)
        return jvmti_refuse("events for one thread");
    if (mode == JVMTI_DISABLE) {
        environment_of(env)->enabled_events &= ~jvmti_event_bit(event);
        return JVMTI_ERROR_NONE;
    }
    if (event == JVMTI_EVENT_CLASS_FILE_LOAD_HOOK) {
        jvmti_watch_class_files();
    } else if (event != JVMTI_EVENT_VM_START && event != JVMTI_EVENT_VM_INIT && event != JVMTI_EVENT_VM_DEATH) {
        BUFFER(what);
        buffer_format(&what, "the event numbered %d in jvmti.h", event);
        return jvmti_refuse(buffer_string(&what));
    }
    environment_of(env)->enabled_events |= jvmti_event_bit(event);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL dispose(jvmtiEnv *env) {
    environment_of(env)->enabled_events = 0;
    environment_of(env)->native_prefixes = NULL;
    return JVMTI_ERROR_NONE;
}

static struct jvmtiInterface_1_ functions = {
    .Allocate = allocate,
    .Deallocate = deallocate,
    .GetPhase = get_phase,
    .GetVersionNumber = get_version,
    .GetTime = get_time,
    .GetAvailableProcessors = get_processors,
    .GetEnvironmentLocalStorage = get_storage,
    .SetEnvironmentLocalStorage = set_storage,
    .GetThreadLocalStorage = get_thread_storage,
    .SetThreadLocalStorage = set_thread_storage,
    .GetCurrentThread = get_current_thread,
    .ForceGarbageCollection = collect,
    .GetSystemProperty = get_property,
    .SetSystemProperty = set_property,
    .GetPotentialCapabilities = get_potential_capabilities,
    .GetCapabilities = get_capabilities,
    .AddCapabilities = add_capabilities,
    .RelinquishCapabilities = relinquish_capabilities,
    .SetEventCallbacks = set_callbacks,
    .SetEventNotificationMode = set_event_mode,
    .DisposeEnvironment = dispose,
};

jint jvmti_new_environment(void **env, jint version) {
    static Mutex lock;
    static Environment *_Atomic *end = &jvmti_environments;
    *env = NULL;
    TRY_OR(current_thread, JNI_EDETACHED);
    TRY_OR((version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI &&
               (version & JVMTI_VERSION_MASK_MAJOR) <= (JVMTI_VERSION & JVMTI_VERSION_MASK_MAJOR),
           JNI_EVERSION);
    LOCKED(&lock);
    if (!jvmti_environments) {
        jvmti_install_classes(&functions);
        jvmti_install_raw_monitors(&functions);
        jvmti_install_refusals(&functions);
    }
    pthread_key_t key;
    TRY_OR(pthread_key_create(&key, NULL) == 0, JNI_ENOMEM);
    Environment *environment = *env = memory_allocate(sizeof *environment);
    *environment = (Environment){&functions, .thread_storage = key};
    *end = environment;
    end = &environment->next;
    return JNI_OK;
}
