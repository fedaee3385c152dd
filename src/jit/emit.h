// emit.h: appends nodes to a block, folding them and sharing equal ones on the way.
// The graph builder emits what the bytecode says, and the simplifier emits a whole graph again, so both get the same
// rules. Blocks are entered in an order in which each follows its forward predecessors.
#pragma once

#include "jit/facts.h"
#include "jit/graph.h"
#include "jit/memory.h"

typedef struct KnownValue KnownValue;

typedef struct {
    Graph *graph;
    Block *block;
    // False once a guard is sure to fail. Nodes then go to a block that nothing reaches, so callers can check late.
    bool reachable;
    bool expands_divisions; // only at the end, since it loses the bounds of their results
    bool owns_memory;       // no other block shares block->memory
    uint32_t last_version;
    KnownValue **buckets;
    uint32_t bucket_mask;
} Emitter;

void emitter_init(Emitter *e, Graph *graph, uint32_t expected_nodes);
// Starts on a block, with the dominator and memory state that its first `forward_count` predecessors give it.
void emitter_enter(Emitter *e, Block *block, uint32_t forward_count);
// Goes on with a block that was entered before.
void emitter_resume(Emitter *e, Block *block);
// Says that control doesn't come here.
void emitter_abandon(Emitter *e);
void emitter_forget_memory(Emitter *e, uint64_t aliases);

// Returns the node that has this node's value: itself, now appended, or a simpler or earlier one. Not for guards.
Node *emit(Emitter *e, Node *node);
Node *emit_unary(Emitter *e, IrOp op, ValueType type, Node *x);
// The result has the type of `a`.
Node *emit_binary(Emitter *e, IrOp op, Node *a, Node *b);
Node *emit_add_constant(Emitter *e, Node *x, int64_t addend);
// Brings an i32 into the range of a byte, char, short or boolean. Other types pass unchanged.
Node *emit_narrow(Emitter *e, BasicType type, Node *x);
Node *emit_select(Emitter *e, Comparison c, Node *if_true, Node *if_false);
Node *emit_load(Emitter *e, Node *base, Node *index, Access access, uint8_t flags, Stamp stamp);
void emit_store(Emitter *e, Node *base, Node *index, Access access, Node *value);
// Records what an immutable load would give.
void emitter_note_content(Emitter *e, Node *base, Access access, Node *value);
Node *emit_array_length(Emitter *e, Node *array);
Node *emit_class_index(Emitter *e, Node *object);
// The test that an object which isn't null is an instance of the class.
Comparison emit_instance_test(Emitter *e, Node *object, Class *klass);

// Puts the comparison in its simplest form, and says what is known of it.
Answer emit_decide(Emitter *e, Comparison *c);
void emit_guard(Emitter *e, Comparison c, DeoptReason reason, FrameState *state);
// Ends the block.
void emit_deoptimize(Emitter *e, DeoptReason reason, FrameState *state);
