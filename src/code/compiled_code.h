// compiled_code.h: the code of one method or loop, from when it is installed until its memory is reused.
// Code changes state under class_hierarchy_lock or at a safepoint. It is freed only at a safepoint, and only when no
// frame runs it, so a pointer to it is good until the thread next polls.
#pragma once

#include "base/text.h"
#include "code/code_cache.h"
#include "code/dependency.h"
#include "code/relocation.h"
#include "code/site.h"
#include "threads/handles.h"

typedef enum {
    CODE_IN_USE,
    CODE_RETIRED, // nothing enters it any more, but its frames carry on
    CODE_DOOMED,  // nor may its frames carry on; they are redirected at the safepoint that is about to begin
    CODE_INVALID, // its frames are deoptimised as they are returned to
} CodeState;

enum { NOT_A_LOOP = -1 };

// What the compiler hands over.
typedef struct {
    Method *method;
    int32_t loop_bci;          // where it takes over an interpreted frame, or NOT_A_LOOP
    uint32_t frame_words;      // between the frame's two return addresses
    uint32_t barrier_bytes;    // about how much of the code is the concurrent collector's barriers
    LIST_OF(SiteIndex) sites;  // by code offset
    LIST_OF(Method *) methods; // that scopes name
    LIST_OF(Class *) classes;  // of virtual objects
    LIST_OF(Relocation) relocations;
    Bytes records;
} CodeDescription;

struct CompiledCode {
    CodeSpace space;
    CodeDescription description;
    CodeState state;
    bool is_running; // at a safepoint
    uint32_t dependency_count;
    Dependents *dependencies;
    Bytes evidence;   // jit/evidence.h; empty if the code is not to be archived
    bool is_archived; // it came from an archive, where its evidence lies
    Ref *keeper; // a weak handle's slot, or NULL. Its object is alive while a parked stack may have frames of the code
    uint64_t recent_roots[2]; // for runtime/continuation.c: the references at two sites where frames were parked
    CompiledCode *next;
};

extern Dependents *call_site_dependents;

// These two need class_hierarchy_lock. The caller writes the instructions between them. NULL if the cache is full.
CompiledCode *code_new(const CodeDescription *description, uint32_t size, const Handle *objects, uint32_t object_count);
void code_publish(CompiledCode *code, const Dependency *dependencies, uint32_t count);

// At a safepoint: the first of all code.
const CompiledCode *code_first(void);
// NULL if the word names no class.
const Class *code_relocated_class(const CompiledCode *code, Relocation relocation);

// The code in use for the loop at `bci`, or NULL.
CompiledCode *code_for_loop(const Method *method, uint32_t bci);
// Sends the method back to the interpreter, to be profiled again. Needs class_hierarchy_lock.
void code_retire(CompiledCode *code, CodeState state);
// Stops all threads, redirects the frames of doomed code, and frees all code that is out of use and has no frames.
void code_sweep(Thread *t);
// Whether enough code has been retired since the last sweep.
bool code_sweep_is_due(void);

// For frames that are parked in the heap, where no sweep finds them. None of these polls.
extern uint32_t code_sweep_count;
static inline Object *code_keeper(const CompiledCode *code) {
    const Ref *slot = LOAD_ACQUIRE(code->keeper);
    return slot ? ref_object((Ref){LOAD_ACQUIRE(slot->bits)}) : NULL;
}
// Gives the keeper, which is another if one came first.
Object *code_offer_keeper(CompiledCode *code, Object *keeper);
// For a frame that is back on a stack.
void code_redirect_if_invalid(Value *frame);

// False if nothing is recorded at this address.
bool code_find_site(const CompiledCode *code, const uint8_t *address, Site *site);
// For the signal handler: whether a fault at this instruction is a null check's.
bool code_expects_fault(const uint8_t *instruction);

// A stopped compiled frame.
typedef struct {
    CompiledCode *code;
    Site site;
    Value *registers; // NULL at a call
    Value *slots;
} CompiledFrame;

// While a frame waits to be deoptimised, this slot holds its real return address.
enum { RETURN_ADDRESS_SLOT = 0 };
CompiledFrame compiled_frame_at(const Value *frame);
