// initializing.c: the initialisation procedure of JVMS 5.5.
#include "runtime/linking.h"

#include "base/log.h"
#include "gc/barrier.h"
#include "model/library.h"
#include "runtime/call.h"
#include "runtime/objects.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"
#include "runtime/throw.h"
#include "threads/safepoint.h"

static Mutex lock;
static Condition finished;

typedef enum { CLAIM_WON, CLAIM_NEEDLESS, CLAIM_ERRONEOUS } Claim;

static Claim claim(Thread *t, Class *cls) {
    LOCKED(&lock);
    while (cls->state == CLASS_INITIALIZING && cls->initializing_thread != t)
        thread_wait(t, &finished, &lock, WAIT_FOREVER);
    if (cls->state != CLASS_LINKED)
        return cls->state == CLASS_ERRONEOUS ? CLAIM_ERRONEOUS : CLAIM_NEEDLESS;
    cls->initializing_thread = t;
    STORE_RELEASE(cls->state, CLASS_INITIALIZING);
    return CLAIM_WON;
}

static void settle(Class *cls, ClassState state) {
    LOCKED(&lock);
    cls->initializing_thread = NULL;
    STORE_RELEASE(cls->state, state);
    condition_broadcast(&finished);
}

static bool set_constant_values(Thread *t, Class *cls) {
    for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++) {
        uint32_t index = field_is_static(field) ? field_info(field)->constant_value : 0;
        if (!index)
            continue;
        Value value;
        TRY(resolve_constant(t, &cls->pool, index, &value));
        object_write(class_mirror(cls), field->offset, field->type, false, value);
    }
    return true;
}

static bool initialize_default_holders(Thread *t, const Class *cls, const Class *from, bool *seen) {
    for (uint32_t i = 0; i < from->interface_count; i++) {
        Class *interface = from->interfaces[i];
        if (!class_visit_interface(cls, interface, seen))
            continue;
        TRY(initialize_default_holders(t, cls, interface, seen));
        if (interface->declares_default_methods)
            TRY(class_initialize(t, interface));
    }
    return true;
}

static bool initialize_supertypes(Thread *t, const Class *cls) {
    if (class_is_interface(cls) || !cls->super)
        return true;
    SCRATCH_ARENA(scratch);
    return class_initialize(t, cls->super) &&
           (!cls->interface_count ||
            initialize_default_holders(t, cls, cls, ARENA_ARRAY(&scratch, bool, cls->itable_mask + 1)));
}

static bool run_initializer(Thread *t, Class *cls) {
    Method *initializer = class_declared_method(cls, TEXT("<clinit>"), TEXT("()V"));
    LOG(LOG_CLASS_INIT, "Initializing '%s'%s", cls->name->chars, initializer ? "" : "(no method)");
    return !initializer || !method_is_static(initializer) || call_method(t, initializer, NULL, NULL);
}

// Later attempts get this as their cause. It tells of the first exception without keeping that alive.
static void record_error(Thread *t, const Class *cls) {
    HANDLE_SCOPE(t);
    Handle error = handle_new(t, exception_take(t));
    BUFFER(text);
    buffer_format(&text, "Exception %s", CLASS_NAME(object_class(deref(error))));
    Object *message = heap_load(deref(error), offsets.throwable_message);
    if (message) {
        buffer_append(&text, TEXT(": "));
        string_append_utf8(&text, message);
    }
    if (t->object.bits) {
        buffer_append(&text, TEXT(" [in thread \""));
        string_append_utf8(&text, heap_load(ref_object(t->object), offsets.thread_name));
        buffer_append(&text, TEXT("\"]"));
    }
    throw_new(t, INITIALIZER_ERROR, "%s", buffer_string(&text));
    Object *record = exception_take(t);
    heap_store(record, offsets.throwable_backtrace, heap_load(deref(error), offsets.throwable_backtrace));
    OBJECT_FIELD(int32_t, record, offsets.throwable_depth) =
        OBJECT_FIELD(int32_t, deref(error), offsets.throwable_depth);
    heap_store(class_mirror(cls), offsets.mirror_initialization_error, record);
    throw_object(t, deref(error));
}

static bool throw_earlier_failure(Thread *t, const Class *cls) {
    BUFFER(message);
    buffer_format(&message, "Could not initialize class %s", CLASS_NAME(cls));
    Object *cause = heap_load(class_mirror(cls), offsets.mirror_initialization_error);
    throw_object(t, cause);
    return throw_wrapping(t, NO_CLASS_DEF_FOUND_ERROR, buffer_text(&message));
}

bool class_initialize_slow(Thread *t, Class *cls) {
    if (LOAD_RELAXED(cls->initializing_thread) == t)
        return true;
    HANDLE_SCOPE(t);
    handle_new(t, class_mirror(cls));
    TRY(class_link(t, cls));
    Claim outcome = claim(t, cls);
    if (outcome != CLAIM_WON)
        return outcome == CLAIM_NEEDLESS || throw_earlier_failure(t, cls);
    if (set_constant_values(t, cls) && initialize_supertypes(t, cls) && run_initializer(t, cls)) {
        settle(cls, CLASS_INITIALIZED);
        return true;
    }
    record_error(t, cls);
    settle(cls, CLASS_ERRONEOUS);
    if (object_is_instance(ref_object(t->exception), library.classes.Error))
        return false;
    return throw_wrapping(t, INITIALIZER_ERROR, NO_TEXT);
}
