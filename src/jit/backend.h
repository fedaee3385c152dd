// backend.h: turns a finished graph into machine code for this CPU.
#pragma once

#include "code/compiled_code.h"
#include "jit/vector_loop.h"

typedef struct MachineCode MachineCode;

// Whether this CPU has an instruction for one of the optional operations: IR_FLOOR, IR_CEIL, IR_RINT, IR_FMA, bit
// counts and IR_VECTOR_LOOP.
bool backend_supports(IrOp op);
// Whether a vector loop can have this step of arithmetic or conversion.
bool backend_has_vector_step(const VectorStep *step);

// Tells apart the CPUs for which different code is made.
uint64_t backend_environment(void);

// Disassembles it to standard output.
void backend_print(const CompiledCode *code, const char *name);

// Touches no Java object and takes no lock. The result is in the graph's arena; NULL leaves the method interpreted.
MachineCode *backend_generate(Graph *graph);

// Copies the code into the cache and makes it the method's, or its loop's. `objects` goes by ObjectConstant.number.
// NULL if a dependency no longer holds or the cache is full. It may poll first; the result is good until the next poll.
CompiledCode *backend_install(Thread *t, Graph *graph, MachineCode *machine_code, const Handle *objects,
                              const Dependency *dependencies, uint32_t dependency_count);
