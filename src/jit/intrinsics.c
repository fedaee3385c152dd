// intrinsics.c: finds a method's intrinsic, and has those of Object, Class, Thread and method handles.
#include "jit/intrinsics.h"
#include "base/options.h"
#include "jit/helpers.h"
#include "os/machine.h"

// Method.intrinsic is 0 until the method has been looked up, and then one of these or a table's number and row.
enum { NO_INTRINSIC = 1, TABLE_SHIFT = 8 };

static const Intrinsic *const tables[] = {NULL,
                                          object_intrinsics,
                                          array_intrinsics,
                                          number_intrinsics,
                                          unsafe_intrinsics,
                                          thread_intrinsics,
                                          crypto_intrinsics};

static uint16_t look_up(const Method *method) {
    for (uint32_t table = 1; method->holder->loader == &boot_loader && table < COUNT_OF(tables); table++) {
        for (const Intrinsic *row = tables[table]; row->holder; row++)
            if (strcmp(method->name->chars, row->name) == 0 && strcmp(method->holder->name->chars, row->holder) == 0 &&
                text_starts_with(symbol_text(method->descriptor), text_of(row->descriptor)))
                return (uint16_t)(table << TABLE_SHIFT | (uint32_t)(row - tables[table]));
    }
    return NO_INTRINSIC;
}

bool intrinsic_exists(Method *method) {
    if (!method->intrinsic)
        method->intrinsic = look_up(method);
    return method->intrinsic != NO_INTRINSIC && options.use_intrinsics;
}

bool intrinsic_build(Builder *b, const Call *call) {
    TRY(intrinsic_exists(call->method));
    uint32_t number = call->method->intrinsic;
    const Intrinsic *row = &tables[number >> TABLE_SHIFT][number & ((1 << TABLE_SHIFT) - 1)];
    return row->build(b, call, row->variant);
}

bool intrinsic_result(Builder *b, const Call *call, Node *value) {
    build_outcome(b, call->outcomes, value);
    return true;
}

void intrinsic_guard(Builder *b, TestCondition condition, Node *x, Node *y) {
    build_guard(b, comparison(condition, x, y), DEOPT_INTRINSIC);
}

Node *intrinsic_global(Builder *b, const void *address) {
    Node *node = node_new(b->graph, IR_GLOBAL, VALUE_I64, 0);
    node->bits = (intptr_t)address;
    return emit(&b->emitter, node);
}

static bool boolean_result(Builder *b, const Call *call, Comparison c) {
    return intrinsic_result(b, call, emit_select(&b->emitter, c, constant_int(b->graph, 1), constant_int(b->graph, 0)));
}

static bool get_class(Builder *b, const Call *call, UNUSED int variant) {
    return intrinsic_result(b, call, build_mirror_of(b, emit_class_index(&b->emitter, call->arguments[0])));
}

// A guess, from the classes that the profile names.
static float share_not_overriding(Builder *b, Method *method) {
    const Instruction *instruction = &b->scope->instruction;
    SeenTypes seen = {0};
    if (instruction->opcode == OP_invokevirtual || instruction->opcode == OP_invokeinterface)
        seen = broker_seen_receivers(b->broker, b->scope->method, instruction->bci);
    bool none_overrides = seen.count == 2;
    for (uint32_t i = 0; i < seen.count; i++)
        none_overrides &= broker_select(seen.classes[i], method) == method;
    return none_overrides ? 0.98F : 0.3F;
}

// Many classes leave hashCode as it is, and a call of a native method costs far more than this test.
bool intrinsic_build_virtual(Builder *b, const Call *call) {
    Method *method = call->method;
    TRY(method->holder == library.classes.Object && symbol_is(method->name, TEXT("hashCode")) &&
        intrinsic_exists(method));
    Emitter *e = &b->emitter;
    Node *vtable = emit_unary(e, IR_VTABLE_AT, VALUE_I64, emit_class_index(e, call->arguments[0]));
    Node *target = build_fixed_load(b, vtable, method->dispatch_index * sizeof(Method *), TYPE_LONG);
    Node *holder = build_fixed_load(b, target, offsetof(Method, holder), TYPE_LONG);
    Fork fork = build_fork(b, comparison(COND_EQUAL, holder, constant_class(b->graph, method->holder)),
                           share_not_overriding(b, method));
    build_enter(b, fork.yes);
    intrinsic_identity_hash(b, call, 0);
    build_enter(b, fork.no);
    return intrinsic_result(b, call, build_plain_call(b, call, IR_CALL_COMPUTED, target));
}

