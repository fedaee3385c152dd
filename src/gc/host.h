// host.h: what a collection needs from the floors above. Unit tests bring their own host.
// Slots may hold null, and no slot is visited twice by one call.
//
// The collector itself visits global handles, and class_mirrors. In a young collection all mirrors are strong.
// In a full one, only those of classes that pass class_is_permanent; any other is kept alive by references to it,
// by each instance of its class, and by `visit_frame_metadata`. The collector clears the entries of dead mirrors.
#pragma once

#include "threads/thread.h"

static inline bool class_is_permanent(const Class *cls) { return cls->loader->is_builtin && !cls->is_weak; }

typedef struct {
    // The slots of one thread's frames. Workers call it side by side, for different threads.
    void (*visit_frames)(Thread *thread, RefVisitor *visit, void *context);
    // Before `visit_frames` in a full marking: what the thread's frames keep alive without having a slot for it,
    // namely the mirrors of running methods and the constants of running code. The slots may be copies, or repeat.
    void (*visit_frame_metadata)(Thread *thread, RefVisitor *visit, void *context);
    // Slots that a young collection treats as strong, and a full one clears if their objects are dead:
    // loaders' objects and the constants of compiled code. One worker calls it.
    void (*visit_metadata)(RefVisitor *visit, void *context);
    // In the pause that cleared their slots: makes dead classes, loaders and code impossible to find.
    void (*unload)(void);
    // Frees what that left. The program may be running.
    void (*purge)(void);
} GcHost;

extern const GcHost *gc_host;
