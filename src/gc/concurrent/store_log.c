#include "gc/concurrent/store_log.h"
#include "base/options.h"
#include "gc/concurrent/evacuation.h"
#include "gc/concurrent/tracing.h"
#include "gc/work_queue.h"

enum { LOG_ENTRIES = 1024, OFFER_SIZE = 256 };

// Returns what the marker must still be told of, or null.
static ALWAYS_INLINE uint64_t filter_value(Thread *thread, Ref ref) {
    if (bitmap_test(marks.live, ref.bits))
        return 0;
    if (is_evacuating(ref))
        ref = evacuate(&thread->copy_buffer, ref);
    if (liveness_is_new(ref))
        ref = tracing_mark_new(ref);
    return bitmap_test(marks.live, ref.bits) ? 0 : ref.bits;
}

// Two fingers: one reads each entry, and the other writes what is left of it, as values.
static void filter(Thread *thread) {
    StoreLog *log = &thread->store_log;
    bool has_slots = barriers.state & BARRIER_LOGS_SLOTS;
    // Either the stores are seen by a marker that comes later, or its marks are seen here.
    atomic_thread_fence(memory_order_seq_cst);
    uint64_t *kept = log->base;
    for (const uint64_t *entry = log->base; entry < log->top; entry++) {
        uint64_t values = *entry;
        if (has_slots)
            values = bitmap_test(marks.live, values >> REF_SHIFT) ? LOAD_RELAXED(((const Ref *)values)->bits) : 0;
        *kept = filter_value(thread, (Ref){(uint32_t)values}) | filter_value(thread, (Ref){(uint32_t)(values >> 32)})
                                                                    << 32;
        kept += *kept != 0;
    }
    log->top = kept;
}

static void hand_over(StoreLog *log) {
    Ref objects[OFFER_SIZE];
    for (const uint64_t *entry = log->base; entry < log->top;) {
        size_t count = 0;
        for (; entry < log->top && count + 2 <= OFFER_SIZE; entry++)
            for (uint64_t values = *entry; values; values >>= 32)
                if ((uint32_t)values)
                    objects[count++] = (Ref){(uint32_t)values};
        work_offer_objects(objects, count);
    }
    log->top = log->base;
    log->shortcuts = 0;
}

void store_log_flush(Thread *thread) {
    if (store_log_is_empty(thread))
        return;
    filter(thread);
    hand_over(&thread->store_log);
}

void store_log_free(Thread *t) {
    store_log_flush(t);
    free(t->store_log.base);
    t->store_log = (StoreLog){0};
}

// A log that filtering leaves half empty is kept, but not for ever: it could hide a large structure until final mark.
static void make_room(Thread *t) {
    StoreLog *log = &t->store_log;
    if (!log->base) {
        log->base = log->top = memory_resize(NULL, LOG_ENTRIES * sizeof *log->base);
        log->end = log->base + LOG_ENTRIES;
        return;
    }
    filter(t);
    bool is_overdue = options.shortcut_limit > 0 && ++log->shortcuts >= options.shortcut_limit;
    if (is_overdue || log->top - log->base > LOG_ENTRIES / 2 || barriers.state & BARRIER_LOGS_SLOTS)
        hand_over(log);
}

// Room is made first, so that no entry is looked at before its store has happened.
void barrier_log(Ref *slot, Ref value) {
    StoreLog *log = &current_thread->store_log;
    if (log->top == log->end)
        make_room(current_thread);
    bool logs_slots = barriers.state & BARRIER_LOGS_SLOTS;
    *log->top++ = logs_slots ? (uintptr_t)slot : LOAD_RELAXED(slot->bits) | (uint64_t)value.bits << 32;
}
