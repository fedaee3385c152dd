// build_objects.c: the instructions for fields, arrays, allocation and casts.
#include "jit/builder.h"
#include "jit/helpers.h"

enum { FIRST_STRICT_FINAL_VERSION = 53 };

static Node *null_of(const Builder *b) { return constant_null(b->graph); }

Node *build_fixed_load(Builder *b, Node *base, size_t offset, BasicType type) {
    Access access = {.offset = (int32_t)offset, .type = (uint8_t)type, .alias = ALIAS_FIXED};
    return emit_load(&b->emitter, base, NULL, access, NODE_IMMUTABLE, stamp_of_type(type, NULL));
}

void build_fence(Builder *b, FenceKind kind) {
    Node *fence = node_new(b->graph, IR_FENCE, VALUE_NONE, 0);
    fence->number = (int32_t)kind;
    emit(&b->emitter, fence);
}

// A class's static method runs only in the thread that initialises it, or after that.
static bool is_inside_static_method_of(const Builder *b, const Class *klass) {
    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        if (scope->method->holder == klass && method_is_static(scope->method))
            return true;
    return false;
}

void build_initialization_check(Builder *b, Class *klass) {
    if (broker_is_initialized(klass) || is_inside_static_method_of(b, klass))
        return;
    Node *pointer = constant_class(b->graph, klass);
    Access access = {.offset = offsetof(Class, state), .type = TYPE_BYTE};
    Node *state = emit_load(&b->emitter, pointer, NULL, access, NODE_ORDERED, stamp_of_type(TYPE_BYTE, NULL));
    Fork fork = build_fork(b, comparison(COND_EQUAL, state, constant_int(b->graph, CLASS_INITIALIZED)), 0.9F);
    Outcome *outcomes = NULL;
    build_enter(b, fork.no);
    RUNTIME_CALL(b, helper_initialize, build_state_before(b), VALUE_NONE, pointer);
    build_outcome(b, &outcomes, NULL);
    build_enter(b, fork.yes);
    build_outcome(b, &outcomes, NULL);
    build_merge(b, outcomes, VALUE_NONE);
}

Access build_field_access(const Field *field) {
    uint32_t hash = (field->holder->index * 7 + field->offset / 4) % (ALIAS_COUNT - ALIAS_FIRST_FIELD);
    // The collector clears referents, so a loop that waits for that has to keep looking.
    bool is_referent = field->holder == library.classes.Reference && field->offset == offsets.reference_referent;
    return (Access){.offset = (int32_t)field->offset,
                    .type = field->type,
                    .alias = is_referent ? ALIAS_UNKNOWN : (uint8_t)(ALIAS_FIRST_FIELD + hash),
                    .holder = field_is_static(field) ? library.classes.Class : field->holder};
}

// Whether the instruction would throw a LinkageError although its field is resolved (JVMS 6.5, putfield).
static bool is_misused(const Builder *b, const Field *field, bool wants_static, bool writes) {
    const Method *method = b->scope->method;
    if (field_is_static(field) != wants_static)
        return true;
    if (!writes || !(field->flags & ACC_FINAL))
        return false;
    return field->holder != method->holder ||
           (method->pool->file->major_version >= FIRST_STRICT_FINAL_VERSION &&
            !symbol_is(method->name, wants_static ? TEXT("<clinit>") : TEXT("<init>")));
}

static Node *load_field(Builder *b, Node *object, const Field *field) {
    Node *constant = object->op == IR_OBJECT ? broker_constant_field(b->broker, object->object, field) : NULL;
    if (constant)
        return constant;
    uint8_t flags = field->flags & ACC_VOLATILE ? NODE_ORDERED : broker_is_trusted_final(field) ? NODE_IMMUTABLE : 0;
    Class *declared = broker_declared_class(field->holder, symbol_text(field->descriptor));
    return emit_load(&b->emitter, object, NULL, build_field_access(field), flags, stamp_of_type(field->type, declared));
}

