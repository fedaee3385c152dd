#include "jit/broker.h"
#include "archive/classes.h"
#include "base/compile_commands.h"
#include "classfile/opcodes.h"
#include "code/compiled_code.h"
#include "gc/barrier.h"
#include "jit/evidence.h"
#include "jit/graph.h"
#include "runtime/assumptions.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/member_name.h"
#include "runtime/members.h"
#include "runtime/objects.h"
#include "runtime/resolve.h"
#include "threads/safepoint.h"

void broker_poll(Broker *broker) { thread_poll(broker->thread); }

static ObjectConstant *object_constant(Broker *broker, Object *object) {
    if (!object)
        return NULL;
    Graph *graph = broker->graph;
    for (uint32_t i = 0; i < broker->objects.count; i++)
        if (deref(broker->objects.items[i]) == object)
            return graph->objects.items[i];
    ObjectConstant *constant = ARENA_NEW(graph->arena, ObjectConstant);
    constant->number = graph->objects.count;
    constant->klass = object_class(object);
    constant->mirrored = constant->klass == library.classes.Class ? mirror_class(object) : NULL;
    LIST_PUSH_IN(graph->arena, graph->objects, constant);
    LIST_PUSH_IN(graph->arena, broker->objects, handle_new(broker->thread, object));
    return constant;
}

static Object *object_of(const Broker *broker, const ObjectConstant *constant) {
    return deref(broker->objects.items[constant->number]);
}

static void keep_mirror(Broker *broker, const Class *klass) {
    Object *mirror = class_mirror(klass);
    evidence_mirror(klass, (Finding){TYPE_REFERENCE, object_value(mirror), object_constant(broker, mirror)->number});
}

// For a class that the method being compiled may not keep alive.
static void keep_class(Broker *broker, const Class *klass) {
    evidence_class(klass, CLASS_LINKED);
    if (!klass->loader->is_builtin || klass->is_weak)
        keep_mirror(broker, klass);
}

static Node *constant_of_value(Broker *broker, BasicType type, Value value) {
    if (type == TYPE_REFERENCE)
        return constant_object(broker->graph, object_constant(broker, value_object(value)));
    return constant_of(broker->graph, value_type_of(type), value.j);
}

static Finding finding_of(Broker *broker, BasicType type, Value value) {
    const ObjectConstant *object = type == TYPE_REFERENCE ? object_constant(broker, value_object(value)) : NULL;
    return (Finding){type, value, object ? object->number : 0};
}

Node *broker_mirror(Broker *broker, const Class *klass) {
    keep_mirror(broker, klass);
    return constant_of_value(broker, TYPE_REFERENCE, object_value(class_mirror(klass)));
}

bool broker_is_final(const Class *klass) {
    const Class *element = class_element(klass);
    return element->kind == CLASS_PRIMITIVE || (element->flags & ACC_FINAL);
}

bool broker_are_disjoint(const Class *a, const Class *b) {
    return !class_is_interface(class_element(a)) && !class_is_interface(class_element(b)) && !class_is_subtype(a, b) &&
           !class_is_subtype(b, a);
}

Class *broker_common_class(Class *a, Class *b) {
    if (!a || !b)
        return NULL;
    if (class_is_subtype(a, b))
        return b;
    while (a && !class_is_subtype(b, a))
        a = a->super;
    return a;
}

Class *broker_array_of(const Class *component) {
    Class *array = LOAD_ACQUIRE(component->array_class);
    evidence_class(array, CLASS_LOADED);
    return array;
}

bool broker_is_initialized(const Class *klass) {
    TRY(class_is_initialized(klass));
    evidence_class(klass, CLASS_INITIALIZED);
    return true;
}

Class *broker_declared_class(const Class *context, Text descriptor) {
    if (descriptor.chars[0] == '[') {
        Text rest = text_slice(descriptor, 1, descriptor.length);
        BasicType type = type_of_letter(rest.chars[0]);
        Class *component = type == TYPE_REFERENCE ? broker_declared_class(context, rest) : library.primitives[type];
        return component ? broker_array_of(component) : NULL;
    }
    if (descriptor.chars[0] != 'L')
        return NULL;
    Text name = text_slice(descriptor, 1, descriptor.length - 1);
    // No other loader may define a class in java.*.
    Class *klass = class_find_loaded(text_starts_with(name, TEXT("java/")) ? &boot_loader : context->loader, name);
    TRY_OR_NULL(klass && !class_is_interface(klass));
    evidence_named_class(context, klass);
    return klass;
}

