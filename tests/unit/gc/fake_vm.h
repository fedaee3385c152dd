// fake_vm.h: just enough of a VM to drive the collector: one thread, made-up classes, and a host without frames.
#pragma once

#include "gc/barrier.h"
#include "gc/heap.h"
#include "model/shape.h"

extern Thread *main_thread;
extern uint32_t unloaded_count;

void fake_vm_start(size_t heap_bytes);

// `fields` has a descriptor letter for each field; a lower-case letter makes it static.
Class *fake_class(Class *super, const char *fields);
Class *fake_reference_class(ReferenceKind kind);
Class *fake_array_class(BasicType component);
// Gives the class a loader that may die, and a mirror.
void fake_make_unloadable(Class *cls);

// These return NULL when the heap is full.
Object *fake_new(const Class *cls);
Object *fake_new_array(const Class *cls, int32_t length);
Object *fake_new_mirror(const Class *cls);

// Allocates garbage until some collection has run.
void fake_collect_young(void);