static void store_field(Builder *b, Node *object, const Field *field, Node *value) {
    Node *store = NODE(b->graph, IR_STORE, VALUE_NONE, object, NULL,
                       field->type == TYPE_BOOLEAN ? emit_narrow(&b->emitter, TYPE_BOOLEAN, value) : value);
    store->access = build_field_access(field);
    store->flags = broker_is_trusted_final(field) ? NODE_IMMUTABLE : 0;
    emit(&b->emitter, store);
    if (field->flags & ACC_VOLATILE)
        build_fence(b, FENCE_FULL);
}

static void build_field_instruction(Builder *b, const Instruction *instruction) {
    bool is_static = instruction->opcode <= OP_putstatic;
    bool writes = instruction->opcode == OP_putstatic || instruction->opcode == OP_putfield;
    const Field *field = broker_pool_field(b->scope->method->pool, (uint32_t)instruction->operand);
    if (!field || is_misused(b, field, is_static, writes)) {
        build_unreached(b);
        return;
    }
    Node *value = writes ? build_pop(b) : NULL;
    Node *object = is_static ? broker_mirror(b->broker, field->holder) : build_pop(b);
    if (is_static)
        build_initialization_check(b, field->holder);
    build_null_check(b, object);
    if (writes)
        store_field(b, object, field, value);
    else
        build_push(b, load_field(b, object, field));
}

Node *build_array_length(Builder *b, Node *array) {
    return array->op == IR_OBJECT ? constant_int(b->graph, broker_array_length(b->broker, array->object))
                                  : emit_array_length(&b->emitter, array);
}

Class *build_array_class(const Builder *b, const Node *array) {
    Class *klass = stamp_at(b->emitter.block, array).klass;
    return klass && class_is_array(klass) ? klass : NULL;
}

// Checks the array and the index. `number` counts from iaload or iastore.
static Access element_access(Builder *b, Node *array, Node *index, uint32_t number) {
    static const uint8_t types[] = {TYPE_INT,       TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE,
                                    TYPE_REFERENCE, TYPE_BYTE, TYPE_CHAR,  TYPE_SHORT};
    BasicType type = types[number];
    build_null_check(b, array);
    Node *length = build_array_length(b, array);
    build_check(b, comparison(COND_BELOW, index, length), DEOPT_RANGE_CHECK, HELPER(helper_throw_array_index), index,
                length);
    return (Access){ARRAY_DATA_OFFSET, (uint8_t)type_log2_size(type), (uint8_t)type, alias_of_array(type),
                    type == TYPE_BYTE ? build_array_class(b, array) : library.arrays[type]};
}

static void build_array_load(Builder *b, Opcode opcode) {
    Node *index = build_pop(b);
    Node *array = build_pop(b);
    Access access = element_access(b, array, index, opcode - OP_iaload);
    Node *value = array->op == IR_OBJECT && index->op == IR_CONSTANT
                      ? broker_constant_element(b->broker, array->object, index->bits)
                      : NULL;
    if (!value || value->type != value_type_of(access.type)) {
        Class *klass = build_array_class(b, array);
        access.holder = klass ? klass : access.holder;
        Stamp stamp = stamp_of_type(klass == library.arrays[TYPE_BOOLEAN] ? TYPE_BOOLEAN : access.type,
                                    klass ? klass->component : NULL);
        value = emit_load(&b->emitter, array, index, access, 0, stamp);
    }
    build_push(b, value);
}

Comparison build_instance_comparison(Builder *b, Node *object, Node *klass) {
    Emitter *e = &b->emitter;
    if (klass->op != IR_CLASS)
        return comparison(COND_SUBTYPE, emit_unary(e, IR_CLASS_AT, VALUE_I64, emit_class_index(e, object)), klass);
    bool is_open =
        facts_decide_instance(e->block, object, klass->klass) == ANSWER_UNKNOWN && !broker_is_final(klass->klass);
    Class *only = is_open ? broker_unique_concrete(b->broker, klass->klass) : NULL;
    return only ? comparison(COND_EQUAL, emit_class_index(e, object), constant_class_index(b->graph, only))
                : emit_instance_test(e, object, klass->klass);
}

