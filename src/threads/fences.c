#include "threads/fences.h"
#include <errno.h>

// An exit has to wait for the preparation of remote fences, so a process that makes few fences never begins it.
enum { FENCES_BEFORE_PREPARING = 16 * FENCE_LIMIT, PREPARER_STACK_BYTES = 256 * KB };

static bool has_remote_fence;

static void prepare(UNUSED void *argument) { STORE_RELEASE(has_remote_fence, os_prepare_remote_fence()); }

static NO_INLINE uint32_t count_after_limit(void) {
    static uint64_t total;
    if (LOAD_ACQUIRE(has_remote_fence))
        return FENCE_LIMIT;
    int saved = errno; // as in futex_wait
    if (__atomic_add_fetch(&total, FENCE_LIMIT, __ATOMIC_RELAXED) == FENCES_BEFORE_PREPARING)
        os_thread_start("Fence Preparer", PREPARER_STACK_BYTES, prepare, NULL);
    errno = saved;
    return 0;
}

void thread_fence(Thread *t) {
    STORE_RELAXED(t->fences, t->fences + 1 < FENCE_LIMIT ? t->fences + 1 : count_after_limit());
    __atomic_store_n(&t->state, THREAD_RUNNING, __ATOMIC_SEQ_CST);
}
