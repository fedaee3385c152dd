// backend.h: turns a finished graph into machine code for this CPU.
#pragma once

#include "jit/ir.h"

typedef struct MachineCode MachineCode;

// Whether this CPU has an instruction for one of the optional operations: IR_FLOOR, IR_CEIL, IR_RINT and bit counts.
bool backend_supports(IrOp op);

// Touches no Java object and takes no lock. The result is in the graph's arena; NULL leaves the method interpreted.
MachineCode *backend_generate(Graph *graph);
