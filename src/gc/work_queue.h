// work_queue.h: the objects that a trace has yet to scan, with work stealing and termination.
// Each worker has a private stack, which costs no synchronisation and can't overflow, and a list of packets that others
// may steal. It offers half its stack as a packet when some worker is idle. Long arrays are offered in slices.
// Termination: one counter holds the workers that have work plus the packets on offer. Only a counted worker can add
// to it, or one that comes late and finds nothing, so the trace is over once it reaches zero.
#pragma once

#include "gc/workers.h"
#include "model/object.h"
#include "os/sync.h"

typedef struct Packet Packet;

typedef struct {
    Ref *top, *base, *end;
    uint32_t worker;
    Mutex lock; // for the packets
    Packet *newest, *oldest;
} CACHE_ALIGNED WorkQueue;

typedef struct {
    Ref *start, *end;
} Slice;

enum { SLICE_SLOTS = 8192 };

extern uint32_t work_idle_count;
// Any thread may set it, to make a trace end early: work_find then offers the worker's stack, and fails.
// The next trace carries on from there. It is cleared only between traces.
extern bool work_is_suspended;

// For the start of a task: the worker counts as having work until work_find fails.
WorkQueue *work_join(uint32_t worker);
// A worker's queue, for filling it before a task. Only worker 0 is sure to take part.
WorkQueue *work_queue_of(uint32_t worker);
// After a collection: frees the stacks that grew large.
void work_trim(void);

// For any thread, at any time. A trace that is just ending may leave them to the next.
void work_offer_objects(const Ref *objects, size_t count);
// Between traces: whether anything is on offer.
bool work_remains(void);

void work_grow(WorkQueue *queue, size_t slots);
// Makes room for `slots` entries above the top.
static inline void work_reserve(WorkQueue *queue, size_t slots) {
    if (UNLIKELY((size_t)(queue->end - queue->top) < slots))
        work_grow(queue, slots);
}
static inline void work_push(WorkQueue *queue, Ref object) {
    work_reserve(queue, 1);
    *queue->top++ = object;
}
static inline bool work_is_empty(const WorkQueue *queue) { return queue->top == queue->base; }

void work_offer_stack(WorkQueue *queue);
// Offers all of the stack.
void work_offer_all(WorkQueue *queue);
// Call it often.
static inline void work_share(WorkQueue *queue) {
    if (UNLIKELY(LOAD_RELAXED(work_idle_count)) && queue->top - queue->base > 1 && !LOAD_RELAXED(queue->newest))
        work_offer_stack(queue);
}
// Offers all of the slice but a first part of at most SLICE_SLOTS, which it returns.
Slice work_split(WorkQueue *queue, Slice slice);
// For a worker whose stack is empty: refills it, or gives a slice to scan, which is otherwise empty.
// False when the trace is over.
bool work_find(WorkQueue *queue, Slice *slice);
