#include "gc/workers.h"
#include "base/options.h"
#include "os/machine.h"
#include "os/sync.h"

enum { WORKER_STACK_SIZE = 512 * 1024, SPINS = 256, YIELDS = 256, NAP_NANOS = 50000 };

static struct {
    Mutex lock;
    Condition opened;
    void (*task)(uint32_t worker);
    uint32_t started;      // threads, not counting worker 0
    uint32_t joined, room; // in the current task, counting worker 0. There is no room once it is closed
    uint32_t finished;
    uint64_t task_number;
} gang;

static int64_t busy_nanos[MAX_WORKERS];
static int32_t os_ids[MAX_WORKERS];
static uint32_t os_id_count; // under the lock

uint32_t workers_limit(void) {
    static uint32_t processors;
    if (options.gc_threads > 0)
        return (uint32_t)MIN(options.gc_threads, MAX_WORKERS);
    if (!processors)
        processors = os_processor_count();
    return processors <= 8 ? processors : MIN(8 + (processors - 8) * 5 / 8, MAX_WORKERS);
}

static void run_timed(void (*task)(uint32_t worker), uint32_t worker) {
    int64_t start = os_monotonic_nanos();
    task(worker);
    busy_nanos[worker] += os_monotonic_nanos() - start;
}

static void serve(UNUSED void *argument) {
    mutex_lock(&gang.lock);
    os_ids[os_id_count++] = os_thread_id();
    mutex_unlock(&gang.lock);
    for (uint64_t done = 0;;) {
        mutex_lock(&gang.lock);
        while (gang.joined >= gang.room || gang.task_number == done)
            condition_wait(&gang.opened, &gang.lock);
        done = gang.task_number;
        uint32_t worker = gang.joined++;
        mutex_unlock(&gang.lock);
        run_timed(gang.task, worker);
        __atomic_fetch_add(&gang.finished, 1, __ATOMIC_RELEASE);
    }
}

static void open_task(uint32_t count, void (*task)(uint32_t worker)) {
    mutex_lock(&gang.lock);
    gang.task = task;
    gang.task_number++;
    gang.joined = 1;
    gang.finished = 0;
    gang.room = count;
    mutex_unlock(&gang.lock);
    condition_broadcast(&gang.opened);
    while (gang.started + 1 < count && os_thread_start("GC Worker", WORKER_STACK_SIZE, serve, NULL))
        gang.started++;
}

// Returns how many others took part.
static uint32_t close_task(void) {
    LOCKED(&gang.lock);
    gang.room = 0;
    return gang.joined - 1;
}

void workers_run(uint32_t count, void (*task)(uint32_t worker)) {
    if (count > 1)
        open_task(count, task);
    run_timed(task, 0);
    if (count > 1) {
        uint32_t others = close_task();
        for (uint32_t attempts = 0; LOAD_ACQUIRE(gang.finished) < others;)
            worker_back_off(&attempts);
    }
}

static void nap(void) {
    Mutex mutex = {0};
    Condition never = {0};
    LOCKED(&mutex);
    condition_wait_until(&never, &mutex, os_monotonic_nanos() + NAP_NANOS);
}

void worker_back_off(uint32_t *attempts) {
    uint32_t attempt = (*attempts)++;
    if (attempt < SPINS)
        return;
    if (attempt < SPINS + YIELDS)
        os_thread_yield();
    else
        nap();
}

void worker_await(uint32_t worker, const uint32_t *flag, uint32_t value) {
    if (LOAD_ACQUIRE(*flag) >= value)
        return;
    int64_t start = os_monotonic_nanos();
    for (uint32_t attempts = 0; LOAD_ACQUIRE(*flag) < value;)
        worker_back_off(&attempts);
    worker_note_idle(worker, os_monotonic_nanos() - start);
}

int64_t worker_busy_nanos(uint32_t worker) { return busy_nanos[worker]; }

void worker_note_idle(uint32_t worker, int64_t nanos) { busy_nanos[worker] -= nanos; }

int64_t workers_cpu_nanos(void) {
    LOCKED(&gang.lock);
    int64_t total = 0;
    for (uint32_t i = 0; i < os_id_count; i++)
        total += os_thread_cpu_nanos(os_ids[i], false);
    return total;
}

void workers_reset_times(void) {
    for (uint32_t worker = 0; worker < MAX_WORKERS; worker++)
        busy_nanos[worker] = 0;
}
