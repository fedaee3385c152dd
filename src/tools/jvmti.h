// jvmti.h: the part of the JVM Tool Interface that instrumenting agents need. Whatever else an agent asks for is
// refused with JVMTI_ERROR_NOT_AVAILABLE, and named on standard error.
// Environments are never freed, and the list only grows, so it is read without a lock.
#pragma once

#include "jni/env.h"
#include <jvmti.h>

typedef struct Environment {
    const struct jvmtiInterface_1_ *functions; // first, so that a jvmtiEnv pointer is its Environment
    jvmtiCapabilities capabilities;
    jvmtiEventCallbacks callbacks;
    _Atomic uint64_t enabled_events; // a bit for each, from JVMTI_MIN_EVENT_TYPE_VAL
    void *storage;
    pthread_key_t thread_storage;
    char **_Atomic native_prefixes; // ends in NULL; or NULL
    struct Environment *_Atomic next;
} Environment;

extern Environment *_Atomic jvmti_environments;
extern _Atomic jvmtiPhase jvmti_phase;

static inline Environment *environment_of(jvmtiEnv *env) { return (Environment *)env; }
static inline uint64_t jvmti_event_bit(jvmtiEvent event) { return UINT64_C(1) << (event - JVMTI_MIN_EVENT_TYPE_VAL); }

// For GetEnv.
jint jvmti_new_environment(void **env, jint version);
// Sends the event that belongs to the change, if there is one.
void jvmti_enter_phase(Thread *t, jvmtiPhase phase);

// Around a call of an agent: the thread is SAFE between them, with local references of its own that last until the
// handle scope ends. An exception that the agent leaves is dropped.
LocalFrame jvmti_begin_native(Thread *t);
void jvmti_end_native(Thread *t, LocalFrame outer);

// Starts a function that needs the heap, and declares `t` as ENTER_VM does.
#define ENTER_LIVE_VM()                                                                                   \
    TRY_OR(jvmti_phase == JVMTI_PHASE_START || jvmti_phase == JVMTI_PHASE_LIVE, JVMTI_ERROR_WRONG_PHASE); \
    TRY_OR(current_thread, JVMTI_ERROR_UNATTACHED_THREAD);                                                \
    ENTER_VM(thread_env(current_thread))

// Stores a function's result, unless the agent gave no place for it, and is the error code.
#define GIVE(place, value) ((place) ? (*(place) = (value), JVMTI_ERROR_NONE) : JVMTI_ERROR_NULL_POINTER)

// Each fills in its file's part of the table.
void jvmti_install_classes(struct jvmtiInterface_1_ *table);
void jvmti_install_raw_monitors(struct jvmtiInterface_1_ *table);
void jvmti_install_refusals(struct jvmtiInterface_1_ *table);
// Says that Tamp lacks this, and returns JVMTI_ERROR_NOT_AVAILABLE.
jvmtiError jvmti_refuse(const char *what);
void jvmti_refuse_capabilities(const jvmtiCapabilities *missing);
// Makes class loading send ClassFileLoadHook.
void jvmti_watch_class_files(void);
