// Calls from Java to native methods. A reference argument is passed as the address of its slot in the Java frame.
#include "jni/binding.h"
#include "jni/functions.h"
#include "jni/values.h"
#include "runtime/throw.h"

// Gives the number of words. Each holds its argument widened, which suits both libffi and a direct call.
// Floats and doubles go to `floats`, unless that is NULL.
static ALWAYS_INLINE uint32_t gather_arguments(Thread *t, const Method *method, Arguments arguments, jvalue *words,
                                               jvalue *floats) {
    const NativeBinding *binding = method->native;
    uint32_t count = 0;
    words[count++].l = (jobject)thread_env(t);
    if (method_is_static(method))
        words[count++].l = (jobject)mirror_handle(method->holder).slot;
    int slot = 0;
    for (uint32_t i = 0; i < binding->count; i++, slot++) {
        BasicType type = binding->types[i];
        jvalue *word = floats && type_is_floating(type) ? floats++ : &words[count++];
        if (type == TYPE_REFERENCE)
            word->l = argument_object(arguments, slot) ? (jobject)argument_handle(arguments, slot).slot : NULL;
        else if (type_slots(type) == 2)
            word->j = argument_long(arguments, slot++);
        else
            word->j = argument_int(arguments, slot);
    }
    return count;
}

static jvalue call_directly(Thread *t, const Method *method, void *function, Arguments arguments) {
    jvalue w[8] = {0}, f[8] = {0};
    gather_arguments(t, method, arguments, w, f);
    thread_enter_safe(t);
    BothResults results = direct_call(function, w, f);
    thread_leave_safe(t);
    return type_is_floating(method->result_type) ? (jvalue){.d = results.floating} : (jvalue){.j = results.integer};
}

static NO_INLINE jvalue call_by_plan(Thread *t, const Method *method, void *function, Arguments arguments) {
    jvalue words[MAX_ARGUMENT_SLOTS + 2], result = {0};
    void *addresses[MAX_ARGUMENT_SLOTS + 2];
    uint32_t count = gather_arguments(t, method, arguments, words, NULL);
    for (uint32_t i = 0; i < count; i++)
        addresses[i] = &words[i];
    thread_enter_safe(t);
    ffi_call(method->native->call_plan, FFI_FN(function), &result, addresses);
    thread_leave_safe(t);
    return result;
}

static NO_INLINE bool call_function(Thread *t, Method *method, void *function, Arguments arguments, Value *result) {
    LocalFrame caller = t->locals;
    t->locals = (LocalFrame){.base = t->handle_top};
    jvalue returned = method->native->call_plan ? call_by_plan(t, method, function, arguments)
                                                : call_directly(t, method, function, arguments);
    if (UNLIKELY(t->locals.outer))
        jni_drop_pushed_frames(t);
    t->locals = caller;
    TRY(!exception_is_pending(t));
    *result = jni_to_value(method->result_type, returned);
    return true;
}

bool native_call(Thread *t, Method *method, Arguments arguments, Value *result) {
    HANDLE_SCOPE(t);
    result->bits = 0;
    const NativeBinding *binding = LOAD_ACQUIRE(method->native);
    for (;; binding = method->native) {
        if (LIKELY(binding)) {
            if (binding->builtin)
                return binding->builtin(t, arguments, result);
            void *function = LOAD_ACQUIRE(binding->function);
            if (LIKELY(function))
                return call_function(t, method, function, arguments, result);
        }
        TRY(binding_resolve(t, method));
    }
}