static bool is_null_or_instance(const Builder *b, const Node *object, const Node *klass) {
    return object->op == IR_CONSTANT ||
           (klass->op == IR_CLASS && facts_decide_instance(b->emitter.block, object, klass->klass) == ANSWER_YES);
}

void build_type_check(Builder *b, Node *object, Node *klass, DeoptReason reason, Helper thrower) {
    if (is_null_or_instance(b, object, klass))
        return;
    Fork fork = build_fork(b, comparison(COND_NOT_EQUAL, object, null_of(b)), 0.8F);
    Outcome *outcomes = NULL;
    build_enter(b, fork.no);
    build_outcome(b, &outcomes, NULL);
    if (build_enter(b, fork.yes))
        build_check(b, build_instance_comparison(b, object, klass), reason, thrower, object, klass);
    build_outcome(b, &outcomes, NULL);
    build_merge(b, outcomes, VALUE_NONE);
    if (klass->op == IR_CLASS)
        facts_assume_class(b->graph, b->emitter.block, object, klass->klass, false);
}

static void guess_exact_class(Builder *b, Node *object, Class *klass) {
    Node *index = emit_class_index(&b->emitter, object);
    build_guard(b, comparison(COND_EQUAL, index, constant_class_index(b->graph, klass)), DEOPT_TYPE_GUESS);
}

// An array mostly has the very class that it is declared with.
static void check_array_store(Builder *b, Node *array, Node *value) {
    Emitter *e = &b->emitter;
    bool comes_from_same_array =
        value->op == IR_LOAD && value->inputs[0] == array && value->access.alias == alias_of_array(TYPE_REFERENCE);
    if (value->op == IR_CONSTANT || comes_from_same_array)
        return;
    Class *declared = build_array_class(b, array);
    if (declared && !build_has_trapped(b, DEOPT_TYPE_GUESS))
        guess_exact_class(b, array, declared);
    Node *klass = emit_unary(e, IR_CLASS_AT, VALUE_I64, emit_class_index(e, array));
    Node *component = klass->op == IR_CLASS && klass->klass->component
                          ? constant_class(b->graph, klass->klass->component)
                          : build_fixed_load(b, klass, offsetof(Class, component), TYPE_LONG);
    build_type_check(b, value, component, DEOPT_CLASS_CHECK, HELPER(helper_throw_array_store));
}

// A boolean array takes only the lowest bit (JVMS 6.5, bastore).
static Node *byte_to_store(Builder *b, Node *array, Node *value) {
    Emitter *e = &b->emitter;
    Node *booleans = constant_class_index(b->graph, library.arrays[TYPE_BOOLEAN]);
    Node *bit = emit_narrow(e, TYPE_BOOLEAN, value);
    return emit_select(e, comparison(COND_EQUAL, emit_class_index(e, array), booleans), bit, value);
}

static void build_array_store(Builder *b, Opcode opcode) {
    Node *value = build_pop(b);
    Node *index = build_pop(b);
    Node *array = build_pop(b);
    Access access = element_access(b, array, index, opcode - OP_iastore);
    if (opcode == OP_aastore)
        check_array_store(b, array, value);
    emit_store(&b->emitter, array, index, access, opcode == OP_bastore ? byte_to_store(b, array, value) : value);
}

static Node *stamp_as_new(Node *node, Class *klass) {
    node->stamp = (Stamp){.klass = klass, .exact = true, .non_null = true};
    return node;
}

static Node *allocate(Builder *b, Node *node, Class *klass) {
    node->klass = klass;
    return build_throwing(b, stamp_as_new(node, klass), build_state_before(b), false);
}

Node *build_new(Builder *b, Class *klass) {
    build_initialization_check(b, klass);
    return allocate(b, node_new(b->graph, IR_NEW, VALUE_REF, 0), klass);
}

