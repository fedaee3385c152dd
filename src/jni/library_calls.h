// library_calls.h: what JNI needs from the private side of the class library. Defined by jdk/.
#pragma once

#include "threads/handles.h"

// Searches the libraries that the method's loader has loaded. `*function` is NULL if none has the symbol.
MUST_CHECK bool library_find_native(Thread *t, const Method *method, const char *symbol, void **function);
// The loader through which FindClass looks: the native method's, that of the class whose library is being loaded or
// unloaded, or else the system's. NULL if it throws.
Loader *library_context_loader(Thread *t);

Object *library_new_direct_buffer(Thread *t, void *address, int32_t capacity);
// False for anything but a direct buffer. Never polls.
bool library_read_direct_buffer(const Object *buffer, void **address, int32_t *capacity);

// The thread's frames, as in a thread dump. Never polls.
void library_append_stack(Buffer *out, const Thread *t);
