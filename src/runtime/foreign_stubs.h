// foreign_stubs.h: where the foreign function API meets machine code.
#pragma once

#include "code/code_cache.h"
#include "threads/thread.h"

// MethodHandle.linkToNative, for compiled code. t->arguments has a word for each other argument, sign-extended unless
// it is a reference. The caller keeps the NativeEntryPoint alive. Defined by jdk/.
Value foreign_link_to_native(Thread *t, Ref entry_point);

// The argument registers of C, as an upcall found them on the OS stack. Results go back in the first two of each kind.
typedef struct {
    Value floats[8], integers[6];
    Value padding, return_address;
    Value stack[];
} UpcallFrame;

typedef struct UpcallHandler UpcallHandler;
struct UpcallHandler {
    void (*run)(const UpcallHandler *handler, UpcallFrame *frame);
};

// Makes a C function, of any type, that runs the handler. It may be freed while the handler runs. Needs
// class_hierarchy_lock. False if the code cache is full. Defined by the back end.
bool foreign_stub_new(const UpcallHandler *handler, CodeSpace *stub);
