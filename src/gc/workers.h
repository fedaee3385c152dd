// workers.h: the threads of a collection. The thread that collects is worker 0; the others start when first wanted.
// A task never waits for a worker to wake: one that comes late takes no part. So tasks claim their work piece by piece.
#pragma once

#include "base/base.h"

enum { MAX_WORKERS = 64 };
#define CACHE_ALIGNED __attribute__((aligned(128)))

// How many there may be, from the options and the processors.
uint32_t workers_limit(void);
// Runs `task` on the caller and on up to `count - 1` others, and returns when all who began it have ended.
void workers_run(uint32_t count, void (*task)(uint32_t worker));

// Hands out the numbers below `end`, each once, in rising order.
typedef struct {
    uint32_t next, end;
} CACHE_ALIGNED Claims;

static inline bool claims_take(Claims *claims, uint32_t *number) {
    *number = __atomic_fetch_add(&claims->next, 1, __ATOMIC_RELAXED);
    return *number < claims->end;
}

// One step of waiting for another worker: it spins at first, then yields, then sleeps. `attempts` starts at 0.
void worker_back_off(uint32_t *attempts);
// Waits until `*flag`, which another worker sets with release order, reaches `value`.
void worker_await(uint32_t worker, const uint32_t *flag, uint32_t value);

// The time that a worker spent in tasks and not waiting, since the last reset.
int64_t worker_busy_nanos(uint32_t worker);
void worker_note_idle(uint32_t worker, int64_t nanos);
void workers_reset_times(void);
// The processor time that all but worker 0 have used.
int64_t workers_cpu_nanos(void);