void build_finalizer_registration(Builder *b) {
    Emitter *e = &b->emitter;
    Node **locals = b->scope->frame.values, *object = locals[0];
    Stamp stamp = stamp_at(e->block, object);
    if (stamp.klass && (stamp.exact ? !stamp.klass->has_finalizer : broker_lacks_finalizers(b->broker, stamp.klass)))
        return;
    Node *klass = emit_unary(e, IR_CLASS_AT, VALUE_I64, emit_class_index(e, object));
    Node *flag = build_fixed_load(b, klass, offsetof(Class, has_finalizer), TYPE_BOOLEAN);
    Fork fork = build_fork(b, comparison(COND_EQUAL, flag, constant_int(b->graph, 0)), 0.99F);
    Outcome *outcomes = NULL;
    build_enter(b, fork.no);
    // If the frame is deoptimised in the call, the interpreter runs the return again, and must find nothing to do.
    locals[0] = null_of(b);
    RUNTIME_CALL(b, helper_register_finalizer, build_state_at(b, b->scope->instruction.bci, 0), VALUE_NONE, object);
    build_outcome(b, &outcomes, NULL);
    build_enter(b, fork.yes);
    build_outcome(b, &outcomes, NULL);
    build_merge(b, outcomes, VALUE_NONE);
}

Node *build_new_array(Builder *b, Class *klass, Node *length) {
    return allocate(b, NODE(b->graph, IR_NEW_ARRAY, VALUE_REF, length), klass);
}

static Node *build_checked_array(Builder *b, Class *klass) {
    Node *length = build_pop(b);
    build_check(b, comparison(COND_GREATER_EQUAL, length, constant_int(b->graph, 0)), DEOPT_RANGE_CHECK,
                HELPER(helper_throw_negative_size), length, NULL);
    return build_new_array(b, klass, length);
}

// The lengths are passed in the thread's argument buffer, which holds as many as there can be.
static Node *build_multi_array(Builder *b, Class *klass, int32_t dimensions) {
    Node *thread = emit(&b->emitter, node_new(b->graph, IR_THREAD, VALUE_I64, 0));
    for (int32_t i = dimensions; i-- > 0;) {
        Access slot = {.offset = (int32_t)(offsetof(Thread, arguments) + (size_t)i * sizeof(Value)), .type = TYPE_INT};
        emit_store(&b->emitter, thread, NULL, slot, build_pop(b));
    }
    return stamp_as_new(RUNTIME_CALL(b, helper_new_multi_array, build_state_before(b), VALUE_REF,
                                     constant_class(b->graph, klass), constant_int(b->graph, dimensions)),
                        klass);
}

// Takes what the profile says of a cast's operand for granted: that it isn't null, and that it has one class.
static void guess_operand(Builder *b, Node *object, Class *klass) {
    Scope *scope = b->scope;
    if (build_has_trapped(b, DEOPT_TYPE_GUESS) || object->op == IR_CONSTANT)
        return;
    SeenTypes seen = broker_seen_casts(b->broker, scope->method, scope->instruction.bci);
    if (seen.count && !seen.saw_null)
        build_guard(b, comparison(COND_NOT_EQUAL, object, null_of(b)), DEOPT_TYPE_GUESS);
    Stamp stamp = stamp_at(b->emitter.block, object);
    if (seen.count == 1 && seen.complete && stamp.non_null && !broker_is_final(klass) &&
        facts_decide_instance(b->emitter.block, object, klass) == ANSWER_UNKNOWN &&
        broker_is_subtype(seen.classes[0], klass) && (!stamp.klass || broker_is_subtype(seen.classes[0], stamp.klass)))
        guess_exact_class(b, object, seen.classes[0]);
}

static void build_cast(Builder *b, Class *klass) {
    Node *object = build_pop(b);
    Node *pointer = constant_class(b->graph, klass);
    if (!is_null_or_instance(b, object, pointer))
        guess_operand(b, object, klass);
    build_type_check(b, object, pointer, DEOPT_CLASS_CHECK, HELPER(helper_throw_class_cast));
    build_push(b, object);
}

