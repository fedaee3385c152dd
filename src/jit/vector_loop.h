// vector_loop.h: the body of an IR_VECTOR_LOOP, which does the first trips of a simple loop several at a time.
// The node's inputs are the number of trips, a multiple of the lanes and maybe 0; then an array and the index of its
// first element (which may be negative) for each stream; then the scalars. Every access is in bounds, and two that can
// meet in one array do so in the same lane. Its value, if it has one, is the sum of all that the last step gave.
#pragma once

#include "jit/ir.h"

enum { VECTOR_BYTES = 32, MAX_VECTOR_STEPS = 14, MAX_VECTOR_INPUT_SLOTS = 10 };

typedef struct {
    // IR_LOAD or IR_STORE (of step `a`) in stream `b`, at `offset`; IR_PARAMETER, the input `a` in every lane;
    // IR_CONSTANT, `bits` in every lane; or arithmetic on steps `a` and `b`. A shift's count is a PARAMETER or
    // CONSTANT, masked already.
    IrOp op;
    uint8_t a, b;
    bool is_shift_count;
    int32_t offset;
    int64_t bits;
} VectorStep;

struct VectorLoop {
    BasicType element; // the same size in every stream; integer steps keep only that many bits
    uint32_t stream_count, step_count;
    VectorStep steps[MAX_VECTOR_STEPS];
};
