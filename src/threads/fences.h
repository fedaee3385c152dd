// fences.h: who pays for the fence between a thread's becoming RUNNING and its looking for a request to poll.
// A thread makes that fence itself until it has made FENCE_LIMIT of them since it last polled. After that it makes
// none, and whoever asks it to stop makes a remote fence instead. So only threads that cross to and from native code at
// a high rate add to the time to stop them.
#pragma once

#include "threads/thread.h"

enum { FENCE_LIMIT = 4096 };

// For a requester, after its request. A thread makes a fence after the count that reaches the limit, so if this is
// false the thread will see the request.
static inline bool thread_skips_fences(const Thread *thread) {
    return __atomic_load_n(&thread->fences, __ATOMIC_SEQ_CST) == FENCE_LIMIT;
}
// Makes the thread RUNNING with a fence, and counts that.
void thread_fence(Thread *t);
