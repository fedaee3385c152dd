// compiler.h: compiles one method, or one loop of it, and installs the code.
#pragma once

#include "threads/thread.h"

typedef struct {
    Method *method;
    int32_t osr_bci;    // or NOT_OSR
    uint32_t osr_locks; // the monitors that a frame holds there
} CompileTask;

typedef enum {
    COMPILE_INSTALLED,
    COMPILE_STALE, // an assumption failed meanwhile, or the code cache is full: worth another try
    COMPILE_REFUSED,
} CompileResult;

// The thread is RUNNING, and lets safepoints through all the while. The caller keeps the method's class alive.
CompileResult compile(Thread *t, CompileTask task);
