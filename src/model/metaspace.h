// metaspace.h: the memory of class metadata. All of it lies below OS_LOW_LIMIT, so a pointer to it fits 32 bits.
#pragma once

#include "base/arena.h"
#include "os/sync.h"

typedef struct Class Class;

// The metadata that is freed together: a loader's, or that of a hidden class that can be unloaded alone.
typedef struct {
    Mutex lock;
    Arena arena;
} Metaspace;

typedef struct {
    uint32_t bits;
} MetaPointer;

static inline MetaPointer meta_pointer(const void *metadata) { return (MetaPointer){(uint32_t)(uintptr_t)metadata}; }
static inline void *meta_address(MetaPointer pointer) { return (void *)(uintptr_t)pointer.bits; }

void metaspace_setup(void);
extern const ChunkSource metaspace_chunks;

// Zeroed. Thread-safe.
void *metaspace_allocate(Metaspace *space, size_t bytes);
#define METASPACE_NEW(space, Type) ((Type *)metaspace_allocate(space, sizeof(Type)))
#define METASPACE_ARRAY(space, Type, count) ((Type *)metaspace_allocate(space, sizeof(Type) * (size_t)(count)))
void metaspace_free(Metaspace *space);

size_t metaspace_used_bytes(void);
size_t metaspace_capacity(void);
