#include "gc/concurrent/root_scan.h"
#include "gc/concurrent/evacuation.h"
#include "gc/concurrent/phases.h"
#include "gc/concurrent/store_log.h"
#include "gc/concurrent/tracing.h"
#include "gc/host.h"
#include "gc/marking.h"
#include "gc/roots.h"
#include "threads/safepoint.h"

enum { THREADS_FOR_EACH_WORKER = 50 };

static uint32_t cycle_number; // never 0
static RootSet marking_set;

static void evacuate_root(Ref *slot, void *buffer) {
    if (is_evacuating(*slot))
        *slot = evacuate(buffer, *slot);
}

static void refresh_stack(Thread *thread) {
    thread_visit_handles(thread, evacuate_root, &current_thread->copy_buffer);
    gc_host->visit_frames(thread, evacuate_root, &current_thread->copy_buffer);
}

void root_scan_begin(bool unloads_classes) {
    thread_refresh_stack = refresh_stack;
    cycle_number = MAX(cycle_number + 1, 1);
    marking_set = (unloads_classes ? ROOTS_FOR_MARKING : ROOTS_FOR_COPYING) & ~ROOTS_THREADS;
    if (unloads_classes)
        roots_flag_unloadable_classes();
}

static void marking_task(uint32_t worker) {
    roots_visit(marking_push_slot, work_queue_of(worker));
    work_offer_all(work_queue_of(worker));
}

void root_scan_mark_globals(void) {
    roots_prepare(marking_set);
    marking_task(0);
    phases_end_part(PART_CODE_ROOTS);
}

static bool has_run(const Thread *thread) { return LOAD_RELAXED(thread->scanned_in) != cycle_number; }

void root_scan_mark_threads(void) {
    roots_prepare(marking_set & ROOTS_THREAD_METADATA);
    uint32_t count = 0;
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (has_run(thread) || thread == current_thread) {
            store_log_flush(thread);
            roots_add_thread(thread);
            thread->scanned_in = cycle_number;
            count++;
        }
    workers_run(MIN(1 + count / THREADS_FOR_EACH_WORKER, workers_limit()), marking_task);
    phases_end_part(PART_THREAD_ROOTS);
}

// Only a thread whose log is empty may be left out of the pause.
static void scan(Thread *thread, UNUSED void *context) {
    roots_visit_thread(thread, marking_set, marking_push_slot, work_queue_of(0));
    if (store_log_is_empty(thread))
        STORE_RELAXED(thread->scanned_in, cycle_number);
}

static void flush_and_scan(Thread *thread, void *context) {
    store_log_flush(thread);
    scan(thread, context);
}

void root_scan_handshake(Thread *t, bool flushes_logs) {
    t->scanned_in = 0; // it logs stores of its own, and is never stopped
    handshake_each(t, has_run, flushes_logs ? flush_and_scan : scan);
    work_offer_all(work_queue_of(0));
}

void root_scan_evacuate(void) {
    Tlab *buffer = evacuation_buffer(0);
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        thread->copy_buffer = (Tlab){0}; // its region may be in the set
        thread->has_stale_stack = thread != current_thread;
        thread_visit_shared_roots(thread, evacuate_root, buffer);
    }
    phases_end_part(PART_THREAD_ROOTS);
    roots_visit_alone(ROOTS_ALL & ~ROOTS_THREADS, evacuate_root, buffer);
    phases_end_part(PART_CODE_ROOTS);
}

static bool has_stale_stack(const Thread *thread) { return LOAD_ACQUIRE(thread->has_stale_stack); }

// A handshake refreshes its target by itself.
static void do_nothing(UNUSED Thread *thread, UNUSED void *context) {}

void root_scan_refresh_stacks(Thread *t) { handshake_each(t, has_stale_stack, do_nothing); }
