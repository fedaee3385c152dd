// builder.h: what the files of the graph builder share. The builder runs each method's bytecode on SSA values, block by
// block in the order of its MethodShape, and runs an inlined method in the middle of the instruction that calls it.
// An instruction pushes nothing until it can no longer deoptimise, so its operands are still there for a frame state.
// When the emitter isn't `reachable`, the rest of the instruction is built into the void, and does no harm.
#pragma once

#include "jit/broker.h"
#include "jit/emit.h"
#include "jit/method_shape.h"

// The monitors that a frame holds, newest first. The object is NULL for one that was entered before on-stack entry.
typedef struct Lock {
    Node *object;
    const struct Lock *outer;
} Lock;

typedef struct {
    Node **values;  // locals and then operands; the second slot of a long or double is NULL
    uint32_t depth; // of the operands
    const Lock *locks;
} Frame;

// A block that is still open, with the frame that it will take to some bytecode.
typedef struct Path {
    struct Path *next;
    Block *block;
    Frame frame;
} Path;

// A block that is still open, in which an operation has ended with this value (NULL for none).
typedef struct Outcome {
    struct Outcome *next;
    Block *block;
    Node *value;
} Outcome;

// One activation: the method that is compiled, or an inlined call.
typedef struct Scope {
    struct Scope *caller;
    MethodShape *shape;
    Method *method;
    FrameState *caller_state;
    uint32_t depth; // of inlining, not counting method handle plumbing
    Path **waiting; // by the id of a block of bytecode
    Path **headers; // likewise, for loops that have begun: the header's block, with its phis in the frame
    Outcome **returns;

    Block *code_block;
    Instruction instruction;
    Frame frame;
    uint32_t depth_before; // of the operands, before the instruction
    FrameState *state_before;
    float lost_frequency; // of paths that ran into a way never taken, which the others make up for
} Scope;

typedef struct {
    Emitter emitter;
    Graph *graph;
    Broker *broker;
    Scope *scope;
    LIST_OF(MethodShape *) shapes;
    const char *failure;
} Builder;

// A C function that compiled code calls.
typedef void (*Helper)(void);
#define HELPER(function) ((Helper)(function))

// builder.c: frames, paths and scopes.

// Abandons the compilation.
void build_fail(Builder *b, const char *why);
MethodShape *build_shape(Builder *b, Method *method);
// Adds the method's returns to `returns`, and leaves the emitter nowhere.
void build_inlined(Builder *b, MethodShape *shape, Node **arguments, Outcome **returns);
void build_push(Builder *b, Node *value);
Node *build_pop(Builder *b);

// The present frame at `bci`, with `depth` operands.
FrameState *build_state_at(Builder *b, uint32_t bci, uint32_t depth);
// The state from which the interpreter would run this instruction again.
FrameState *build_state_before(Builder *b);
// The state while the call that this instruction makes is under way.
FrameState *build_state_in_call(Builder *b);
static inline bool build_has_trapped(const Builder *b, DeoptReason reason) {
    return broker_has_trapped(b->scope->method, b->scope->instruction.bci, reason);
}
void build_guard(Builder *b, Comparison c, DeoptReason reason);
// Leaves this instruction to the interpreter, which has not yet got through it.
void build_unreached(Builder *b);

// Either may be NULL, where control can't go.
typedef struct {
    Block *yes, *no;
} Fork;
Fork build_fork(Builder *b, Comparison c, float probability);
// A new successor of the current block, in which the emitter is left.
Block *build_successor(Builder *b, Block *from, float probability);
// Goes on in one side of a fork, and says whether it exists.
bool build_enter(Builder *b, Block *block);
// These two leave the emitter nowhere.
void build_outcome(Builder *b, Outcome **outcomes, Node *value);
void build_jump(Builder *b, uint32_t bci);
// Goes on where the outcomes meet. The value has the given type, even if there are none.
Node *build_merge(Builder *b, Outcome *outcomes, ValueType type);
// Ends the instruction by pushing what the outcomes give.
void build_finish(Builder *b, Outcome *outcomes, ValueType type);

