#include "gc/allocation.h"
#include "base/options.h"
#include "gc/heap.h"

enum { MIN_TLAB = 1024, MAX_TLAB = 32 * 1024, STRESS_TLAB = 1024 };

Space eden = {.kind = REGION_EDEN};

void allocation_retire_buffer(Thread *thread) {
    if (!thread->tlab.end)
        return;
    thread->allocated_bytes = heap_allocated_by(thread);
    thread->tlab = (Tlab){0};
}

static uint8_t *accept(Thread *t, Chunk chunk) {
    if (chunk.start && !chunk.is_zero)
        memset(chunk.start, 0, chunk.bytes);
    t->allocated_bytes += chunk.bytes;
    return chunk.start;
}

// Buffers grow with what the thread has allocated, and are zeroed one at a time, which leaves them in the cache.
void *allocation_try(Thread *t, size_t bytes) {
    if (bytes > LARGE_OBJECT_SIZE)
        return accept(t, space_take_large(&eden, bytes));
    size_t buffer_bytes = MIN(align_down(t->allocated_bytes / 8, MIN_TLAB) + MIN_TLAB, (size_t)MAX_TLAB);
    if (options.collect_every)
        buffer_bytes = STRESS_TLAB;
    if (bytes > buffer_bytes / 4)
        return accept(t, space_take(&eden, bytes, bytes));
    Chunk chunk = space_take(&eden, bytes, buffer_bytes);
    if (!chunk.start)
        return NULL;
    allocation_retire_buffer(t);
    t->tlab = (Tlab){chunk.start + bytes, chunk.start + chunk.bytes};
    return accept(t, chunk);
}

bool allocation_stress_is_due(void) {
    static uint64_t calls;
    return options.collect_every > 0 &&
           __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED) % (uint64_t)options.collect_every == 0;
}
