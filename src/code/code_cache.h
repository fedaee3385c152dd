// code_cache.h: the memory of machine code, and of the tables of objects that the code reads.
// No page is writable and executable at one address. Every table lies within 2 GB of all code.
// Taking and freeing need class_hierarchy_lock or a safepoint; looking up an address needs nothing.
#pragma once

#include "code/extents.h"
#include "model/class.h"

enum { CODE_ALIGNMENT = 128 };

typedef struct {
    const uint8_t *start;
    Ref *objects;
    uint32_t size, object_count;
} CodeSpace;

// Remembers what interface calls selected. The word at (the receiver's class index + the called method's bias) is zero,
// or holds a called Method in its low half and the selected one in its high half. The first to come keeps the word.
// It lies below OS_LOW_LIMIT.
extern uint64_t *dispatch_cache;
enum { DISPATCH_BIAS_MASK = (1 << 15) - 1 };
static inline uint32_t dispatch_cache_bias(const Method *method) {
    return (method->name->hash + method->holder->name->hash) & DISPATCH_BIAS_MASK;
}
// At a safepoint, before any class index or method is reused.
void dispatch_cache_clear(void);

void code_cache_setup(void);
// False if the cache is full. `owner` is NULL for stubs.
bool code_cache_take(CompiledCode *owner, uint32_t size, uint32_t object_count, CodeSpace *space);
uint8_t *code_cache_writable(const CodeSpace *space);
void code_cache_free(const CodeSpace *space);
// The bytes that hold code, those that ever have, and the limit. Takes class_hierarchy_lock.
void code_cache_measure(size_t *used, size_t *touched, size_t *capacity);
// NULL for an address in a stub, or outside the cache. Safe in a signal handler.
CompiledCode *code_cache_owner(const void *address);
