// barriers.h: the concurrent collector's barriers in compiled code. Between cycles each is one test of a byte.
// Under any other collector these emit nothing.
#pragma once

#include "gc/barrier.h"
#include "jit/memory.h"
#include "jit/x64/generate.h"

// Whether the load, store or atomic operation has one. It is then an instruction of its own.
static inline bool x64_has_barrier(const Node *access) {
    return barriers.is_concurrent && access->access.type == TYPE_REFERENCE && access->inputs[0]->type == VALUE_REF;
}

// The load of a referent has no alias, since the collector writes it too.
static inline bool x64_may_load_referent(const Node *load) { return load->access.alias == ALIAS_UNKNOWN; }

// The load's result must not share a register with its address.
void x64_after_load(Emitter *e, const Instruction *instruction);
// For a store or an atomic operation, whose object is known not to be null.
void x64_before_store(Emitter *e, const Instruction *instruction);

void x64_jump_if_healing(Assembler *a, Label target);
// The body of target_stubs.log_store. It jumps to `full`, with nothing changed, if the thread's log has no room.
void x64_emit_log_store(Assembler *a, Label full);
