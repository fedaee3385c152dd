// heap.h: the Java heap, as the rest of the VM sees it.
#pragma once

#include "threads/handles.h"

// Reserves the heap that the options ask for. On failure, appends one clear message.
bool heap_setup(Buffer *error);

// Collects if it must. Returns zeroed memory that the caller makes an object before it next polls,
// or NULL when the heap is exhausted. Throws nothing.
void *heap_allocate_slow(Thread *t, size_t bytes);

// `bytes` is a multiple of 8.
static inline void *heap_allocate(Thread *t, size_t bytes) {
    uint8_t *start = t->tlab.top;
    if (UNLIKELY(bytes > (size_t)(t->tlab.end - start)))
        return heap_allocate_slow(t, bytes);
    t->tlab.top = start + bytes;
    return start;
}
// For a thread that is about to detach. Never polls.
void heap_retire_thread(Thread *t);
// All that the thread has allocated. Exact for the caller, and for a thread that is stopped.
static inline uint64_t heap_allocated_by(const Thread *thread) {
    size_t unused = (size_t)(LOAD_RELAXED(thread->tlab.end) - LOAD_RELAXED(thread->tlab.top));
    uint64_t given = LOAD_RELAXED(thread->allocated_bytes);
    return unused <= given ? given - unused : given;
}

static inline size_t array_size(BasicType component, int32_t length) {
    return align_up(ARRAY_DATA_OFFSET + ((size_t)length << type_log2_size(component)), OBJECT_ALIGNMENT);
}

// A full collection, as for System.gc().
void heap_collect(Thread *t);

// Positive, and within 31 bits. None of these polls.
int32_t heap_identity_hash(Object *object);
// A pinned object doesn't move. Pins nest.
void heap_pin(Object *object);
void heap_unpin(Object *object);

size_t heap_max_bytes(void);
size_t heap_committed_bytes(void);
size_t heap_used_bytes(void);
