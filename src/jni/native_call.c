// Calls from Java to native methods. A reference argument is passed as the address of its slot in the Java frame.
#include "jni/binding.h"
#include "jni/functions.h"
#include "jni/values.h"
#include "runtime/throw.h"

// A narrow argument is the low part of its word, which suits both libffi and a direct call.
static ALWAYS_INLINE void gather_arguments(Thread *t, const Method *method, Arguments arguments, jvalue *words) {
    const NativeBinding *binding = method->native;
    words[0].l = (jobject)thread_env(t);
    words[1].l = (jobject)mirror_handle(method->holder).slot; // unless there is a receiver
    for (const NativeArgument *one = binding->arguments, *end = one + binding->count; one < end; one++) {
        Value *slot = arguments.first - one->slot;
        words[one->word].j = one->type != TYPE_REFERENCE ? slot->j : slot->ref.bits ? (intptr_t)&slot->ref : 0;
    }
}

static ALWAYS_INLINE jvalue call_directly(Thread *t, const Method *method, void *function, Arguments arguments) {
    jvalue words[16]; // the function ignores those that are not set
    gather_arguments(t, method, arguments, words);
    thread_enter_safe(t);
    BothResults results = direct_call(function, words, words + DIRECT_INTEGERS);
    thread_leave_safe(t);
    return type_is_floating(method->result_type) ? (jvalue){.d = results.floating} : (jvalue){.j = results.integer};
}

static NO_INLINE jvalue call_by_plan(Thread *t, const Method *method, void *function, Arguments arguments) {
    jvalue words[MAX_ARGUMENT_SLOTS + 2], result = {0};
    void *addresses[MAX_ARGUMENT_SLOTS + 2];
    gather_arguments(t, method, arguments, words);
    for (uint32_t i = 0; i < method->native->call_plan->nargs; i++)
        addresses[i] = &words[i];
    thread_enter_safe(t);
    ffi_call(method->native->call_plan, FFI_FN(function), &result, addresses);
    thread_leave_safe(t);
    return result;
}

static NO_INLINE bool call_function(Thread *t, Method *method, void *function, Arguments arguments, Value *result) {
    HANDLE_SCOPE(t);
    LocalFrame caller = jni_open_frame(t);
    jvalue returned = UNLIKELY(method->native->call_plan) ? call_by_plan(t, method, function, arguments)
                                                          : call_directly(t, method, function, arguments);
    jni_close_frame(t, caller);
    TRY(!exception_is_pending(t));
    *result = jni_to_value(method->result_type, returned);
    return true;
}

static NO_INLINE bool call_builtin(Thread *t, Builtin *builtin, Arguments arguments, Value *result) {
    HANDLE_SCOPE(t);
    return builtin(t, arguments, result);
}

static NO_INLINE bool bind_and_call(Thread *t, Method *method, Arguments arguments, Value *result) {
    HANDLE_SCOPE(t);
    return binding_resolve(t, method) && native_call(t, method, arguments, result);
}

bool native_call(Thread *t, Method *method, Arguments arguments, Value *result) {
    result->bits = 0;
    const NativeBinding *binding = LOAD_ACQUIRE(method->native);
    if (binding && binding->builtin)
        return call_builtin(t, binding->builtin, arguments, result);
    void *function = binding ? LOAD_ACQUIRE(binding->function) : NULL;
    return LIKELY(function) ? call_function(t, method, function, arguments, result)
                            : bind_and_call(t, method, arguments, result);
}
