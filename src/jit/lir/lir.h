// lir.h: the low-level IR, and the passes over it that know no particular CPU.
// A target selects an Instruction for each IR node that it doesn't fold into another, and says what each operand needs.
// The passes then decide where every value is at every instruction.
// Invariant: a value is in at most one register. A live value that is in none is at its home, which is its stack slot
// or, for a constant, nowhere: it is made again where it is used.
#pragma once

#include "jit/ir.h"

enum { LIR_REGISTER_COUNT = 32, AT_HOME = LIR_REGISTER_COUNT, LIR_MAX_TEMPORARIES = 2 };
typedef uint32_t RegisterSet;
static inline RegisterSet register_bit(uint32_t reg) { return (RegisterSet)((uint64_t)1 << reg); }
#define FOR_EACH_REGISTER(reg, set)                                                   \
    for (uint32_t JOIN(reg, _rest) = (set), reg;                                      \
         JOIN(reg, _rest) && (reg = (uint32_t)__builtin_ctz(JOIN(reg, _rest)), true); \
         JOIN(reg, _rest) &= JOIN(reg, _rest) - 1)

// How far away a value's next use is, in instructions. The larger steps rank values that are better out of a register.
enum {
    DISTANCE_FAR = 1 << 11,   // only a rare path, or the code after this loop, uses it
    DISTANCE_STATE = 1 << 13, // only deoptimisation uses it
    DISTANCE_CALL = 1 << 16,  // a call comes first
    DISTANCE_LIMIT = 4 * DISTANCE_CALL,
};
#define NEVER_USED UINT32_MAX

typedef struct {
    uint32_t from, to; // positions; `to` is outside
} LiveRange;

typedef struct LirValue LirValue;
struct LirValue {
    Node *node;
    bool is_constant, is_float, is_root;
    uint8_t reg;        // during allocation: where it is now, or AT_HOME
    uint8_t preferred;  // a register, or AT_HOME
    uint8_t defined_in; // a register, or AT_HOME for a phi that starts there
    bool needs_slot;
    bool stored_at_definition; // its slot is always right, and no other store is made
    uint32_t slot;
    uint32_t next_use;
    uint32_t set_index;              // its place in the ValueSet in use
    float store_frequency;           // of all the stores that would be made where it leaves its register
    LirValue *partner;               // wants the same register
    LirValue *group, *next_in_group; // values joined by phis, which want the same slot
    LIST_OF(LiveRange) ranges;
};
typedef LIST_OF(LirValue *) ValueList;

typedef enum {
    NEEDS_REGISTER,
    NEEDS_OPERAND, // a register, a slot or a constant; loaded if that pays
    NEEDS_NOTHING, // an argument, which is moved straight from where it is
} Need;

typedef struct {
    LirValue *value; // NULL if the instruction has no such operand
    uint32_t next_use;
    uint8_t need;
    uint8_t reg; // or AT_HOME
} Use;

// A value copied between two registers, or between a register and its home.
typedef struct {
    LirValue *value;
    uint8_t from, to;
} Move;

typedef struct {
    LirValue *holders[LIR_REGISTER_COUNT];
    RegisterSet used;
    RegisterSet unsaved; // those whose value is not in its slot as well
} RegisterState;

// The operands of all but calls, which have their arguments instead.
enum { USE_FIRST, USE_SECOND, USE_BASE, USE_INDEX, USE_THIRD, USE_FOURTH, USE_LIMIT };

typedef struct {
    Node *node;
    Node *access;     // the node whose memory access this makes, through USE_BASE and USE_INDEX, or NULL
    Node *null_check; // the guard that fails if that access faults, or NULL
    int32_t offset;
    uint8_t scale;
    uint8_t variant; // the target's own
    Test test;
    Use *uses;
    uint32_t use_count;
    LirValue *result;
    uint32_t result_next_use;
    bool result_is_early; // it is written before the operands are last read
    uint8_t temporary_count;
    uint8_t temporaries[LIR_MAX_TEMPORARIES];
    RegisterSet clobbers;
    ValueList last_in_state; // values that die here, and that only a frame state uses

    LIST_OF(Move) moves;  // made in order, before it
    RegisterState *state; // while it runs, if it has a frame state
    ValueList roots;      // the references that outlive it, if it is a safepoint
} Instruction;