static bool nano_time(Builder *b, const Call *call, UNUSED int variant) {
    Node *node = node_new(b->graph, IR_CALL_LEAF, VALUE_I64, 0);
    return intrinsic_result(b, call, build_leaf_call(b, HELPER(os_monotonic_nanos), 0, node));
}

Node *intrinsic_class_of_mirror(Builder *b, Node *mirror) {
    if (intrinsic_constant_class(mirror))
        return constant_class(b->graph, intrinsic_constant_class(mirror));
    Node *index = mirror->op == IR_MIRROR_AT ? mirror->inputs[0]
                                             : build_fixed_load(b, mirror, offsets.mirror_class_index, TYPE_INT);
    return emit_unary(&b->emitter, IR_CLASS_AT, VALUE_I64, index);
}

static bool is_instance(Builder *b, const Call *call, UNUSED int variant) {
    for (Outcome *one =
             build_instance_test(b, call->arguments[1], intrinsic_class_of_mirror(b, call->arguments[0]), 0.6F);
         one; one = one->next) {
        build_enter(b, one->block);
        intrinsic_result(b, call, one->value);
    }
    return true;
}

static bool cast(Builder *b, const Call *call, UNUSED int variant) {
    Node *object = call->arguments[1];
    TRY(intrinsic_may_guard(b));
    build_type_check(b, object, intrinsic_class_of_mirror(b, call->arguments[0]), DEOPT_INTRINSIC, NULL);
    return intrinsic_result(b, call, object);
}

static bool is_assignable_from(Builder *b, const Call *call, UNUSED int variant) {
    TRY(intrinsic_may_guard(b));
    intrinsic_guard_non_null(b, call->arguments[1]);
    Node *target = intrinsic_class_of_mirror(b, call->arguments[0]);
    Fork fork = build_fork(b, comparison(COND_SUBTYPE, intrinsic_class_of_mirror(b, call->arguments[1]), target), 0.5F);
    build_enter(b, fork.yes);
    intrinsic_result(b, call, constant_int(b->graph, 1));
    build_enter(b, fork.no);
    return intrinsic_result(b, call, constant_int(b->graph, 0));
}

static bool has_kind(Builder *b, const Call *call, int kind) {
    Node *klass = intrinsic_class_of_mirror(b, call->arguments[0]);
    Node *actual = klass->op == IR_CLASS ? constant_int(b->graph, klass->klass->kind)
                                         : build_fixed_load(b, klass, offsetof(Class, kind), TYPE_BYTE);
    return boolean_result(b, call, comparison(COND_EQUAL, actual, constant_int(b->graph, kind)));
}

static Comparison interface_test(Builder *b, Node *klass) {
    Node *flags = klass->op == IR_CLASS ? constant_int(b->graph, klass->klass->flags)
                                        : build_fixed_load(b, klass, offsetof(Class, flags), TYPE_CHAR);
    Node *bit = emit_binary(&b->emitter, IR_AND, flags, constant_int(b->graph, ACC_INTERFACE));
    return comparison(COND_NOT_EQUAL, bit, constant_int(b->graph, 0));
}

static bool is_interface(Builder *b, const Call *call, UNUSED int variant) {
    return boolean_result(b, call, interface_test(b, intrinsic_class_of_mirror(b, call->arguments[0])));
}

static bool get_superclass(Builder *b, const Call *call, UNUSED int variant) {
    Node *klass = intrinsic_class_of_mirror(b, call->arguments[0]);
    if (klass->op == IR_CLASS) {
        Class *super = class_is_interface(klass->klass) ? NULL : klass->klass->super;
        return intrinsic_result(b, call, super ? broker_mirror(b->broker, super) : constant_null(b->graph));
    }
    Node *super = build_fixed_load(b, klass, offsetof(Class, super), TYPE_LONG);
    Node *none = constant_long(b->graph, 0);
    super = emit_select(&b->emitter, interface_test(b, klass), none, super);
    Fork fork = build_fork(b, comparison(COND_EQUAL, super, none), 0.2F);
    build_enter(b, fork.yes);
    intrinsic_result(b, call, constant_null(b->graph));
    build_enter(b, fork.no);
    return intrinsic_result(b, call, build_mirror_of(b, build_fixed_load(b, super, offsetof(Class, index), TYPE_INT)));
}

