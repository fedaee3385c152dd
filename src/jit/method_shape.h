// method_shape.h: a method's bytecode as blocks, in the order in which the graph builder visits them.
#pragma once

#include "classfile/frame_map.h"
#include "classfile/opcodes.h"
#include "jit/ir.h"

typedef struct {
    Method *method;
    CodeInfo code;
    // Its blocks hold no nodes, only a `bci`, and the first is an empty entry. Several blocks may have one bci.
    // There is an edge to a handler only from where an exception has been seen.
    Graph *blocks;
    const char *refusal; // why the method can't be compiled, or NULL
    bool *starts_block;  // by bci
    MethodFlow *flow;
    const uint8_t **live_locals; // by bci, filled in when asked for
} MethodShape;

// `osr_bci` is NOT_OSR, or where the method is entered.
MethodShape *method_shape_new(Arena *arena, Method *method, int32_t osr_bci);
// A SlotKind for each local, before the instruction.
const uint8_t *method_shape_locals(MethodShape *shape, uint32_t bci);
// NULL if there is no such edge.
Block *method_shape_successor(const Block *block, uint32_t bci);
// How often the loop's header has run for each time that the loop was left.
float method_shape_trips(const MethodShape *shape, const Loop *loop);
// Sets written[N] for each local N that the loop stores to.
void method_shape_find_writes(const MethodShape *shape, const Loop *loop, bool *written);

// An instruction that decides on the top operand alone. Each path that brings a constant to it gets its own copy.
static inline bool opcode_tests_result(uint32_t opcode) {
    return opcode == OP_ifeq || opcode == OP_ifne || opcode == OP_ifnull || opcode == OP_ifnonnull ||
           opcode == OP_ireturn;
}
