// intrinsics.h: methods of the class library for which the builder makes its own nodes.
// An intrinsic covers the common case and guards the rest, for DEOPT_INTRINSIC. Once such a guard has failed at a call,
// that call is built like any other.
#pragma once

#include "jit/builder.h"

// Adds the call's outcomes, or says false and has changed nothing that matters. Any receiver is not null.
typedef bool IntrinsicBuilder(Builder *b, const Call *call, int variant);

typedef struct {
    const char *holder, *name;
    const char *descriptor; // or its first part
    IntrinsicBuilder *build;
    int variant;
} Intrinsic;

// Each ends with a row of zeros.
extern const Intrinsic object_intrinsics[], array_intrinsics[], number_intrinsics[], unsafe_intrinsics[],
    thread_intrinsics[], crypto_intrinsics[];

bool intrinsic_exists(Method *method);
bool intrinsic_build(Builder *b, const Call *call);
// For a virtual call whose target is not known.
bool intrinsic_build_virtual(Builder *b, const Call *call);

IntrinsicBuilder intrinsic_identity_hash;

// These two are for the intrinsics themselves. The first says true.
bool intrinsic_result(Builder *b, const Call *call, Node *value);
void intrinsic_guard(Builder *b, TestCondition condition, Node *x, Node *y);
static inline void intrinsic_guard_non_null(Builder *b, Node *object) {
    intrinsic_guard(b, COND_NOT_EQUAL, object, constant_null(b->graph));
}
static inline bool intrinsic_may_guard(const Builder *b) { return !build_has_trapped(b, DEOPT_INTRINSIC); }
// The address of one of the VM's variables.
Node *intrinsic_global(Builder *b, const void *address);
// The Class pointer of a mirror that is not null.
Node *intrinsic_class_of_mirror(Builder *b, Node *mirror);
// The class that a constant mirror stands for, or NULL.
static inline Class *intrinsic_constant_class(const Node *mirror) {
    return mirror->op == IR_OBJECT ? mirror->object->mirrored : NULL;
}
