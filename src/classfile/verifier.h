// verifier.h: type-checks a class's methods against their StackMapTables (JVMS 4.10.1), with the static constraints on
// code (4.9.1). It loads nothing: what depends on other classes is taken to hold, and is listed for the caller to
// settle. The caller settles the constraints in order, and does so even if the result is a failure, since an earlier
// constraint may fail or throw first.
#pragma once

#include "base/list.h"
#include "classfile/class_file.h"

typedef enum {
    // `source`, a class or an array, can be assigned to the class or interface `target`.
    CONSTRAINT_ASSIGNABLE,
    // If `target` is a superclass, and `member` as found from it is protected and declared in another run-time package,
    // then `source` is the verified class or a subclass (JVMS 4.10.1.8).
    CONSTRAINT_PROTECTED,
} ConstraintKind;

typedef struct {
    ConstraintKind kind;
    uint16_t member; // a pool index
    Text target, source;
} Constraint;

typedef LIST_OF(Constraint) ConstraintList;

typedef struct {
    const ClassFile *file; // parsed without `trusted`
    Text own_name;         // what this_class stands for, which in a hidden class is not its text
    // To get the message for a constraint that doesn't hold, run again with its number here, counting from 1.
    uint32_t refuted_constraint;
} VerifierInput;

typedef enum {
    VERIFIER_OK,
    VERIFIER_TYPE_ERROR,
    VERIFIER_FORMAT_ERROR,
    VERIFIER_UNREADABLE_MAP, // a format error that type inference must not overrule
} VerifierResult;

// The constraints go in `arena`, along with all working memory. On failure, appends the error's message.
VerifierResult verifier_run(VerifierInput input, Arena *arena, ConstraintList *constraints, Buffer *message);
