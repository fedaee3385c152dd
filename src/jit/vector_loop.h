// vector_loop.h: the body of an IR_VECTOR_LOOP, which does some trips of a simple loop several at a time.
// The node's inputs are the number of trips, a multiple of the lanes and maybe 0; then an array and the index of its
// first element (which may be negative) for each stream; then the scalars. Every access is in bounds, and two that can
// meet in one array do so in the same lane. Its value, if it has one, is what all the lanes of the total come to.
#pragma once

#include "jit/ir.h"

enum { VECTOR_BYTES = 32, MAX_VECTOR_STEPS = 15, MAX_VECTOR_INPUT_SLOTS = 10 };

// Each step gives a vector with a lane of its `type` for each trip. A lane narrower than an int keeps only low bits.
//   IR_PARAMETER  the input `a` in every lane
//   IR_CONSTANT   `bits` in every lane
//   IR_PHI        the total: at first the input `a` in every lane, and then step `b` of the trips before
//   IR_LOAD       elements of type `other` from stream `b`, at `offset`, extended
//   IR_STORE      step `a` to such elements
//   IR_CONVERT    step `a`, from type `other`
//   IR_NARROW     step `a`, to type `other` and back
//   IR_SELECT     step `c` where `a` and `b` meet the condition, which is signed, and else step `d`
//   a shift       of step `a`, by `bits` if `is_single`, and else by step `b`
//   arithmetic    on steps `a`, `b` and `c`. IR_MIN and IR_MAX take integers too
typedef struct {
    IrOp op;
    BasicType type, other;
    uint8_t a, b, c, d;
    uint8_t condition;
    bool is_single; // a PARAMETER is a shift's count, masked already; a LOAD gives one element to every lane
    int32_t offset;
    int64_t bits;
} VectorStep;

struct VectorLoop {
    uint32_t lanes; // in VECTOR_BYTES
    uint32_t stream_count, step_count;
    IrOp reduction; // joins the lanes of the total
    VectorStep steps[MAX_VECTOR_STEPS];
};
