// ir.h: the compiler's IR, a control-flow graph of blocks that hold SSA nodes in execution order.
//
// The back end receives a graph in which:
// - `blocks` is in reverse post-order, starts with the entry, and keeps the blocks of each loop together. The graph is
//   reducible. A loop's header has its one entering edge first, and then its back edges.
// - No edge goes from a block with several successors to one with several predecessors.
// - Nothing is dead, and no node has a `replacement`. Node ids are below `node_count`, but are not dense.
// - A ref is the 32-bit compressed form, also as an argument or result of C functions. Only an IR_ADDRESS_OF points
// into the
//   heap. An i32 that came from a byte, short or char is already extended.
#pragma once

#include "base/list.h"
#include "classfile/descriptor.h"
#include "code/deopt_reason.h"
#include "jit/ir_ops.h"

typedef struct Class Class;
typedef struct Method Method;
typedef struct Node Node;
typedef struct Block Block;
typedef struct Fact Fact;
typedef struct VectorLoop VectorLoop;
typedef struct Broker Broker;

typedef enum { VALUE_NONE, VALUE_I32, VALUE_I64, VALUE_F32, VALUE_F64, VALUE_REF } ValueType;

// Each condition is next to its negation. The two inputs have one type; refs and class indexes use only the first two.
typedef enum {
    COND_EQUAL,
    COND_NOT_EQUAL,
    COND_LESS,
    COND_GREATER_EQUAL,
    COND_GREATER,
    COND_LESS_EQUAL,
    COND_BELOW, // these four are unsigned
    COND_ABOVE_EQUAL,
    COND_ABOVE,
    COND_BELOW_EQUAL,
    COND_SUBTYPE, // two Class pointers, of any kind; the second is usually an IR_CLASS. Not in IR_SELECT
    COND_NOT_SUBTYPE,
} TestCondition;

typedef struct {
    uint8_t condition; // a TestCondition
    bool if_unordered; // the answer when a float is NaN
} Test;

// The address is base + index * 2^scale + offset. The base is a ref (decoded, so null is address 0) or an i64.
// The index is an i64, or an i32 that is not negative.
typedef struct {
    int32_t offset;
    uint8_t scale;
    uint8_t type;  // the BasicType in memory; boolean loads as an unsigned byte
    uint8_t alias; // accesses with different aliases never overlap (memory.h)
    Class *holder; // what the base must be an instance of for a load to be safe, or NULL if that isn't enough
} Access;

// Only the last two need an instruction on x86-64; the others hold back the compiler. FENCE_SPIN is FENCE_ACQUIRE in a
// loop that waits for another processor.
typedef enum { FENCE_PUBLISH, FENCE_RELEASE, FENCE_ACQUIRE, FENCE_SPIN, FENCE_FULL } FenceKind;

// An object that the code refers to. Each has one ObjectConstant, so pointers compare as the objects do.
typedef struct {
    uint32_t number; // its place in Graph.objects
    Class *klass;
    Class *mirrored;            // the class that it is the mirror of, or NULL
    uint32_t stable_dimensions; // of an array whose elements, once set, never change
    Node *node;
} ObjectConstant;

typedef struct {
    uint32_t offset;
    BasicType type;
    Node *value; // may be another IR_VIRTUAL, even in a cycle
} VirtualField;

// An object that deoptimisation must allocate. Fields that aren't listed are zero.
typedef struct {
    Node *identity; // the IR_VIRTUAL that stands for it; its `klass` is the object's
    int32_t length; // of an array
    uint32_t field_count;
    VirtualField *fields;
} VirtualObject;

// An interpreted frame. `values` holds the locals, then the operands from the bottom, then an entry for each monitor
// that the frame holds, oldest (a synchronized method's own) first. A dead slot is NULL. A long or double is in the
// first of its two slots, and the second is NULL. A monitor's entry is NULL if it is on the thread's lock stack, and an
// IR_VIRTUAL if locking was left out. States are shared between nodes.
typedef struct FrameState {
    struct FrameState *caller; // of an inlined method; always `in_call`
    Method *method;
    uint32_t bci;
    // The invoke at `bci` is under way: its arguments are popped, and its result is still to be pushed. Otherwise the
    // instruction at `bci` is next, and the result of the node that has this state is dropped.
    bool in_call;
    uint16_t local_count, stack_count, lock_count;
    Node **values;
    // Only in the innermost state: every virtual object that the whole chain reaches.
    uint32_t object_count;
    VirtualObject *objects;
    uint32_t mark; // scratch
} FrameState;

typedef struct {
    int32_t key;
    uint32_t successor;
} IrCase;

