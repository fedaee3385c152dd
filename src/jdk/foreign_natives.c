// The natives of the foreign linker in JDK 21 and later. What the library calls a stub is a ForeignPlan.
#include "code/frame.h"
#include "jdk/builtins.h"
#include "jdk/reflection.h"
#include "jni/direct_call.h"
#include "jni/env.h"
#include "jni/foreign.h"
#include "runtime/call.h"
#include "runtime/foreign_stubs.h"
#include "runtime/throw.h"

JVM_EXPORT(jboolean, JVM_IsForeignLinkerSupported, void) { return DIRECT_INTEGERS > 0; }

// X86_64Architecture.StorageType.
enum { STORAGE_INTEGER, STORAGE_VECTOR, STORAGE_STACK = 3, STORAGE_PLACEHOLDER };

static uint8_t storage_type(const Object *storage) {
    return OBJECT_FIELD(uint8_t, storage, FIELD_OFFSET(object_class(storage), "type"));
}

static uint16_t place_of(const Object *storage) {
    // By the register's number in instructions. The count of float arguments in rax is set for every call.
    static const uint8_t integer_places[] = {
        [0] = PLACE_IGNORED,      [7] = PLACE_INTEGERS,     [6] = PLACE_INTEGERS + 1, [2] = PLACE_INTEGERS + 2,
        [1] = PLACE_INTEGERS + 3, [8] = PLACE_INTEGERS + 4, [9] = PLACE_INTEGERS + 5};
    if (!storage)
        return PLACE_OFFSET;
    uint32_t index = OBJECT_FIELD(uint32_t, storage, FIELD_OFFSET(object_class(storage), "indexOrOffset"));
    switch (storage_type(storage)) {
    case STORAGE_INTEGER: return integer_places[index];
    case STORAGE_VECTOR: return (uint16_t)(PLACE_FLOATS + index);
    case STORAGE_STACK: return (uint16_t)(PLACE_STACK + index / sizeof(jvalue));
    default: return (uint16_t)(PLACE_TARGET + index);
    }
}

static uint8_t basic_type(const Object *mirror) {
    const Class *cls = mirror_class(mirror);
    return cls->kind == CLASS_PRIMITIVE ? cls->element_type : TYPE_REFERENCE;
}

static ForeignPlan *plan_for(const Object *method_type, const Object *argument_storage, const Object *result_storage) {
    const Object *types = heap_load(method_type, offsets.method_type_parameters);
    ForeignPlan *plan = foreign_plan_new((uint32_t)array_length(types));
    for (int32_t i = 0; i < array_length(types); i++)
        plan->moves[i] =
            (Move){place_of(heap_load_element(argument_storage, i)), basic_type(heap_load_element(types, i))};
    plan->result_type = basic_type(heap_load(method_type, offsets.method_type_result));
    plan->result_count = (uint8_t)array_length(result_storage);
    REQUIRE(plan->result_count <= COUNT_OF(plan->result_is_float));
    for (int32_t i = 0; i < plan->result_count; i++)
        plan->result_is_float[i] = storage_type(heap_load_element(result_storage, i)) == STORAGE_VECTOR;
    return plan;
}

BUILTIN(make_downcall) {
    enum { TYPE, ABI, ARGUMENTS, RESULTS, NEEDS_BUFFER, CAPTURED_STATE, NEEDS_TRANSITION };
    ForeignPlan *plan = plan_for(argument_object(arguments, TYPE), argument_object(arguments, ARGUMENTS),
                                 argument_object(arguments, RESULTS));
    plan->captures_errno = argument_int(arguments, CAPTURED_STATE);
    plan->stays_running = !argument_int(arguments, NEEDS_TRANSITION);
    foreign_plan_prepare(plan);
    result->j = (intptr_t)plan;
    return true;
}

BUILTIN(free_downcall) {
    free((void *)(intptr_t)argument_long(arguments, 0));
    *result = int_value(true);
    return true;
}

static const ForeignPlan *plan_of(const Object *entry_point) {
    return OBJECT_FIELD(const ForeignPlan *, entry_point,
                        FIELD_OFFSET(object_class(entry_point), "downcallStubAddress"));
}

Value foreign_link_to_native(Thread *t, Ref entry_point) { return foreign_call(t, plan_of(ref_object(entry_point))); }

// The last argument is the NativeEntryPoint, which so keeps its plan during the call.
BUILTIN(link_to_native) {
    const ForeignPlan *plan =
        plan_of(argument_object(arguments, ((InterpretedFrame *)t->top)->method->argument_slots - 1));
    int slot = 0;
    for (uint32_t i = 0; i < plan->move_count; i++, slot++)
        t->arguments[i].j =
            type_slots(plan->moves[i].type) == 2 ? argument_long(arguments, slot++) : argument_int(arguments, slot);
    *result = foreign_call(t, plan);
    return !exception_is_pending(t);
}

BUILTIN(make_upcall) {
    Handle target = argument_handle(arguments, 0), registers = argument_handle(arguments, 2);
    // The first call should not find the handle's form waiting to be compiled.
    Handle form = handle_new(t, heap_load(deref(target), offsets.method_handle_form));
    TRY(call_virtual(t, form, "prepare", "()V", NULL));
    ForeignPlan *plan = plan_for(heap_load(deref(target), offsets.method_handle_type),
                                 heap_load(deref(registers), NAMED_OFFSET(registers, "argRegs")),
                                 heap_load(deref(registers), NAMED_OFFSET(registers, "retRegs")));
    result->j = (intptr_t)foreign_upcall_new(plan, deref(target));
    return result->j || throw_out_of_memory(t, "The code cache has no room for an upcall stub");
}

BUILTIN(free_upcall) {
    *result = int_value(foreign_upcall_free((void *)(intptr_t)argument_long(arguments, 0)));
    return true;
}

#define ABI "jdk/internal/foreign/abi/"
const BuiltinEntry foreign_builtins[] = {
    {ABI "NativeEntryPoint", "makeDowncallStub", NULL, make_downcall},
    {ABI "NativeEntryPoint", "freeDowncallStub0", NULL, free_downcall},
    {ABI "UpcallLinker", "makeUpcallStub", NULL, make_upcall},
    {ABI "UpcallStubs", "freeUpcallStub0", NULL, free_upcall},
    {"java/lang/invoke/MethodHandle", "linkToNative", NULL, link_to_native},
    {0},
};