Outcome *build_instance_test(Builder *b, Node *object, Node *klass, float probability) {
    Outcome *outcomes = NULL;
    Fork exists = build_fork(b, comparison(COND_NOT_EQUAL, object, null_of(b)), MAX(probability, 0.9F));
    if (build_enter(b, exists.yes)) {
        Fork fork = build_fork(b, build_instance_comparison(b, object, klass), probability / MAX(probability, 0.9F));
        build_enter(b, fork.yes);
        build_outcome(b, &outcomes, constant_int(b->graph, 1));
        build_enter(b, fork.no);
        build_outcome(b, &outcomes, constant_int(b->graph, 0));
    }
    build_enter(b, exists.no);
    build_outcome(b, &outcomes, constant_int(b->graph, 0));
    return outcomes;
}

static void build_instanceof(Builder *b, Class *klass) {
    const Scope *scope = b->scope;
    Node *object = build_pop(b);
    uint32_t next = scope->instruction.bci + scope->instruction.length;
    Opcode user = scope->shape->code.bytecode[next];
    float probability = 0.5F;
    if (user == OP_ifeq || user == OP_ifne) {
        BranchProfile counts = broker_branch_counts(scope->method, next);
        probability = ((float)(user == OP_ifne ? counts.taken : counts.not_taken) + 0.1F) /
                      ((float)counts.taken + (float)counts.not_taken + 0.2F);
    }
    guess_operand(b, object, klass);
    build_finish(b, build_instance_test(b, object, constant_class(b->graph, klass), probability), VALUE_I32);
}

// A cast of null succeeds without resolving its class.
static void build_unresolved_cast(Builder *b, Opcode opcode) {
    Node *object = build_pop(b);
    build_guard(b, comparison(COND_EQUAL, object, null_of(b)), DEOPT_UNREACHED);
    build_push(b, opcode == OP_checkcast ? null_of(b) : constant_int(b->graph, 0));
}

static void build_class_instruction(Builder *b, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    Class *klass = broker_pool_class(b->scope->method->pool, (uint32_t)instruction->operand);
    if (klass && opcode == OP_anewarray)
        klass = broker_array_of(klass);
    if (!klass && (opcode == OP_checkcast || opcode == OP_instanceof))
        build_unresolved_cast(b, opcode);
    else if (!klass || (opcode == OP_new && (klass->flags & (ACC_ABSTRACT | ACC_INTERFACE) || !class_is_linked(klass))))
        build_unreached(b);
    else if (opcode == OP_checkcast)
        build_cast(b, klass);
    else if (opcode == OP_instanceof)
        build_instanceof(b, klass);
    else
        build_push(b, opcode == OP_new         ? build_new(b, klass)
                      : opcode == OP_anewarray ? build_checked_array(b, klass)
                                               : build_multi_array(b, klass, instruction->extra));
}

Node *build_mirror_of(Builder *b, Node *class_index) {
    if (class_index->op == IR_CLASS_INDEX)
        return broker_mirror(b->broker, class_index->klass);
    return emit(&b->emitter, stamp_as_new(NODE(b->graph, IR_MIRROR_AT, VALUE_REF, class_index), library.classes.Class));
}

static Node *pop_non_null(Builder *b) {
    Node *object = build_pop(b);
    build_null_check(b, object);
    return object;
}

void build_object_instruction(Builder *b) {
    const Instruction *instruction = &b->scope->instruction;
    switch (instruction->opcode) {
    case OP_iaload ... OP_saload: build_array_load(b, instruction->opcode); break;
    case OP_iastore ... OP_sastore: build_array_store(b, instruction->opcode); break;
    case OP_getstatic ... OP_putfield: build_field_instruction(b, instruction); break;
    case OP_newarray: build_push(b, build_checked_array(b, library.arrays[instruction->operand])); break;
    case OP_arraylength: build_push(b, build_array_length(b, pop_non_null(b))); break;
    case OP_athrow: build_throw(b, pop_non_null(b)); break;
    case OP_monitorenter: build_monitor_enter(b, pop_non_null(b), instruction->bci + instruction->length); break;
    case OP_monitorexit: build_monitor_exit(b, build_pop(b)); break;
    default: build_class_instruction(b, instruction);
    }
}