enum {
    // If the node throws, the frame is deoptimised (DEOPT_EXCEPTION) and the interpreter finds the handler. Without
    // this
    // flag, or an IR_CALLED after it, the frame holds no lock and is simply unwound.
    NODE_DEOPT_ON_THROW = 1 << 0,
    NODE_NO_BARRIER = 1 << 1,
    NODE_ORDERED = 1 << 2,     // a load that must be made once, where it stands. Fences are separate nodes
    NODE_IMMUTABLE = 1 << 3,   // a load of something that never changes
    NODE_NO_OVERFLOW = 1 << 4, // an i32 addition that never wraps
    NODE_UNPUBLISHED = 1 << 5, // a store to an object that no other thread can have found, the marker included
};

// What is known about a value wherever it is used.
typedef struct {
    Class *klass; // a ref is null or an instance of it; NULL if unknown
    bool exact, non_null;
    int32_t low, high; // the bounds of an i32
} Stamp;

struct Node {
    uint8_t op;   // an IrOp
    uint8_t type; // a ValueType
    uint8_t flags;
    uint8_t reason; // a DeoptReason
    Test test;
    uint16_t input_count;
    uint32_t id;
    uint32_t mark; // scratch, for any pass
    Node **inputs;
    FrameState *state;
    Block *block;
    Node *previous, *next;
    union {
        int64_t bits;
        int32_t number;
        Class *klass;
        ObjectConstant *object;
        Access access;
        struct {
            Method *method;
            union {
                void (*function)(void);
                const VectorLoop *vector_loop;
            };
            uint64_t writes; // of a leaf: a bit for each alias
        } call;
        struct {
            IrCase *items; // sorted by key
            uint32_t count;
        } cases;
    };
    // The rest means nothing to the back end.
    Stamp stamp;
    Fact *facts;
    Node *replacement;
};

typedef LIST_OF(Block *) BlockList;
typedef LIST_OF(Node *) NodeList;

typedef struct Loop {
    struct Loop *parent;
    Block *header;
    Block *last;    // the loop is the blocks from header to last
    uint32_t depth; // 1 for an outermost loop
    bool has_inner_loop;
    float trips;     // in a graph of bytecode: on average, once the builder has asked
    uint64_t writes; // a bit for each alias
} Loop;

struct Block {
    uint32_t id; // its place in Graph.blocks
    Node *first, *last;
    BlockList predecessors, successors; // neither holds a block twice
    float frequency;                    // runs for each entry to the code
    float probability;                  // of coming here, if the only predecessor has several successors
    Loop *loop;                         // the innermost, or NULL
    Block *dominator;
    // The rest means nothing to the back end.
    Block *far_dominator;
    uint32_t dominator_depth;
    uint32_t mark;
    uint32_t bci; // where it starts, in a graph of bytecode
    struct MemoryState *memory;
};

enum { NOT_OSR = -1 };

typedef struct {
    Arena *arena; // lives as long as the compilation
    Broker *broker;
    Method *method;
    int32_t osr_bci; // or NOT_OSR. The operand stack is empty there, and the code takes over the frame's monitors
    BlockList blocks;
    LIST_OF(Loop *) loops; // outer before inner
    LIST_OF(ObjectConstant *) objects;
    uint32_t node_count;
    uint32_t last_mark;
    struct ConstantCache *constants;
} Graph;

typedef struct {
    const char *name;
    uint16_t flags;
} IrOpInfo;

extern const IrOpInfo ir_op_info[IR_OP_COUNT];

static inline bool node_is(const Node *node, uint32_t op_flags) { return (ir_op_info[node->op].flags & op_flags) != 0; }
static inline bool value_is_float(ValueType type) { return type == VALUE_F32 || type == VALUE_F64; }
static inline Test test_negated(Test test) { return (Test){(uint8_t)(test.condition ^ 1), !test.if_unordered}; }
// The same test with its inputs exchanged. Not for subtype tests.
Test test_swapped(Test test);
ValueType value_type_of(BasicType type);
static inline uint32_t state_value_count(const FrameState *state) {
    return (uint32_t)state->local_count + state->stack_count + state->lock_count;
}
static inline bool block_is_loop_header(const Block *block) { return block->loop && block->loop->header == block; }
static inline bool loop_contains(const Loop *loop, const Block *block) {
    return block->id >= loop->header->id && block->id <= loop->last->id;
}
uint32_t block_predecessor_index(const Block *block, const Block *predecessor);

// Calls `visit` with the place of each value, but NULL, that the state, its callers and its virtual objects hold.
void state_visit_values(FrameState *state, void (*visit)(Node **place, void *context), void *context);

// The current node may be removed or moved.
#define FOR_EACH_NODE(node, block)                                                         \
    for (Node *node = (block)->first, *JOIN(node, _next) = node ? node->next : NULL; node; \
         node = JOIN(node, _next), JOIN(node, _next) = node ? node->next : NULL)
#define FOR_EACH_BLOCK(block, list)                                                                               \
    for (Block * *JOIN(block, _at) = (list).items, **JOIN(block, _end) = JOIN(block, _at) + (list).count, *block; \
         JOIN(block, _at) < JOIN(block, _end) && (block = *JOIN(block, _at), true); JOIN(block, _at)++)

void ir_print(const Graph *graph, Buffer *text);