typedef struct {
    LirValue *value;
    uint32_t distance;
} LiveValue;

// One part of the parallel copy on an edge. The two values differ where the target is a phi.
typedef struct {
    LirValue *source, *target;
    uint8_t from, to;
} EdgeMove;

typedef struct {
    Block *block;
    ValueList phis; // in the entry block, the parameters that arrive in registers, each with `defined_in` set
    LIST_OF(Instruction) instructions;
    LIST_OF(LiveValue) live_in; // phis included
    uint32_t pressure[2];       // the most integer and float values that are live at once
    bool has_call;
    RegisterState entry, exit;
    LIST_OF(EdgeMove) edge_moves; // before the final goto
    uint32_t label;               // the target's own
    bool is_cold, starts_loop;    // once laid out
} LirBlock;

typedef struct {
    Graph *graph;
    Arena *arena;
    RegisterSet allocatable[2]; // for integers and for floats; lower numbers are tried first
    LirBlock *blocks;           // by Block.id
    LirValue **value_of_node;   // by Node.id
    ValueList values;
    uint32_t slot_count;        // starts as the number of slots that are set aside
    uint32_t interpreted_words; // the most stack that the frame takes once it is deoptimised
    uint32_t lock_count;        // the most that it holds
    LIST_OF(LirBlock *) layout;
} Lir;

static inline LirBlock *lir_block(const Lir *lir, const Block *block) { return &lir->blocks[block->id]; }
static inline bool instruction_is_call(const Instruction *instruction) { return node_is(instruction->node, IS_CALL); }
static inline LirValue *phi_input(const Lir *lir, const LirValue *phi, uint32_t predecessor) {
    return lir->value_of_node[phi->node->inputs[predecessor]->id];
}
static inline bool value_is_stored_when_defined(const LirValue *value) {
    return value->stored_at_definition && value->defined_in != AT_HOME;
}
// Made at the first request.
LirValue *lir_value(Lir *lir, Node *node);
// The register that holds the value, or AT_HOME.
uint32_t state_find(const RegisterState *state, const LirValue *value);
// Visits the values of the state and its callers, but stops at one that has been visited with this mark.
void state_visit_new(FrameState *state, uint32_t mark, void (*visit)(Node *value, void *context), void *context);

#define FOR_EACH_ITEM(item, list)                                                                               \
    for (__typeof__(*(list).items) *item = (list).items, *JOIN(item, _end) = item ? item + (list).count : NULL; \
         item != JOIN(item, _end); item++)
#define FOR_EACH_USE(use, instruction)                                                                \
    for (Use *use = (instruction)->uses; use < (instruction)->uses + (instruction)->use_count; use++) \
        if (use->value)

// Only one set is in use at a time. It has room for every value.
typedef ValueList ValueSet;
static inline bool set_has(const ValueSet *set, const LirValue *value) {
    return value->set_index < set->count && set->items[value->set_index] == value;
}
static inline void set_add(ValueSet *set, LirValue *value) {
    value->set_index = set->count;
    set->items[set->count++] = value;
}
static inline void set_remove(ValueSet *set, const LirValue *value) {
    LirValue *last = set->items[--set->count];
    set->items[value->set_index] = last;
    last->set_index = value->set_index;
}

// The passes, in order.
void lir_find_liveness(Lir *lir);
void lir_allocate_registers(Lir *lir);
void lir_assign_slots(Lir *lir);
void lir_take_shortcuts(Lir *lir);
void lir_lay_out(Lir *lir);

// Whether the block has no code but that of its last instruction, and starts neither the method nor a loop.
bool lir_block_is_bare(const LirBlock *block);

// Where control really goes on a jump to this block: past the blocks that would hold nothing but a jump.
LirBlock *lir_destination(const Lir *lir, const Block *block);
