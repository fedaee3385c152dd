// weak.h: clears references beside the program.
// Once a marking has ended, a discovered reference whose referent is unmarked is as good as cleared. Until the
// collector gets to it, BARRIER_HIDES_DEAD makes a load of that referent give null, so the program can't revive it. The
// marker doesn't run meanwhile, so that the barrier and the collector agree.
#pragma once

#include "gc/references.h"

void weak_setup(void);
// For any worker.
void weak_note_discovered(const Object *reference);
// Between traces: forgets the references whose referents have been reached since.
void weak_preclean(void);

// The next two are for a pause in which marking has ended.
// Decides soft, weak and final references, and with `has_phantoms` phantom ones. False if there are none.
bool weak_begin_clearing(bool has_phantoms);
// Clears weak handles and, if classes are unloaded, the slots of metadata. Returns whether any of those was cleared.
bool weak_clear_roots(bool unloads_classes);
// After weak_begin_clearing, with the barrier on. Objects that await finalisation are left on offer to the marker.
void weak_clear(void);

// For the load barrier.
bool weak_is_dead_referent(Ref *slot);
// After the cycle.
void weak_reset(void);
