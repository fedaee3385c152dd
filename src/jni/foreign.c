#include "jni/foreign.h"

#include "gc/barrier.h"
#include "jni/direct_call.h"
#include "jni/functions.h"
#include "jni/values.h"
#include "runtime/call.h"
#include "runtime/foreign_stubs.h"
#include "runtime/member_name.h"
#include "runtime/throw.h"
#include <errno.h>

enum { REGISTER_PLACES = PLACE_STACK - PLACE_FLOATS };

ForeignPlan *foreign_plan_new(uint32_t move_count) {
    size_t parameter_bytes = (REGISTER_PLACES + move_count) * sizeof(ffi_type *);
    ForeignPlan *plan = memory_allocate(sizeof *plan + parameter_bytes + move_count * sizeof(Move));
    plan->parameters = (ffi_type **)(plan + 1);
    plan->moves = (Move *)((char *)plan->parameters + parameter_bytes);
    plan->move_count = move_count;
    return plan;
}

static bool is_plain(const ForeignPlan *plan) {
    TRY(plan->is_direct && !plan->captures_errno && !plan->stays_running && !plan->result_is_float[0]);
    for (uint32_t i = 0; i < plan->move_count; i++) {
        uint32_t place = plan->moves[i].place;
        bool is_surplus = place == PLACE_IGNORED && i == plan->move_count - 1;
        TRY(is_surplus || (place == (i ? PLACE_INTEGERS + i - 1 : PLACE_TARGET) && place < PLACE_STACK));
    }
    return true;
}

// To libffi the call has only doubles and longs. Longs past the sixth are the stack's words, whatever they hold.
void foreign_plan_prepare(ForeignPlan *plan) {
    uint32_t integers = 0, count = 0;
    for (const Move *move = plan->moves; move < plan->moves + plan->move_count; move++) {
        if (move->place >= PLACE_INTEGERS && move->place != PLACE_OFFSET)
            integers = MAX(integers, move->place + 1U - PLACE_INTEGERS);
        else if (move->place >= PLACE_FLOATS && move->place < PLACE_INTEGERS)
            plan->float_count = MAX(plan->float_count, move->place + 1U - PLACE_FLOATS);
    }
    for (; count < plan->float_count + integers; count++)
        plan->parameters[count] = count < plan->float_count ? &ffi_type_double : &ffi_type_sint64;
    for (uint32_t i = 0; i < plan->result_count; i++)
        plan->result_members[i] = plan->result_is_float[i] ? &ffi_type_double : &ffi_type_sint64;
    plan->result = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = plan->result_members};
    ffi_type *result = plan->result_count == 2 ? &plan->result
                       : plan->result_count    ? plan->result_members[0]
                                               : &ffi_type_void;
    REQUIRE(ffi_prep_cif(&plan->signature, FFI_DEFAULT_ABI, count, result, plan->parameters) == FFI_OK);
    plan->is_direct = integers <= DIRECT_INTEGERS && plan->result_count < 2;
    plan->is_plain = is_plain(plan);
}

// In the library's buffer a float register takes 16 bytes.
static size_t second_result_offset(const ForeignPlan *plan) { return plan->result_is_float[0] ? 16 : 8; }

// The moves fill every word that matters. Any other register is passed as it happens to be.
// NOLINTBEGIN(clang-analyzer-core.*)
static NO_INLINE void call_through_libffi(const ForeignPlan *plan, jvalue *words, jvalue results[2]) {
    void *addresses[PLACE_LIMIT];
    for (uint32_t i = 0; i < plan->signature.nargs; i++)
        addresses[i] = &words[i < plan->float_count ? PLACE_FLOATS + i : PLACE_INTEGERS + i - plan->float_count];
    ffi_call((ffi_cif *)&plan->signature, FFI_FN(words[PLACE_TARGET].l), results, addresses);
    if (plan->result_count == 2) {
        memcpy(words[PLACE_RESULTS].l, &results[0], sizeof(jvalue));
        memcpy((char *)words[PLACE_RESULTS].l + second_result_offset(plan), &results[1], sizeof(jvalue));
    }
}

static NO_INLINE jvalue call_by_moves(Thread *t, const ForeignPlan *plan) {
    jvalue words[PLACE_LIMIT], results[2] = {0};
    const Value *argument = t->arguments;
    for (const Move *move = plan->moves; move < plan->moves + plan->move_count; move++, argument++) {
        if (move->place == PLACE_OFFSET)
            words[move[-1].place].j += argument->j;
        else
            words[move->place].j = move->type == TYPE_REFERENCE ? (intptr_t)value_object(*argument) : argument->j;
    }
    if (!plan->stays_running)
        thread_enter_safe(t);
    if (plan->is_direct) {
        BothResults both = direct_call(words[PLACE_TARGET].l, words + PLACE_INTEGERS, words + PLACE_FLOATS);
        results[0] = plan->result_is_float[0] ? (jvalue){.d = both.floating} : (jvalue){.j = both.integer};
    } else {
        call_through_libffi(plan, words, results);
    }
    if (plan->captures_errno)
        *(int *)words[PLACE_CAPTURED_STATE].l = errno;
    // Compiled code counts on a poll in every call.
    if (plan->stays_running)
        thread_poll(t);
    else
        thread_leave_safe(t);
    return results[0];
}
// NOLINTEND(clang-analyzer-core.*)

