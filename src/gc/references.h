// references.h: soft, weak, final and phantom references, and the list that hands them to the class library.
#pragma once

#include "gc/identity.h"
#include "threads/thread.h"

typedef enum {
    SOFT_KEEP_ALL,
    SOFT_KEEP_RECENT, // a second since the last use for each free megabyte
    SOFT_CLEAR_ALL,
} SoftPolicy;

static inline Ref *reference_referent(const Object *reference) {
    return &OBJECT_FIELD(Ref, reference, offsets.reference_referent);
}

void references_begin(SoftPolicy policy, size_t free_bytes);
// For a reference that a trace has reached, whose referent may be dead. If true, the trace must leave the referent out.
bool references_discover(uint32_t worker, Object *reference);
// Whether the last trace kept a soft reference's referent by policy.
bool references_kept_soft(void);

typedef struct {
    // Whether the trace has reached the slot's object; null counts as reached. If that has moved, the slot is updated.
    bool (*survives)(Ref *slot);
    // Traces from the referents of these references, or sees to it that a later trace does.
    void (*revive)(const RefList *references);
    bool unloads_classes; // the slots of metadata are weak
} Tracer;

// Between traces, beside the program: forgets the references whose referents have been reached since.
void references_preclean(const Tracer *tracer);
// Once the trace has ended: clears references and weak slots, strongest first, and adds to the pending list.
void references_process(const Tracer *tracer);

// The steps of that, for a collector that takes most of them beside the program.
void references_end_discovery(void);
// Whether any of this kind are waiting for their step.
bool references_are_discovered(ReferenceKind kind);
// Soft, weak and final references.
void references_clear_and_revive(const Tracer *tracer);
// Once what was revived has been traced.
void references_clear_phantoms(const Tracer *tracer);
// In a pause. Returns whether any slot of metadata was cleared.
bool references_clear_roots(const Tracer *tracer);

// Linked through the `discovered` field. A root.
extern Ref references_pending;
// For the class library's handler thread.
bool references_are_pending(void);
Object *references_take_pending(void);
void references_await_pending(Thread *t);