static void *pool_metadata(const Pool *pool, uint32_t index) {
    void *metadata = peek_metadata(pool, index);
    if (metadata)
        evidence_pool_entry(pool, index);
    return metadata;
}

Class *broker_pool_class(const Pool *pool, uint32_t index) { return pool_metadata(pool, index); }
Field *broker_pool_field(const Pool *pool, uint32_t index) { return pool_metadata(pool, index); }

Node *broker_pool_constant(Broker *broker, const Pool *pool, uint32_t index) {
    const uint8_t *data = pool_data(pool->file, index);
    BasicType type = TYPE_REFERENCE;
    switch (pool_tag(pool->file, index)) {
    case POOL_INTEGER: return constant_of(broker->graph, VALUE_I32, read_u32(data));
    case POOL_FLOAT: return constant_of(broker->graph, VALUE_F32, read_u32(data));
    case POOL_LONG: return constant_of(broker->graph, VALUE_I64, (int64_t)read_u64(data));
    case POOL_DOUBLE: return constant_of(broker->graph, VALUE_F64, (int64_t)read_u64(data));
    case POOL_DYNAMIC: type = type_of_letter(pool_member(pool->file, index).descriptor.chars[0]); break;
    default: break;
    }
    Value value = {0};
    TRY_OR_NULL(peek_constant(pool, index, &value));
    evidence_constant(pool, index, finding_of(broker, type, value));
    return constant_of_value(broker, type, value);
}

// An archived profile has calls that the interpreter never linked in this run, because archived code made them.
static Method *target_from_pool(const Pool *pool, Opcode opcode, uint32_t index, const Class *named) {
    Method *method = peek_method(pool, index);
    TRY_OR_NULL(method && !method_is_polymorphic(method) && method_is_static(method) == (opcode == OP_invokestatic));
    bool needs_selecting = opcode == OP_invokespecial &&
                           !(method->holder == named && method->kind != METHOD_ABSTRACT &&
                             (method_is_constructor(method) || named == pool->owner || named == pool->owner->super));
    return needs_selecting ? NULL : method;
}

LinkedSite broker_call_site(Broker *broker, const Method *method, uint32_t bci) {
    const Pool *pool = method->pool;
    const uint8_t *instruction = method_code_info(method).bytecode + bci;
    uint32_t index = read_u16(instruction + 1);
    CallProfile *profile = profile_call(method, bci);
    Method *target = meta_address((MetaPointer){LOAD_ACQUIRE(profile->target.bits)});
    PoolMember member = pool_member(pool->file, index);
    LinkedSite site = {.descriptor = member.descriptor, .count = profile->count};
    const LinkedCall *linked = peek_linked_site(method, bci);
    if (linked) {
        Value appendix = object_value(linked->constant ? class_constant(pool->owner, linked->constant) : NULL);
        evidence_linked_call(method, bci, linked->target, finding_of(broker, TYPE_REFERENCE, appendix));
        site.method = linked->target;
        site.appendix = linked->constant ? constant_of_value(broker, TYPE_REFERENCE, appendix) : NULL;
    } else if (*instruction != OP_invokedynamic && (site.named = peek_class(pool, member.owner))) {
        site.method = target || !site.count ? target : target_from_pool(pool, *instruction, index, site.named);
        if (site.method)
            evidence_pool_entry(pool, index);
    }
    return site;
}

enum { START_UP_RATIO = 64 };

