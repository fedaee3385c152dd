// induction.h: recognises the counters of loops.
#pragma once

#include "jit/cfg.h"
#include "jit/facts.h"
#include "jit/graph.h"

// What every trip round the loop adds to this phi of its header, or 0 if it isn't an i32 counter.
static inline int32_t counter_step(const Node *phi) {
    int64_t step = 0;
    for (uint32_t i = 1; phi->type == VALUE_I32 && i < phi->input_count; i++) {
        Node *next = node_resolve(phi->inputs[i]);
        if (next->op != IR_ADD || node_resolve(next->inputs[0]) != phi || next->inputs[1]->op != IR_CONSTANT ||
            (step && step != next->inputs[1]->bits))
            return 0;
        step = next->inputs[1]->bits;
    }
    return (int32_t)step;
}

// A loop of two blocks. The header has only phis, and the test that the counter has not reached or passed the limit.
typedef struct {
    Block *header, *body;
    Node *counter, *limit;
    int32_t step;
} SimpleLoop;

// False for any other loop, and for one with fewer trips than these on average.
bool induction_match_simple_loop(const Loop *loop, float min_trips, SimpleLoop *simple);
