#include "jdk/library_boot.h"

#include "archive/archive.h"
#include "jdk/archived_objects.h"
#include "jdk/library_fields.h"
#include "jdk/signals.h"
#include "os/memory.h"
#include "runtime/call.h"
#include "runtime/class_builder.h"
#include "runtime/compiled.h"
#include "runtime/java_thread.h"
#include "runtime/lifecycle.h"
#include "runtime/linking.h"
#include "runtime/throw.h"

static bool load_core_classes(Thread *t) {
#define AS_NAME(member, name) name,
    static const char *const names[] = {LIBRARY_CLASSES(AS_NAME)};
    static const char *const optional_names[] = {OPTIONAL_LIBRARY_CLASSES(AS_NAME)};
#undef AS_NAME
    for (size_t i = 0; i < COUNT_OF(names); i++)
        TRY(class_load(t, &boot_loader, text_of(names[i])));
    for (size_t i = 0; i < COUNT_OF(optional_names); i++)
        TRY(class_load_boot_or_null(t, text_of(optional_names[i])) || !exception_is_pending(t));
    library.is_complete = true;
    TRY(class_link(t, library.classes.Object));
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_VOID; type++) {
        if (type != TYPE_REFERENCE)
            TRY(library.primitives[type] = class_build_primitive(t, type));
        if (type != TYPE_VOID)
            TRY(library.arrays[type] =
                    class_array_of(t, type == TYPE_REFERENCE ? library.classes.Object : library.primitives[type]));
    }
    // These have instances before they are initialised.
    return class_link(t, library.classes.Class) && class_link(t, library.classes.String);
}

#define STATIC_FIELD(Type, cls, name) OBJECT_FIELD(Type, class_mirror(cls), library_field_offset(cls, name))

// The class's initialiser stores zeros, so that javac can't fold the values.
static bool set_machine_constants(Thread *t) {
    Class *cls = class_load_system(t, "jdk/internal/misc/UnsafeConstants");
    TRY(cls);
    STATIC_FIELD(int32_t, cls, "ADDRESS_SIZE0") = sizeof(void *);
    STATIC_FIELD(int32_t, cls, "PAGE_SIZE") = (int32_t)os_page_size();
    STATIC_FIELD(bool, cls, "BIG_ENDIAN") = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    STATIC_FIELD(bool, cls, "UNALIGNED_ACCESS") = true;
    return true;
}

static bool initialize_core_classes(Thread *t) {
    TRY(class_initialize(t, library.classes.String));
    STATIC_FIELD(bool, library.classes.String, "COMPACT_STRINGS") = true;
    return class_initialize(t, library.classes.System) && class_initialize(t, library.classes.Class) &&
           java_thread_create_main(t) && class_initialize(t, library.classes.Module) && set_machine_constants(t) &&
           class_initialize(t, library.classes.ReflectMethod) && throw_setup(t) &&
           class_initialize(t, library.classes.Finalizer);
}

// Initialising these early keeps two threads from deadlocking in their cycle later.
static bool initialize_method_handles(Thread *t) {
    return class_initialize(t, library.classes.MethodHandle) &&
           class_initialize(t, library.classes.ResolvedMethodName) && class_initialize(t, library.classes.MemberName) &&
           class_initialize(t, library.classes.MethodHandleNatives);
}

// From JDK 21, polling a reference queue may be this class's first use. With a nearly full stack it would fail for
// good.
static bool initialize_continuations(Thread *t) {
    Class *continuation = class_load_boot_or_null(t, TEXT("jdk/internal/vm/Continuation"));
    return continuation ? class_initialize(t, continuation) : !exception_is_pending(t);
}

bool library_boot(Thread *t) {
    TRY(load_core_classes(t) && initialize_core_classes(t));
    Class *system = library.classes.System;
    TRY(call_static(t, system, "initPhase1", "()V", NULL));
    vm_phase = VM_LIBRARY_READY;
    TRY(signals_start(t) && initialize_method_handles(t));
    compiled_start(t);
    Value status;
    TRY(call_static(t, system, "initPhase2", "(ZZ)I", &status, false, false) && status.i == 0);
    vm_phase = VM_MODULES_READY;
    if (archives_are_writing_base())
        TRY(archived_objects_capture(t));
    TRY(initialize_continuations(t) && call_static(t, system, "initPhase3", "()V", NULL));
    vm_phase = VM_RUNNING;
    return true;
}

void library_shut_down(Thread *t) {
    exception_take(t);
    Class *shutdown = class_load_system(t, "java/lang/Shutdown");
    if (!shutdown || !call_static(t, shutdown, "shutdown", "()V", NULL))
        exception_take(t);
}
