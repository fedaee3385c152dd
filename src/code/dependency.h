// dependency.h: an answer that compiled code relies on, and that may change. runtime/assumptions.h asks the questions.
#pragma once

#include "model/class.h"

typedef enum {
    DEPENDENCY_UNIQUE_CONCRETE,
    DEPENDENCY_UNIQUE_METHOD,
    DEPENDENCY_CALL_SITE_TARGET,
    DEPENDENCY_METHOD_CURRENT,  // `resolved` has not been replaced by an agent
    DEPENDENCY_NO_REDEFINITION, // stands for all of those, until some class is first redefined
} DependencyKind;

typedef struct {
    DependencyKind kind;
    Class *context; // NULL for a call site
    union {
        Class *concrete;
        struct {
            Method *resolved, *selected;
        };
        struct {
            uint32_t call_site, target; // places in the code's table of objects
        };
    };
} Dependency;

// One dependency of installed code, in the list of its context class or in that of all call sites.
typedef struct Dependents {
    Dependency dependency;
    CompiledCode *code;
    struct Dependents *next, **link;
} Dependents;
