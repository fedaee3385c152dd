// broker.h: the compiler's view of the VM.
// What can never change (a class's name, supertypes and layout, a method's bytecode) is read from the model. Whatever
// can is asked here. An answer that only guides a guess is checked by a guard; one that the code relies on is recorded
// as a dependency; and one that holds for good once it is given (resolved, initialised, constant) needs neither.
// Functions that take a Broker need its thread to be RUNNING, and none of them polls but broker_poll.
#pragma once

#include "code/dependency.h"
#include "jit/ir.h"
#include "model/library.h"
#include "model/profile.h"
#include "threads/handles.h"

struct Broker {
    Thread *thread; // its handle scope outlasts the compilation
    Graph *graph;
    LIST_OF(Handle) objects; // by ObjectConstant.number
    LIST_OF(Dependency) dependencies;
};

void broker_poll(Broker *broker);

static inline bool broker_is_subtype(const Class *klass, const Class *target) {
    return class_is_subtype(klass, target);
}
static inline bool broker_is_interface(const Class *klass) { return class_is_interface(klass); }
static inline bool broker_is_root(const Class *klass) { return klass == library.classes.Object; }
// Whether the class is its own only subtype.
bool broker_is_final(const Class *klass);
// Whether no object can be an instance of both.
bool broker_are_disjoint(const Class *a, const Class *b);
// A supertype of both, or NULL. Either may be NULL.
Class *broker_common_class(Class *a, Class *b);

// The class that a field descriptor means in `context`, if it is loaded and the verifier enforces it. Else NULL.
Class *broker_declared_class(const Class *context, Text descriptor);
// The array class, if it has been made.
Class *broker_array_of(const Class *component);
bool broker_is_initialized(const Class *klass);

// Constant pool entries, or NULL while they are unresolved.
// The version of a method that calls run, until an agent redefines its class.
Method *broker_current_version(Broker *broker, Method *method);
Class *broker_pool_class(const Pool *pool, uint32_t index);
Field *broker_pool_field(const Pool *pool, uint32_t index);
Node *broker_pool_constant(Broker *broker, const Pool *pool, uint32_t index);

// An invoke instruction, as the interpreter has linked it.
typedef struct {
    Method *method; // NULL if it has not
    Class *named;   // the class in the pool entry; NULL if the library linked the call, which is then static
    Text descriptor;
    Node *appendix; // a last argument, or NULL
    uint32_t count; // of calls
} LinkedSite;
LinkedSite broker_call_site(Broker *broker, const Method *method, uint32_t bci);

// The classes that a site has seen, commonest first.
typedef struct {
    uint32_t count;
    Class *classes[2];
    float shares[2];
    bool complete; // it has seen no others
    bool saw_null;
    bool is_borrowed; // from another program
} SeenTypes;
SeenTypes broker_seen_receivers(Broker *broker, const Method *method, uint32_t bci);
SeenTypes broker_seen_casts(Broker *broker, const Method *method, uint32_t bci);
// Makes a method run interpreted again for a while, if it has archived code.
void broker_profile_again(Method *method);
void broker_forget_receivers(Method *method, uint32_t bci);
static inline BranchProfile broker_branch_counts(const Method *method, uint32_t bci) {
    return *profile_branch(method, bci);
}
static inline const SwitchProfile *broker_switch_counts(const Method *method, uint32_t bci) {
    return profile_switch(method, bci);
}
static inline bool broker_has_trapped(const Method *method, uint32_t bci, DeoptReason reason) {
    return profile_traps(method, bci) >> reason & 1;
}
static inline bool broker_has_thrown(const Method *method, uint32_t bci) {
    return broker_has_trapped(method, bci, DEOPT_EXCEPTION);
}
// Whether the method has ever been called, in this run or an archived one, and so has a profile.
bool broker_has_run(const Method *method);
// Whether the options let the method be compiled or inlined.
bool broker_may_compile(const Method *method);
// The bytes of the method's own compiled code, or 0.
uint32_t broker_code_size(const Method *method);

// What a call runs on an instance of exactly this class. NULL if it would throw.
Method *broker_select(const Class *receiver, Method *resolved);
// These three record a dependency when they have an answer. See runtime/assumptions.h.
Class *broker_unique_concrete(Broker *broker, Class *context);
Method *broker_unique_method(Broker *broker, Class *context, Method *resolved);
// True if no instance of the class or of a subclass needs finalizing.
bool broker_lacks_finalizers(Broker *broker, Class *context);

Node *broker_mirror(Broker *broker, const Class *klass);
// Whether an instance field keeps the value that its constructor gave it, even against reflection.
bool broker_is_trusted_final(const Field *field);
// The value of a field of a constant object (a mirror, for a static) or of an element, if it will not change. Else
// NULL.
Node *broker_constant_field(Broker *broker, const ObjectConstant *object, const Field *field);
Node *broker_constant_element(Broker *broker, const ObjectConstant *array, int64_t index);
int32_t broker_array_length(const Broker *broker, const ObjectConstant *array);
// The method that a MemberName names, or that a MethodHandle's form runs. NULL if there is none.
Method *broker_member_target(Broker *broker, const ObjectConstant *object);