static jvalue call_plainly(Thread *t) {
    const Value *w = t->arguments;
    thread_enter_safe(t);
    jlong result = ((jlong(*)(jlong, ...))(uintptr_t)w[0].bits)(w[1].j, w[2].j, w[3].j, w[4].j, w[5].j, w[6].j);
    thread_leave_safe(t);
    return (jvalue){.j = result};
}

Value foreign_call(Thread *t, const ForeignPlan *plan) {
    HANDLE_SCOPE(t); // the function may use JNI
    LocalFrame caller = jni_open_frame(t);
    jvalue result = LIKELY(plan->is_plain) ? call_plainly(t) : call_by_moves(t, plan);
    jni_close_frame(t, caller);
    return jni_to_value(plan->result_type, result);
}

typedef struct {
    UpcallHandler handler;
    CodeSpace stub;
    ForeignPlan *plan;
    Handle target;
} Upcall;

static Mutex upcalls_lock;
static Table upcalls; // by function

static void detach_at_exit(UNUSED void *thread) { java_vm->DetachCurrentThread(&java_vm); }

static NO_INLINE Thread *attach_until_exit(void) {
    static pthread_key_t key;
    static bool has_key;
    void *env;
    if (java_vm->AttachCurrentThreadAsDaemon(&java_vm, &env, NULL) != JNI_OK)
        FATAL("a thread that made an upcall cannot be attached");
    LOCKED(&upcalls_lock);
    if (!has_key)
        REQUIRE(has_key = pthread_key_create(&key, detach_at_exit) == 0);
    pthread_setspecific(key, env);
    return env;
}

static jvalue word_at(const UpcallFrame *frame, uint32_t place) {
    const Value *word = place >= PLACE_STACK      ? &frame->stack[place - PLACE_STACK]
                        : place >= PLACE_INTEGERS ? &frame->integers[place - PLACE_INTEGERS]
                                                  : &frame->floats[place - PLACE_FLOATS];
    return (jvalue){.j = word->j};
}

static void run_upcall(const UpcallHandler *handler, UpcallFrame *frame) {
    const Upcall *upcall = (const Upcall *)handler;
    const ForeignPlan *plan = upcall->plan;
    ENTER_VM(thread_env(current_thread ? current_thread : attach_until_exit()));
    const Object *target = deref(upcall->target);
    _Alignas(16) Value results[4];
    Value slots[MAX_ARGUMENT_SLOTS], *slot = slots;
    *slot = object_value(target);
    for (const Move *move = plan->moves; move < plan->moves + plan->move_count; move++) {
        slot += type_slots(move->type);
        *slot = move->place == PLACE_RESULTS ? long_value((intptr_t)results)
                                             : jni_to_value(move->type, word_at(frame, move->place));
    }
    // The Java code may free the plan.
    bool has_two_results = plan->result_count == 2;
    bool second_is_like_first = plan->result_is_float[0] == plan->result_is_float[1];
    bool second_is_float = plan->result_is_float[1];
    size_t second = second_result_offset(plan) / sizeof(Value);
    Value returned;
    Method *entry =
        member_name_method(heap_load(heap_load(target, offsets.method_handle_form), offsets.lambda_form_entry));
    // The library deals with what the Java code throws, so this is an error of the VM such as a full stack.
    if (!call_method_with_slots(t, entry, slots, &returned))
        FATAL("an upcall ended with %s, which native code cannot handle", CLASS_NAME(object_class(exception_take(t))));
    frame->integers[0] = frame->floats[0] = has_two_results ? results[0] : returned;
    if (has_two_results)
        (second_is_float ? frame->floats : frame->integers)[second_is_like_first] = results[second];
}

static uint32_t function_hash(const void *function) { return (uint32_t)((uintptr_t)function >> 3) * 0x9e3779b1U; }
static bool has_function(const void *upcall, const void *function) {
    return ((const Upcall *)upcall)->stub.start == function;
}

static bool make_stub(Upcall *upcall) {
    LOCKED(&class_hierarchy_lock);
    return foreign_stub_new(&upcall->handler, &upcall->stub);
}

const void *foreign_upcall_new(ForeignPlan *plan, const Object *method_handle) {
    Upcall *upcall = memory_allocate(sizeof *upcall);
    *upcall = (Upcall){.handler = {run_upcall}, .plan = plan};
    if (!make_stub(upcall)) {
        free(upcall);
        free(plan);
        return NULL;
    }
    upcall->target = global_handle_new(GLOBAL_STRONG, method_handle);
    LOCKED(&upcalls_lock);
    table_add(&upcalls, function_hash(upcall->stub.start), upcall);
    return upcall->stub.start;
}

bool foreign_upcall_free(const void *function) {
    LOCKED(&upcalls_lock);
    Upcall *upcall = table_find(&upcalls, function_hash(function), has_function, function);
    TRY(upcall);
    table_remove(&upcalls, function_hash(function), upcall);
    global_handle_free(upcall->target);
    mutex_lock(&class_hierarchy_lock);
    code_cache_free(&upcall->stub);
    mutex_unlock(&class_hierarchy_lock);
    free(upcall->plan);
    free(upcall);
    return true;
}