static SeenTypes seen_types(Broker *broker, TypeProfile profile) {
    SeenTypes seen = {
        .complete = profile.others == 0, .saw_null = profile.saw_null, .is_borrowed = profile.origin != PROFILE_OWN};
    float total = (float)(profile.counts[0] + profile.counts[1] + profile.others);
    // A class that came first and has hardly come since is taken for one that only served to get things started.
    bool first_has_gone = seen.complete && profile.counts[0] < profile.counts[1] / START_UP_RATIO;
    for (uint32_t i = 0; i < (first_has_gone ? 1U : 2U); i++) {
        uint32_t row = i ^ (profile.counts[1] > profile.counts[0]);
        Class *klass = profile.class_indexes[row] ? class_table[profile.class_indexes[row]] : NULL;
        if (!klass || !class_is_linked(klass) || !class_mirror(klass) || (seen.count && seen.classes[0] == klass))
            continue;
        keep_class(broker, klass);
        seen.classes[seen.count] = klass;
        seen.shares[seen.count++] = ((float)profile.counts[row] + 0.5F) / (total + 1);
    }
    return seen;
}

SeenTypes broker_seen_receivers(Broker *broker, const Method *method, uint32_t bci) {
    return seen_types(broker, *profile_receivers(method, bci));
}

SeenTypes broker_seen_casts(Broker *broker, const Method *method, uint32_t bci) {
    return seen_types(broker, *profile_cast(method, bci));
}

void broker_profile_again(Method *method) {
    LOCKED(&class_hierarchy_lock);
    if (method->compiled && method->compiled->is_archived)
        code_retire(method->compiled, CODE_RETIRED);
}

void broker_forget_receivers(Method *method, uint32_t bci) {
    *profile_receivers(method, bci) = (TypeProfile){0};
    method->invocations = 0;
}

bool broker_has_run(const Method *method) {
    if (!LOAD_ACQUIRE(method->code) && class_is_linked(method->holder) && archive_find_method(method).profile.data)
        method_prepare(meta_address(meta_pointer(method)));
    return LOAD_ACQUIRE(method->code) != NULL;
}

bool broker_may_compile(const Method *method) {
    return compile_commands_allow(symbol_text(method->holder->name), symbol_text(method->name));
}

uint32_t broker_code_size(const Method *method) {
    const CompiledCode *code = LOAD_ACQUIRE(method->compiled);
    return code ? code->space.size - MIN(code->space.size, code->description.barrier_bytes) : 0;
}

Method *broker_select(const Class *receiver, Method *resolved) {
    TRY_OR_NULL(class_is_linked(receiver) && class_is_subtype(receiver, resolved->holder));
    evidence_class(receiver, CLASS_LINKED);
    return method_try_select(receiver, resolved);
}

static void depend(Broker *broker, Dependency dependency) {
    for (uint32_t i = 0; i < broker->dependencies.count; i++) {
        const Dependency *known = &broker->dependencies.items[i];
        if (known->kind == dependency.kind && known->context == dependency.context &&
            known->resolved == dependency.resolved)
            return;
    }
    LIST_PUSH_IN(broker->graph->arena, broker->dependencies, dependency);
}

Method *broker_current_version(Broker *broker, Method *method) {
    method = method_current(method);
    depend(broker, assumption_method_current(method, broker->graph->method->holder));
    return method;
}

Class *broker_unique_concrete(Broker *broker, Class *context) {
    Class *concrete = assumption_unique_concrete(context);
    if (concrete) {
        keep_class(broker, concrete);
        depend(broker, (Dependency){DEPENDENCY_UNIQUE_CONCRETE, context, .concrete = concrete});
    }
    return concrete;
}

Method *broker_unique_method(Broker *broker, Class *context, Method *resolved) {
    Method *selected = assumption_unique_method(context, resolved);
    if (selected) {
        keep_class(broker, selected->holder);
        depend(broker, (Dependency){DEPENDENCY_UNIQUE_METHOD, context, .resolved = resolved, .selected = selected});
    }
    return selected;
}

bool broker_lacks_finalizers(Broker *broker, Class *context) {
    TRY(!broker_is_root(context) && !context->has_finalizer);
    Method *inherited =
        broker_select(context, class_declared_method(library.classes.Object, TEXT("finalize"), TEXT("()V")));
    const Method *only = inherited ? broker_unique_method(broker, context, inherited) : NULL;
    return only && !only->holder->has_finalizer;
}

