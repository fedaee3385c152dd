#include "gc/work_queue.h"
#include "os/machine.h"
#include <stdlib.h>
#include <string.h>

enum { SMALL_STACK = 4 * SLICE_SLOTS, MAX_PACKET = 16384 };

struct Packet {
    Packet *older, *newer;
    Slice slice;
    size_t count;
    Ref objects[];
};

CACHE_ALIGNED uint32_t work_idle_count;
bool work_is_suspended;
static CACHE_ALIGNED uint32_t outstanding;
static WorkQueue queues[MAX_WORKERS];

WorkQueue *work_queue_of(uint32_t worker) {
    queues[worker].worker = worker;
    return &queues[worker];
}

WorkQueue *work_join(uint32_t worker) {
    __atomic_fetch_add(&outstanding, 1, __ATOMIC_SEQ_CST);
    return work_queue_of(worker);
}

void work_trim(void) {
    for (WorkQueue *queue = queues; queue < queues + workers_limit(); queue++)
        if (queue->end - queue->base > SMALL_STACK) {
            free(queue->base);
            queue->base = queue->top = queue->end = NULL;
        }
}

void work_grow(WorkQueue *queue, size_t slots) {
    size_t count = (size_t)(queue->top - queue->base);
    size_t capacity = MAX(2 * (count + slots), (size_t)SMALL_STACK);
    queue->base = memory_resize(queue->base, capacity * sizeof(Ref));
    queue->top = queue->base + count;
    queue->end = queue->base + capacity;
}

static Packet *packet_new(Slice slice, size_t count) {
    Packet *packet = memory_resize(NULL, sizeof(Packet) + count * sizeof(Ref));
    *packet = (Packet){.slice = slice, .count = count};
    return packet;
}

static void offer(WorkQueue *queue, Packet *packet) {
    __atomic_fetch_add(&outstanding, 1, __ATOMIC_SEQ_CST);
    LOCKED(&queue->lock);
    packet->older = queue->newest;
    *(packet->older ? &packet->older->newer : &queue->oldest) = packet;
    STORE_RELAXED(queue->newest, packet);
}

// The owner takes the newest packet, and a thief the oldest, which stands for the most work.
static Packet *take(WorkQueue *queue, bool is_owner) {
    if (!LOAD_RELAXED(queue->newest))
        return NULL;
    LOCKED(&queue->lock);
    Packet *packet = is_owner ? queue->newest : queue->oldest;
    if (packet) {
        *(packet->older ? &packet->older->newer : &queue->oldest) = packet->newer;
        STORE_RELAXED(*(packet->newer ? &packet->newer->older : &queue->newest), packet->older);
    }
    return packet;
}

// The bottom of the stack goes, for the same reason.
void work_offer_stack(WorkQueue *queue) {
    size_t size = (size_t)(queue->top - queue->base), count = MIN(size / 2, (size_t)MAX_PACKET);
    Packet *packet = packet_new((Slice){0}, count);
    memcpy(packet->objects, queue->base, count * sizeof(Ref));
    size_t moved = size <= 4 * count ? size - count : count;
    memmove(queue->base, queue->top - moved, moved * sizeof(Ref));
    queue->top -= count;
    offer(queue, packet);
}

void work_offer_objects(const Ref *objects, size_t count) {
    if (count == 0)
        return;
    Packet *packet = packet_new((Slice){0}, count);
    memcpy(packet->objects, objects, count * sizeof(Ref));
    offer(&queues[0], packet);
}

void work_offer_all(WorkQueue *queue) {
    work_offer_objects(queue->base, (size_t)(queue->top - queue->base));
    queue->top = queue->base;
}

bool work_remains(void) { return LOAD_ACQUIRE(outstanding) != 0; }

Slice work_split(WorkQueue *queue, Slice slice) {
    while (slice.end - slice.start > SLICE_SLOTS) {
        Ref *middle = slice.start + (slice.end - slice.start) / 2;
        offer(queue, packet_new((Slice){middle, slice.end}, 0));
        slice.end = middle;
    }
    return slice;
}

// For a worker that is not counted: the packet's count becomes its own.
static Packet *steal(uint32_t worker) {
    int64_t start = os_monotonic_nanos();
    __atomic_fetch_add(&work_idle_count, 1, __ATOMIC_RELAXED);
    Packet *packet = NULL;
    for (uint32_t attempts = 0; !packet && work_remains() && !LOAD_RELAXED(work_is_suspended);) {
        worker_back_off(&attempts);
        for (uint32_t i = 1; i <= workers_limit() && !packet; i++)
            packet = take(&queues[(worker + i) % workers_limit()], false);
    }
    __atomic_fetch_sub(&work_idle_count, 1, __ATOMIC_RELAXED);
    worker_note_idle(worker, os_monotonic_nanos() - start);
    return packet;
}

bool work_find(WorkQueue *queue, Slice *slice) {
    if (UNLIKELY(LOAD_RELAXED(work_is_suspended))) {
        work_offer_all(queue);
        __atomic_fetch_sub(&outstanding, 1, __ATOMIC_SEQ_CST);
        return false;
    }
    Packet *packet = take(queue, true);
    // Either the packet leaves the count, or the worker does.
    if (__atomic_sub_fetch(&outstanding, 1, __ATOMIC_SEQ_CST) && !packet)
        packet = steal(queue->worker);
    if (!packet)
        return false;
    *slice = work_split(queue, packet->slice);
    work_reserve(queue, packet->count + 1);
    memcpy(queue->top, packet->objects, packet->count * sizeof(Ref));
    queue->top += packet->count;
    free(packet);
    return true;
}
