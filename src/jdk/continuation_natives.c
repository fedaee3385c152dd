// The natives of jdk.internal.vm.Continuation.
#include "jdk/continuation_natives.h"

#include "code/stubs.h"
#include "gc/barrier.h"
#include "jdk/builtins.h"
#include "jdk/library_fields.h"
#include "jni/env.h"

JVM_EXPORT(jboolean, JVM_IsContinuationsSupported, void) { return true; }

JVM_EXPORT(void, JVM_RegisterContinuationMethods, JNIEnv *env, jclass cls) {
    ENTER_VM(env);
    continuation_start_method =
        class_declared_method(jni_class(cls), TEXT("enter"), TEXT("(Ljdk/internal/vm/Continuation;Z)V"));
    continuation_yield_method = class_declared_method(jni_class(cls), TEXT("doYield"), TEXT("()I"));
    if (!continuation_start_method || !continuation_yield_method) {
        throw_new(t, INTERNAL_ERROR, "Tamp does not support this JDK's continuations");
        return;
    }
    // Compiled code calls these through the interpreter, so that they can return elsewhere.
    STORE_RELEASE(continuation_yield_method->entry, stubs.interpret);
    STORE_RELEASE(class_declared_method(library.classes.Object, TEXT("wait0"), TEXT("(J)V"))->entry, stubs.interpret);
}

BUILTIN(enter) {
    Handle continuation = argument_handle(arguments, 0);
    uint32_t tail = FIELD_OFFSET(continuation_start_method->holder, "tail");
    Handle chunk = handle_new(t, heap_load(deref(continuation), tail));
    bool returned = continuation_run(t, continuation, chunk, argument_int(arguments, 2));
    heap_store(deref(continuation), tail, deref(chunk));
    return returned;
}

BUILTIN(yield) {
    PinReason reason;
    TRY(continuation_yield(t, &reason));
    *result = int_value((int32_t)reason);
    return true;
}

BUILTIN(pin) {
    if (t->mount)
        t->mount->pin_count++;
    return true;
}

BUILTIN(unpin) {
    if (t->mount && t->mount->pin_count == 0)
        return throw_new(t, ILLEGAL_STATE_EXCEPTION, "Not pinned");
    if (t->mount)
        t->mount->pin_count--;
    return true;
}

const Mount *library_mount_in_scope(const Thread *t, const Object *scope) {
    const Mount *mount = t->mount;
    while (mount &&
           heap_load(deref(mount->continuation), FIELD_OFFSET(continuation_start_method->holder, "scope")) != scope)
        mount = mount->outer;
    return mount;
}

bool library_copy_parked(const Object *continuation, ParkedCopy *copy) {
    return continuation_copy(heap_load(continuation, FIELD_OFFSET(continuation_start_method->holder, "tail")), copy);
}

BUILTIN(pin_reason) {
    const Mount *mount = library_mount_in_scope(t, argument_object(arguments, 0));
    *result = int_value(mount ? (int32_t)continuation_pin_reason(t, mount) : NOT_PINNED);
    return true;
}

#define CONTINUATION "jdk/internal/vm/Continuation"
const BuiltinEntry continuation_builtins[] = {
    {CONTINUATION, "enterSpecial", NULL, enter},
    {CONTINUATION, "doYield", NULL, yield},
    {CONTINUATION, "pin", NULL, pin},
    {CONTINUATION, "unpin", NULL, unpin},
    {CONTINUATION, "isPinned0", NULL, pin_reason},
    {0},
};