bool broker_is_trusted_final(const Field *field) {
    static const char *const trusted[] = {
        "java/lang/invoke/",
        "sun/invoke/",
        "jdk/internal/foreign/",
        "java/lang/Integer",
        "java/lang/Long",
        "java/lang/Short",
        "java/lang/Byte",
        "java/lang/Character",
        "java/lang/Boolean",
        "java/lang/Float",
        "java/lang/Double",
        "java/lang/Enum",
        "java/util/concurrent/atomic/Atomic",
    };
    const Class *holder = field->holder;
    if ((field->flags & (ACC_FINAL | ACC_STATIC)) != ACC_FINAL || holder == library.classes.CallSite)
        return false;
    if (holder == library.classes.String || field_is_trusted_final(field))
        return true;
    for (size_t i = 0; holder->loader == &boot_loader && i < COUNT_OF(trusted); i++)
        if (text_starts_with(symbol_text(holder->name), text_of(trusted[i])))
            return true;
    return false;
}

// `field` is NULL for an element.
static Node *read_constant(Broker *broker, const ObjectConstant *object, const Field *field, uint32_t offset,
                           BasicType type, bool may_be_zero) {
    Value value = object_read(object_of(broker, object), offset, type, true);
    TRY_OR_NULL(value.bits || may_be_zero);
    evidence_read(object->number, field, offset, finding_of(broker, type, value));
    return constant_of_value(broker, type, value);
}

static Node *as_stable(Node *value, uint32_t dimensions) {
    if (value && value->op == IR_OBJECT)
        value->object->stable_dimensions = MAX(value->object->stable_dimensions, dimensions);
    return value;
}

static Node *call_site_target(Broker *broker, const ObjectConstant *call_site, const Field *field) {
    Node *target = read_constant(broker, call_site, field, field->offset, TYPE_REFERENCE, false);
    TRY_OR_NULL(target);
    depend(broker,
           (Dependency){DEPENDENCY_CALL_SITE_TARGET, .call_site = call_site->number, .target = target->object->number});
    return target;
}

Node *broker_constant_field(Broker *broker, const ObjectConstant *object, const Field *field) {
    const Class *holder = field->holder;
    bool is_static = field_is_static(field);
    TRY_OR_NULL(is_static ? broker_is_initialized(holder) : class_is_subtype(object->klass, holder));
    if (holder == library.classes.CallSite && !is_static && field->offset == offsets.call_site_target)
        return call_site_target(broker, object, field);
    if (field->annotations & ANNOTATION_STABLE) {
        uint32_t dimensions = (uint32_t)strspn(field->descriptor->chars, "[");
        Node *value = as_stable(read_constant(broker, object, field, field->offset, field->type, false), dimensions);
        if (value || !(field->flags & ACC_FINAL))
            return value;
    }
    // System.in, out and err are final, and are set all the same (JLS 17.5.4).
    bool is_component = holder == library.classes.Class && field->offset == offsets.mirror_component;
    TRY_OR_NULL(is_static ? (field->flags & ACC_FINAL) && holder != library.classes.System
                          : is_component || broker_is_trusted_final(field));
    return read_constant(broker, object, field, field->offset, field->type, true);
}

int32_t broker_array_length(const Broker *broker, const ObjectConstant *array) {
    TRY_OR(class_is_array(array->klass), 0);
    int32_t length = array_length(object_of(broker, array));
    evidence_read(array->number, NULL, ARRAY_LENGTH_OFFSET, (Finding){TYPE_INT, int_value(length)});
    return length;
}

Node *broker_constant_element(Broker *broker, const ObjectConstant *array, int64_t index) {
    TRY_OR_NULL(array->stable_dimensions && index >= 0 && index < broker_array_length(broker, array));
    BasicType type = array->klass->element_type;
    size_t offset = ARRAY_DATA_OFFSET + ((size_t)index << type_log2_size(type));
    TRY_OR_NULL(offset <= UINT32_MAX);
    return as_stable(read_constant(broker, array, NULL, (uint32_t)offset, type, false), array->stable_dimensions - 1);
}

Method *broker_member_target(Broker *broker, const ObjectConstant *object) {
    Method *target = member_target_of(object_of(broker, object));
    TRY_OR_NULL(target);
    evidence_member(object->number, target);
    keep_class(broker, target->holder);
    return target;
}
