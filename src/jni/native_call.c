// Calls from Java to native methods. A reference argument is passed as the address of its slot in the Java frame.
#include "jni/binding.h"
#include "jni/functions.h"
#include "jni/values.h"
#include "runtime/throw.h"

// Gives the number of words. Each holds its argument widened, which suits both libffi and a direct call.
static uint32_t gather_arguments(Thread *t, const Method *method, const NativeBinding *binding, Arguments arguments,
                                 jvalue *words) {
    uint32_t count = 0;
    words[count++].l = (jobject)thread_env(t);
    if (method_is_static(method))
        words[count++].l = (jobject)mirror_handle(method->holder).slot;
    int slot = 0;
    for (uint32_t i = 0; i < binding->count; i++) {
        BasicType type = binding->types[i];
        if (type == TYPE_REFERENCE)
            words[count++].l = argument_object(arguments, slot) ? (jobject)argument_handle(arguments, slot).slot : NULL;
        else
            words[count++].j = type_slots(type) == 2 ? argument_long(arguments, slot) : argument_int(arguments, slot);
        slot += (int)type_slots(type);
    }
    return count;
}

// On every 64-bit Linux ABI, integers and pointers are passed alike, and surplus arguments are ignored.
static jvalue call_directly(Thread *t, const Method *method, void *function, Arguments arguments) {
    typedef jlong Direct(jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong);
    jvalue w[DIRECT_CALL_WORDS] = {0};
    gather_arguments(t, method, method->native, arguments, w);
    thread_enter_safe(t);
    jvalue result = {.j = ((Direct *)function)(w[0].j, w[1].j, w[2].j, w[3].j, w[4].j, w[5].j, w[6].j, w[7].j)};
    thread_leave_safe(t);
    return result;
}

static NO_INLINE jvalue call_by_plan(Thread *t, const Method *method, void *function, Arguments arguments) {
    jvalue words[MAX_ARGUMENT_SLOTS + 2], result = {0};
    void *addresses[MAX_ARGUMENT_SLOTS + 2];
    uint32_t count = gather_arguments(t, method, method->native, arguments, words);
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
