// resolve.h: resolving constant pool entries (JVMS 5.4.3) of a linked class. A LinkageError repeats at each attempt.
// The peek functions give what has been resolved already, or NULL; they never poll.
#pragma once

#include "model/profile.h"
#include "threads/handles.h"

Class *resolve_class(Thread *t, Pool *pool, uint32_t index);
Field *resolve_field(Thread *t, Pool *pool, uint32_t index);
// For a signature-polymorphic method this gives the intrinsic for invokeBasic and linkTo*,
// and otherwise the native method as it is declared: such a call goes through resolve_polymorphic_call.
Method *resolve_method(Thread *t, Pool *pool, uint32_t index);
const LinkedCall *resolve_polymorphic_call(Thread *t, Pool *pool, uint32_t index);
// Any loadable constant. A primitive comes as itself, a reference raw.
MUST_CHECK bool resolve_constant(Thread *t, Pool *pool, uint32_t index, Value *value);

// An entry of Pool.resolved is 0, the address of metadata, or one of these tags with a number above it.
enum { RESOLVED_CONSTANT = 1, RESOLVED_FAILURE, RESOLVED_LINKED_CALL, RESOLVED_TAG_MASK = 3, RESOLVED_TAG_BITS = 2 };

static inline void *peek_metadata(const Pool *pool, uint32_t index) {
    uint32_t entry = LOAD_ACQUIRE(pool->resolved[index]);
    return entry & RESOLVED_TAG_MASK ? NULL : meta_address((MetaPointer){entry});
}
static inline Class *peek_class(const Pool *pool, uint32_t index) { return peek_metadata(pool, index); }
static inline Field *peek_field(const Pool *pool, uint32_t index) { return peek_metadata(pool, index); }
Method *peek_method(const Pool *pool, uint32_t index);
const LinkedCall *peek_polymorphic_call(const Pool *pool, uint32_t index);
// For the invoke at `bci`, if the library links it and has done so with success.
const LinkedCall *peek_linked_site(const Method *method, uint32_t bci);
// The caller is RUNNING.
bool peek_constant(const Pool *pool, uint32_t index, Value *value);

// What invokespecial runs for a resolved method (JVMS 6.5). `named` is the class in the pool entry.
Method *resolve_special_target(Thread *t, Class *caller, Class *named, Method *resolved);

// A class's constants are objects that it keeps alive, in an array that its mirror holds. Numbers start at 1.
// Adding gives 0 if it throws. Reading never polls.
uint32_t class_constant_add(Thread *t, Class *cls, Handle object);
Object *class_constant(const Class *cls, uint32_t number);

// Keeps the pending exception among the class's constants if it is a LinkageError, and gives its number; otherwise 0.
// An exception stays pending either way.
uint32_t class_remember_failure(Thread *t, Class *cls);
// Throws a like of the remembered error.
bool class_repeat_failure(Thread *t, const Class *cls, uint32_t number);