// build_code.c: arithmetic, locals and control flow.
void build_instruction(Builder *b);

// build_objects.c: fields, arrays, allocation and casts.
void build_object_instruction(Builder *b);
// Makes sure that the class is initialised, or is being initialised by this thread.
void build_initialization_check(Builder *b, Class *klass);
Access build_field_access(const Field *field);
Node *build_new(Builder *b, Class *klass);
// What a return from Object's constructor does first.
void build_finalizer_registration(Builder *b);
// The length is known not to be negative.
Node *build_new_array(Builder *b, Class *klass, Node *length);
Node *build_array_length(Builder *b, Node *array);
Node *build_mirror_of(Builder *b, Node *class_index);
// Loads what never changes: a member of a VM structure, or a field that the VM sets when it makes an object.
Node *build_fixed_load(Builder *b, Node *base, size_t offset, BasicType type);
void build_fence(Builder *b, FenceKind kind);
// What the ref is known to be an instance of, if that is an array class. Else NULL.
Class *build_array_class(const Builder *b, const Node *array);
// As checkcast does, by build_check; the thrower gets the object and `klass`, a Class pointer.
void build_type_check(Builder *b, Node *object, Node *klass, DeoptReason reason, Helper thrower);
// As instanceof does. `klass` is a Class pointer.
Outcome *build_instance_test(Builder *b, Node *object, Node *klass, float probability);
// The test that an object which isn't null is an instance, using what the hierarchy says today.
Comparison build_instance_comparison(Builder *b, Node *object, Node *klass);

// build_calls.c and inlining.c
typedef struct {
    Method *method;
    Node **arguments;
    uint32_t count;
    BasicType result_type;
    Outcome **outcomes;
} Call;
void build_invoke(Builder *b);
// Inlines or calls the very method, even if it has an intrinsic.
void build_method_call(Builder *b, const Call *call);
// Makes a real call of any kind, and gives its result. `target` is the Method pointer for IR_CALL_COMPUTED.
Node *build_plain_call(Builder *b, const Call *call, IrOp op, Node *target);
// Whether inlining the call could remove an allocation, or a guess.
bool inlining_passes_known_object(const Call *call);
// Why a call made this often for each entry to the code is not inlined, or NULL if it is.
const char *inlining_objection(Builder *b, const Call *call, Method *callee, float frequency);

// build_throws.c: checks, calls that may throw, handlers and monitors.
// Emits a call, with whatever its exceptions need. `throws` says that one is expected.
Node *build_throwing(Builder *b, Node *node, FrameState *state, bool throws);
Node *build_runtime_call(Builder *b, Helper helper, FrameState *state, Node *node);
#define RUNTIME_CALL(b, helper, state, type, ...) \
    build_runtime_call(b, HELPER(helper), state, NODE((b)->graph, IR_CALL_RUNTIME, type, __VA_ARGS__))
Node *build_leaf_call(Builder *b, Helper helper, uint64_t writes, Node *node);
#define LEAF_CALL(b, helper, writes, type, ...) \
    build_leaf_call(b, HELPER(helper), writes, NODE((b)->graph, IR_CALL_LEAF, type, __VA_ARGS__))
// A check that the JVMS requires: a guard or, once that has failed, a branch to `thrower(thread, x, y)`. These may be
// NULL.
void build_check(Builder *b, Comparison c, DeoptReason reason, Helper thrower, Node *x, Node *y);
void build_null_check(Builder *b, Node *object);
void build_throw(Builder *b, Node *exception);
// The frame goes on at `next_bci`.
void build_monitor_enter(Builder *b, Node *object, uint32_t next_bci);
void build_monitor_exit(Builder *b, Node *object);
// Leaves a synchronized method's monitor, and checks that no other is held.
void build_leave_scope(Builder *b);
