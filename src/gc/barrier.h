// barrier.h: every load and store of a reference in the heap. None of these polls.
// Compiled code expands the same barriers from `barriers`.
#pragma once

#include "model/object.h"

enum { CARD_SHIFT = 9, CARD_DIRTY = 1 };

// What a concurrent cycle needs of the program. It changes only in a pause.
enum {
    BARRIER_HEALS = 1 << 0,       // a slot may hold an object that has moved or is about to, which no load may return
    BARRIER_LOGS_SLOTS = 1 << 1,  // a store logs the slot's address
    BARRIER_LOGS_VALUES = 1 << 2, // a store logs the old value in the low half of an entry, and the new in the high
    BARRIER_HIDES_DEAD = 1 << 3,  // references are being cleared, and a load of a dead referent gives null
    BARRIER_LOADS = BARRIER_HEALS | BARRIER_HIDES_DEAD,
    BARRIER_LOGS = BARRIER_LOGS_SLOTS | BARRIER_LOGS_VALUES,
    BARRIER_REGION_SHIFT = 16, // from a Ref to its region
};

// For compiled code, below OS_LOW_LIMIT.
typedef struct {
    uint8_t state;
    __attribute__((aligned(64))) bool is_evacuating[1 << (32 - BARRIER_REGION_SHIFT)]; // by region
} BarrierTables;

typedef struct {
    uint8_t state;
    bool is_concurrent;    // otherwise `state` is always 0; if so, cards mean nothing
    BarrierTables *tables; // only then
    // After a reference is stored at address A, card_table[A >> CARD_SHIFT] is set to CARD_DIRTY. The table lies below
    // OS_LOW_LIMIT. For a field of an instance or mirror, A may be the object's own address instead; not for an
    // element. A store of null needs no mark, nor does a store to an object that came from the thread's buffer since it
    // last polled. An object from heap_allocate_slow is as good as one from the buffer.
    uint8_t *card_table;
} Barriers;

extern Barriers barriers;

// Before any machine code is made, and before heap_setup.
void barriers_setup(void);

// Defined by the concurrent collector, for a RUNNING thread.
// Makes the slot hold its object's current address, and returns that, or null for a dead referent.
__attribute__((cold)) Ref barrier_heal(Ref *slot);
// Comes just before the store, with no poll between them.
__attribute__((cold)) void barrier_log(Ref *slot, Ref value);

static inline Ref barrier_load(Ref *slot) {
    return UNLIKELY(barriers.state & BARRIER_LOADS) ? barrier_heal(slot) : (Ref){LOAD_RELAXED(slot->bits)};
}
static inline void barrier_before_store(Ref *slot, const Object *value) {
    if (UNLIKELY(barriers.state & BARRIER_LOGS))
        barrier_log(slot, object_ref(value));
}

static inline Object *heap_load(const Object *object, size_t offset) {
    return ref_object(barrier_load(&OBJECT_FIELD(Ref, object, offset)));
}
// Writing a card that is dirty already would take its cache line from other threads.
static inline void heap_note_store(const Object *object, size_t offset) {
    uint8_t *card = &barriers.card_table[((uintptr_t)object + offset) >> CARD_SHIFT];
    if (*card != CARD_DIRTY)
        *card = CARD_DIRTY;
}
// A release store, so that an object's header is visible before the object is.
static inline void heap_store(Object *object, size_t offset, const Object *value) {
    barrier_before_store(&OBJECT_FIELD(Ref, object, offset), value);
    STORE_RELEASE(OBJECT_FIELD(uint32_t, object, offset), object_ref(value).bits);
    heap_note_store(object, offset);
}
// Sequentially consistent. Returns what the field held.
static inline Object *heap_compare_exchange(Object *object, size_t offset, const Object *expected,
                                            const Object *value) {
    barrier_load(&OBJECT_FIELD(Ref, object, offset));
    barrier_before_store(&OBJECT_FIELD(Ref, object, offset), value);
    uint32_t found = object_ref(expected).bits;
    if (__atomic_compare_exchange_n(&OBJECT_FIELD(uint32_t, object, offset), &found, object_ref(value).bits, false,
                                    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        heap_note_store(object, offset);
    return ref_object((Ref){found});
}

static inline size_t element_offset(int32_t index) { return ARRAY_DATA_OFFSET + (size_t)index * sizeof(Ref); }
static inline Object *heap_load_element(const Object *array, int32_t index) {
    return heap_load(array, element_offset(index));
}
static inline void heap_store_element(Object *array, int32_t index, const Object *value) {
    heap_store(array, element_offset(index), value);
}

// The ranges are in bounds and may overlap. Types are not checked.
void heap_copy_elements(const Object *source, int32_t source_index, Object *target, int32_t target_index,
                        int32_t count);
// Copies all but the header into a new object of the same class and length, and leaves out any stored hash.
void heap_copy_contents(const Object *source, Object *target);