// The native method works the answer out the first time, and keeps it with the top bit set. JDK 25 has a field.
static bool get_modifiers(Builder *b, const Call *call, UNUSED int variant) {
    TRY(call->method->kind == METHOD_NATIVE);
    Access access = {.offset = offsetof(Class, source_modifiers), .type = TYPE_CHAR};
    Node *known = emit_load(&b->emitter, intrinsic_class_of_mirror(b, call->arguments[0]), NULL, access, 0,
                            stamp_of_type(TYPE_CHAR, NULL));
    Fork fork = build_fork(b, comparison(COND_NOT_EQUAL, known, constant_int(b->graph, 0)), 0.999F);
    build_enter(b, fork.yes);
    intrinsic_result(b, call, emit_binary(&b->emitter, IR_AND, known, constant_int(b->graph, INT16_MAX)));
    build_enter(b, fork.no);
    return intrinsic_result(b, call, build_plain_call(b, call, IR_CALL_DIRECT, NULL));
}

// Frames of reflection and method handles are skipped by rules that are left to the native method.
static bool get_caller_class(Builder *b, const Call *call, UNUSED int variant) {
    TRY(b->scope->caller && (b->scope->method->annotations & ANNOTATION_CALLER_SENSITIVE));
    const Method *caller = b->scope->caller->method;
    TRY(!(caller->annotations & (ANNOTATION_HIDDEN | ANNOTATION_LAMBDA_FORM)) &&
        caller->holder != library.classes.ReflectMethod &&
        !class_is_subtype(caller->holder, library.classes.MethodAccessorImpl));
    return intrinsic_result(b, call, broker_mirror(b->broker, caller->holder));
}

static bool refers_to(Builder *b, const Call *call, UNUSED int variant) {
    Access access = {.offset = (int32_t)offsets.reference_referent, .type = TYPE_REFERENCE};
    Node *referent = emit_load(&b->emitter, call->arguments[0], NULL, access, 0, (Stamp){0});
    return boolean_result(b, call, comparison(COND_EQUAL, referent, call->arguments[1]));
}

static bool keep_alive(Builder *b, const Call *call, UNUSED int variant) {
    if (!node_is(call->arguments[0], IS_CONSTANT))
        emit(&b->emitter, NODE(b->graph, IR_KEEP_ALIVE, VALUE_NONE, call->arguments[0]));
    return intrinsic_result(b, call, NULL);
}

static bool is_compile_constant(Builder *b, const Call *call, UNUSED int variant) {
    return intrinsic_result(b, call, constant_int(b->graph, node_is(call->arguments[0], IS_CONSTANT)));
}

static bool first_argument(Builder *b, const Call *call, UNUSED int variant) {
    return intrinsic_result(b, call, call->arguments[0]);
}

const Intrinsic object_intrinsics[] = {
    {"java/lang/Object", "getClass", "()", get_class, 0},
    {"java/lang/Object", "hashCode", "()", intrinsic_identity_hash, 0},
    {"java/lang/System", "identityHashCode", "(", intrinsic_identity_hash, 0},
    {"java/lang/System", "nanoTime", "()", nano_time, 0},
    {"java/lang/Class", "isInstance", "(", is_instance, 0},
    {"java/lang/Class", "cast", "(", cast, 0},
    {"java/lang/Class", "isAssignableFrom", "(", is_assignable_from, 0},
    {"java/lang/Class", "isArray", "()", has_kind, CLASS_ARRAY},
    {"java/lang/Class", "isPrimitive", "()", has_kind, CLASS_PRIMITIVE},
    {"java/lang/Class", "isInterface", "()", is_interface, 0},
    {"java/lang/Class", "getModifiers", "()", get_modifiers, 0},
    {"java/lang/Class", "getSuperclass", "()", get_superclass, 0},
    {"jdk/internal/reflect/Reflection", "getCallerClass", "()", get_caller_class, 0},
    {"java/lang/ref/Reference", "refersTo0", "(", refers_to, 0},
    {"java/lang/ref/PhantomReference", "refersTo0", "(", refers_to, 0},
    {"java/lang/ref/Reference", "reachabilityFence", "(", keep_alive, 0},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", "(", is_compile_constant, 0},
    {"java/lang/invoke/MethodHandleImpl", "profileBoolean", "(", first_argument, 0},
    {0},
};
