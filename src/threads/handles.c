#include "threads/handles.h"
#include "os/memory.h"

#define GLOBAL_HANDLE_BYTES os_reservation_size(512 * MB, 128)

// Each kind has one reserved range, so that a slot's address tells its kind. Free slots below `used` hold null.
typedef struct {
    Ref *slots;
    uint32_t used;
    LIST_OF(Ref *) free_slots;
} GlobalHandles;

static GlobalHandles globals[GLOBAL_WEAK + 1];
static Mutex globals_lock;

static Ref null_slot;
const Handle null_handle = {&null_slot};

Handle global_handle_new(GlobalKind kind, const Object *object) {
    LOCKED(&globals_lock);
    GlobalHandles *handles = &globals[kind];
    if (!handles->slots)
        STORE_RELEASE(handles->slots, os_reserve(GLOBAL_HANDLE_BYTES));
    if (!handles->slots || handles->used == GLOBAL_HANDLE_BYTES / sizeof(Ref))
        memory_exhausted("global references");
    Handle handle = {handles->free_slots.count ? handles->free_slots.items[--handles->free_slots.count]
                                               : &handles->slots[handles->used++]};
    handle_set(handle, object);
    return handle;
}

bool global_handle_is(const Ref *slot, GlobalKind kind) {
    const Ref *slots = LOAD_ACQUIRE(globals[kind].slots);
    return slots && (uintptr_t)slot - (uintptr_t)slots < GLOBAL_HANDLE_BYTES;
}

void global_handle_free(Handle handle) {
    GlobalKind kind = global_handle_is(handle.slot, GLOBAL_WEAK) ? GLOBAL_WEAK : GLOBAL_STRONG;
    ASSERT(global_handle_is(handle.slot, kind));
    LOCKED(&globals_lock);
    *handle.slot = NULL_REF;
    LIST_PUSH(globals[kind].free_slots, handle.slot);
}

void global_handles_visit(GlobalKind kind, RefVisitor *visit, void *context) {
    const GlobalHandles *handles = &globals[kind];
    for (uint32_t i = 0; i < handles->used; i++)
        visit(&handles->slots[i], context);
}
