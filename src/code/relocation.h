// relocation.h: the words of machine code that differ from one process to the next.
// Code with these words made neutral is "detached", and can be attached anywhere in the cache of the same build.
#pragma once

#include "code/code_cache.h"

typedef enum {
    // These name metadata, which a running frame keeps from being unloaded.
    RELOCATION_CLASS,
    RELOCATION_CLASS_INDEX,
    RELOCATION_HEADER, // of a new object
    RELOCATION_METHOD,
    // These are a fixed distance from some base.
    RELOCATION_STUB,   // relative to the code
    RELOCATION_OBJECT, // likewise, in the code's table
    RELOCATION_CLASS_TABLES,
    RELOCATION_CARD_TABLE,
    RELOCATION_DISPATCH_CACHE,
    RELOCATION_FUNCTION, // or variable; the only one that takes eight bytes
} RelocationKind;

enum { RELOCATION_KIND_BITS = 4 };
typedef struct {
    uint32_t kind : RELOCATION_KIND_BITS, offset : 32 - RELOCATION_KIND_BITS;
} Relocation;

static inline bool relocation_names_metadata(Relocation relocation) { return relocation.kind <= RELOCATION_METHOD; }
// A Method for RELOCATION_METHOD, and otherwise a Class.
void *relocation_metadata(const uint8_t *instructions, Relocation relocation);
void relocation_set_metadata(uint8_t *instructions, Relocation relocation, const void *metadata);

// False if it calls a function of another library.
bool code_can_detach(const CompiledCode *code);
// Copies `space.size` bytes, with zero in the words that name metadata.
void code_detach(const CompiledCode *code, uint8_t *instructions);
// Between code_new and code_publish. Then the caller sets those words.
void code_attach(const CompiledCode *code, const uint8_t *instructions);
