// describe.h: writes the records of code/site.h, from where the allocator has put each value.
#pragma once

#include "code/compiled_code.h"
#include "jit/lir/lir.h"

// Starts as {.lir = ..., .writer.arena = ...}.
typedef struct {
    Lir *lir;
    RecordWriter writer;
    CodeDescription description;
    uint32_t last_virtual_objects;
} Describer;

// The site at which `node` deoptimises or is stopped, while `instruction` runs. It has no landing pad yet.
Site describe_site(Describer *describer, const Instruction *instruction, const Node *node, SiteKind kind);
// In the order of their offsets.
void describe_add_site(Describer *describer, uint32_t code_offset, const Site *site, const Instruction *instruction);
