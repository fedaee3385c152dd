// thread_snapshot.h: what all Java threads were doing at one instant, for thread dumps and the management interface.
// Its handles belong to the caller's scope.
#pragma once

#include "runtime/backtrace.h"
#include "runtime/park.h"

enum { NO_FRAME = -1 };

typedef struct {
    Handle object;
    int32_t frame; // the index in the capture of the frame that entered it; NO_FRAME for JNI's, or if it is not known
    bool is_released; // for the time of an Object.wait
} HeldMonitor;

typedef struct ThreadRecord {
    Handle object;
    int64_t id;
    int32_t os_id;
    ThreadStatus status;
    bool is_suspended, is_in_native;
    bool is_deadlocked;
    Delays blocked, waited;           // the times include any delay that is under way
    Handle blocker;                   // the monitor or synchronizer that it waits for; may hold null
    const struct ThreadRecord *owner; // of the blocker, or NULL
    StackCapture stack;
    LIST_OF(HeldMonitor) monitors; // the latest first
    LIST_OF(Handle) synchronizers; // the AbstractOwnableSynchronizers that it owns
    struct ThreadRecord *carried;  // the virtual thread on this one, or NULL. The two share a status and a blocker
} ThreadRecord;

typedef LIST_OF(ThreadRecord) ThreadSnapshot;

// Finding the synchronizers that threads own takes a walk of the heap.
void thread_snapshot_take(Thread *t, ThreadSnapshot *snapshot, uint32_t max_depth, bool with_synchronizers);
// Dumps show a released monitor as locked, while the management interface lists only those that are owned.
void thread_snapshot_drop_released_monitors(ThreadSnapshot *snapshot);
void thread_snapshot_free(ThreadSnapshot *snapshot);
#define THREAD_SNAPSHOT(name) ON_SCOPE_EXIT(thread_snapshot_free) ThreadSnapshot name = {0}

// Of one thread, which may be virtual. Such a one gets only its status, stack and monitors and any monitor as blocker,
// and the result is its carrier, if it has one. The record must be freed. If the thread is not alive, its status is
// STATUS_NEW or STATUS_TERMINATED.
Object *thread_record_take(Thread *t, ThreadRecord *record, Handle thread);
void thread_record_free(ThreadRecord *record);

// The thread that keeps this one from going on, or NULL.
const ThreadRecord *thread_record_waits_for(const ThreadRecord *record, bool monitors_only);
// Sets is_deadlocked for the threads on a cycle, and returns how many there are.
uint32_t thread_snapshot_find_deadlocks(ThreadSnapshot *snapshot, bool monitors_only);
