// The class of a lambda or method reference, as LambdaMetafactory specifies it: a hidden nestmate of the caller, with
// a field for each captured value and a method that forwards to the implementation.
#include "base/options.h"
#include "jdk/direct_sites.h"
#include "jdk/lambda_conversions.h"
#include "model/library.h"
#include "runtime/members.h"
#include "runtime/method_handles.h"
#include "runtime/resolve.h"

// altMetafactory's flags.
enum { LAMBDA_SERIALIZABLE = 1, LAMBDA_MARKERS = 2, LAMBDA_BRIDGES = 4 };
enum { MAX_LAMBDA_SLOTS = 250, SERIALIZED_ARGUMENTS = 9 };

typedef struct {
    Text descriptor;
    LIST_OF(Class *) parameters;
    Class *result;
} Signature;

typedef struct {
    Arena *arena;
    const DirectSite *site;
    Signature factory;          // the captured values, giving the interface
    Signature dynamic;          // the interface's method, with its type arguments filled in
    LIST_OF(Signature) methods; // the interface's method, then its bridges
    LIST_OF(Class *) interfaces;
    bool is_serializable;
    MemberReference member;
    const Method *method;
    Signature implementation; // with any receiver as its first parameter, and a constructor's class as its result
    ClassWriter *writer;
    uint16_t *fields; // the pool entry of each captured value's
} Lambda;

static BasicType type_of(const Class *cls) { return cls->kind == CLASS_PRIMITIVE ? cls->element_type : TYPE_REFERENCE; }

static bool load_signature(Thread *t, const Lambda *lambda, Text descriptor, Signature *signature) {
    signature->descriptor = descriptor;
    for (Parameters parameters = parameters_of(descriptor); parameters_next(&parameters);) {
        Class *cls = method_type_class(t, lambda->site->caller, parameters.text);
        TRY(cls);
        LIST_PUSH_IN(lambda->arena, signature->parameters, cls);
    }
    signature->result = method_type_class(t, lambda->site->caller, descriptor_result(descriptor));
    return signature->result && descriptor_parameter_slots(descriptor) <= MAX_LAMBDA_SLOTS;
}

static bool load_type_argument(Thread *t, const Lambda *lambda, uint32_t number, Signature *signature) {
    uint16_t index = direct_site_argument(lambda->site, number, POOL_METHOD_TYPE);
    return index && load_signature(t, lambda, pool_text(lambda->site->caller->file, index), signature);
}

static bool add_method(Thread *t, Lambda *lambda, uint32_t number) {
    Signature signature = {0};
    TRY(load_type_argument(t, lambda, number, &signature));
    for (uint32_t i = 0; i < lambda->methods.count; i++)
        TRY(!text_equals(lambda->methods.items[i].descriptor, signature.descriptor));
    LIST_PUSH_IN(lambda->arena, lambda->methods, signature);
    return true;
}

static bool add_interface(Lambda *lambda, Class *interface) {
    TRY(interface && class_is_interface(interface));
    for (uint32_t i = 0; i < lambda->interfaces.count; i++)
        if (lambda->interfaces.items[i] == interface)
            return true;
    LIST_PUSH_IN(lambda->arena, lambda->interfaces, interface);
    return true;
}

static bool load_implementation(Thread *t, Lambda *lambda) {
    Class *caller = lambda->site->caller;
    MemberReference *member = &lambda->member;
    uint16_t index = direct_site_argument(lambda->site, 1, POOL_METHOD_HANDLE);
    TRY(index && !handle_kind_is_field(pool_data(caller->file, index)[0]));
    const Method *method = lambda->method = method_handle_member(t, &caller->pool, index, member);
    // The library reaches these through a method handle.
    TRY(method && method->info && !method_is_polymorphic(method) && member->named->kind == CLASS_INSTANCE &&
        !(method->annotations & ANNOTATION_CALLER_SENSITIVE) &&
        (!(method->flags & ACC_PROTECTED) || class_same_package(caller, method->holder)) &&
        (member->kind != REF_INVOKE_SPECIAL || (method->holder == caller && method->flags & ACC_PRIVATE)));
    bool constructs = member->kind == REF_NEW_INVOKE_SPECIAL;
    if (!constructs && !method_is_static(method))
        LIST_PUSH_IN(lambda->arena, lambda->implementation.parameters, member->named);
    TRY(load_signature(t, lambda, member->descriptor, &lambda->implementation));
    if (constructs)
        lambda->implementation.result = member->named;
    return true;
}

static bool read_count(const DirectSite *site, uint32_t *number, uint32_t *count) {
    uint16_t index = direct_site_argument(site, (*number)++, POOL_INTEGER);
    TRY(index);
    *count = read_u32(pool_data(site->caller->file, index));
    return true;
}

static bool load_options(Thread *t, Lambda *lambda, uint32_t *number) {
    const DirectSite *site = lambda->site;
    uint32_t flags, markers = 0, bridges = 0;
    TRY(read_count(site, number, &flags) && (!(flags & LAMBDA_MARKERS) || read_count(site, number, &markers)));
    for (; markers > 0; markers--) {
        uint16_t index = direct_site_argument(site, (*number)++, POOL_CLASS);
        TRY(index && add_interface(lambda, resolve_class(t, &site->caller->pool, index)));
    }
    TRY(!(flags & LAMBDA_BRIDGES) || read_count(site, number, &bridges));
    for (; bridges > 0; bridges--)
        TRY(add_method(t, lambda, (*number)++));
    lambda->is_serializable = flags & LAMBDA_SERIALIZABLE;
    return true;
}

static bool load_lambda(Thread *t, Lambda *lambda, bool has_options) {
    uint32_t number = 3;
    TRY(load_signature(t, lambda, lambda->site->descriptor, &lambda->factory) &&
        add_interface(lambda, lambda->factory.result) && add_method(t, lambda, 0) && load_implementation(t, lambda) &&
        load_type_argument(t, lambda, 2, &lambda->dynamic) && (!has_options || load_options(t, lambda, &number)) &&
        number == lambda->site->argument_count);
    bool inherits_serializable = false;
    for (uint32_t i = 0; i < lambda->interfaces.count; i++)
        inherits_serializable |= class_is_subtype(lambda->interfaces.items[i], library.classes.Serializable);
    // The library makes a lambda that is serializable only by accident refuse to be written.
    if (!lambda->is_serializable)
        return !inherits_serializable;
    return lambda->member.named == lambda->method->holder &&
           (inherits_serializable || add_interface(lambda, library.classes.Serializable));
}

static bool has_receiver(const Lambda *lambda) {
    return lambda->member.kind != REF_NEW_INVOKE_SPECIAL && lambda->member.kind != REF_INVOKE_STATIC;
}

// What emitting the conversions doesn't check.
static bool types_agree(const Lambda *lambda) {
    const Signature *factory = &lambda->factory, *dynamic = &lambda->dynamic, *implementation = &lambda->implementation;
    TRY(factory->parameters.count + dynamic->parameters.count == implementation->parameters.count);
    if (has_receiver(lambda))
        TRY(class_is_subtype((factory->parameters.count ? factory : dynamic)->parameters.items[0],
                             lambda->member.named));
    for (uint32_t i = has_receiver(lambda); i < factory->parameters.count; i++)
        TRY(factory->parameters.items[i] == implementation->parameters.items[i]);
    for (const Signature *method = lambda->methods.items; method < lambda->methods.items + lambda->methods.count;
         method++) {
        TRY(method->parameters.count == dynamic->parameters.count &&
            conversion_exists(dynamic->result, method->result));
        for (uint32_t i = 0; i < dynamic->parameters.count; i++)
            TRY(class_is_subtype(dynamic->parameters.items[i], method->parameters.items[i]));
    }
    const Class *nothing = library.primitives[TYPE_VOID];
    CLASS_WRITER(unused);
    return dynamic->result == nothing || conversion_emit(&unused, implementation->result, dynamic->result, true);
}

static void emit_captured(const Lambda *lambda, uint32_t number) {
    bytecode_opcode(lambda->writer, OP_aload_0);
    bytecode_indexed(lambda->writer, OP_getfield, lambda->fields[number]);
}

static void write_fields_and_constructor(Lambda *lambda, Text descriptor) {
    ClassWriter *writer = lambda->writer;
    lambda->fields = ARENA_ARRAY(lambda->arena, uint16_t, lambda->factory.parameters.count);
    bytecode_opcode(writer, OP_aload_0);
    bytecode_indexed(writer, OP_invokespecial,
                     class_writer_member_entry(writer, POOL_METHOD, writer->super_class, TEXT("<init>"), TEXT("()V")));
    uint32_t local = 1, number = 0;
    for (Parameters captured = parameters_of(descriptor); parameters_next(&captured); number++) {
        BUFFER(name);
        buffer_format(&name, "arg$%u", number + 1);
        class_writer_add_field(writer, ACC_PRIVATE | ACC_FINAL, buffer_text(&name), captured.text);
        lambda->fields[number] =
            class_writer_member_entry(writer, POOL_FIELD, writer->this_class, buffer_text(&name), captured.text);
        bytecode_opcode(writer, OP_aload_0);
        bytecode_load(writer, captured.type, local);
        bytecode_indexed(writer, OP_putfield, lambda->fields[number]);
        local += type_slots(captured.type);
    }
    bytecode_return(writer, TYPE_VOID);
    class_writer_add_method(writer, ACC_PRIVATE, TEXT("<init>"), descriptor, 3, local);
}

// A lambda that captures nothing has one instance, which the site passes as its appendix.
static void write_site_target(const Lambda *lambda, Text constructor) {
    ClassWriter *writer = lambda->writer;
    Text descriptor = lambda->factory.descriptor;
    uint32_t local = 0;
    if (lambda->factory.parameters.count == 0) {
        bytecode_load(writer, TYPE_REFERENCE, local++);
        descriptor = TEXT("(Ljava/lang/Object;)Ljava/lang/Object;");
    } else {
        bytecode_new(writer, writer->this_class);
        for (Parameters captured = parameters_of(descriptor); parameters_next(&captured);
             local += type_slots(captured.type))
            bytecode_load(writer, captured.type, local);
        bytecode_indexed(
            writer, OP_invokespecial,
            class_writer_member_entry(writer, POOL_METHOD, writer->this_class, TEXT("<init>"), constructor));
    }
    bytecode_return(writer, TYPE_REFERENCE);
    class_writer_add_method(writer, ACC_PRIVATE | ACC_STATIC, DIRECT_TARGET_NAME, descriptor, local + 2, local);
}

static void emit_implementation_call(const Lambda *lambda) {
    const MemberReference *member = &lambda->member;
    bool is_interface = class_is_interface(member->named);
    Opcode opcode = member->kind == REF_NEW_INVOKE_SPECIAL ? OP_invokespecial
                    : member->kind == REF_INVOKE_STATIC    ? OP_invokestatic
                    : is_interface                         ? OP_invokeinterface
                                                           : OP_invokevirtual;
    bytecode_call(lambda->writer, opcode, is_interface ? POOL_INTERFACE_METHOD : POOL_METHOD,
                  symbol_text(member->named->name), member->name, member->descriptor);
}

static bool write_forwarder(const Lambda *lambda, const Signature *method) {
    ClassWriter *writer = lambda->writer;
    const Signature *implementation = &lambda->implementation;
    if (lambda->member.kind == REF_NEW_INVOKE_SPECIAL)
        bytecode_new(writer, class_writer_text_entry(writer, POOL_CLASS, symbol_text(lambda->member.named->name)));
    uint32_t captured = lambda->factory.parameters.count, local = 1;
    for (uint32_t i = 0; i < captured; i++)
        emit_captured(lambda, i);
    for (uint32_t i = 0; i < method->parameters.count; i++) {
        const Class *given = method->parameters.items[i], *dynamic = lambda->dynamic.parameters.items[i];
        bytecode_load(writer, type_of(given), local);
        local += type_slots(type_of(given));
        TRY(conversion_emit(writer, given, dynamic, true) &&
            conversion_emit(writer, dynamic, implementation->parameters.items[captured + i], false));
    }
    emit_implementation_call(lambda);
    TRY(type_of(method->result) == TYPE_VOID || conversion_emit(writer, implementation->result, method->result, true));
    bytecode_return(writer, type_of(method->result));
    bool is_bridge = method != lambda->methods.items && options.jdk_version >= 25;
    class_writer_add_method(writer, ACC_PUBLIC | (is_bridge ? ACC_BRIDGE : 0), lambda->site->name, method->descriptor,
                            descriptor_parameter_slots(implementation->descriptor) + 4, local);
    return true;
}

#define SERIALIZED "java/lang/invoke/SerializedLambda"
#define STRING "Ljava/lang/String;"

static void write_replacement(const Lambda *lambda) {
    ClassWriter *writer = lambda->writer;
    const MemberReference *member = &lambda->member;
    bytecode_new(writer, class_writer_text_entry(writer, POOL_CLASS, TEXT(SERIALIZED)));
    bytecode_indexed(writer, OP_ldc_w,
                     class_writer_text_entry(writer, POOL_CLASS, symbol_text(lambda->site->caller->name)));
    bytecode_string(writer, symbol_text(lambda->factory.result->name));
    bytecode_string(writer, lambda->site->name);
    bytecode_string(writer, lambda->methods.items[0].descriptor);
    bytecode_indexed(writer, OP_sipush, member->kind);
    bytecode_string(writer, symbol_text(member->named->name));
    bytecode_string(writer, member->name);
    bytecode_string(writer, member->descriptor);
    bytecode_string(writer, lambda->dynamic.descriptor);
    bytecode_indexed(writer, OP_sipush, (uint16_t)lambda->factory.parameters.count);
    bytecode_indexed(writer, OP_anewarray, writer->super_class);
    for (uint32_t i = 0; i < lambda->factory.parameters.count; i++) {
        bytecode_opcode(writer, OP_dup);
        bytecode_indexed(writer, OP_sipush, (uint16_t)i);
        emit_captured(lambda, i);
        conversion_emit(writer, lambda->factory.parameters.items[i], library.classes.Object, false);
        bytecode_opcode(writer, OP_aastore);
    }
    bytecode_call(
        writer, OP_invokespecial, POOL_METHOD, TEXT(SERIALIZED), TEXT("<init>"),
        TEXT("(Ljava/lang/Class;" STRING STRING STRING "I" STRING STRING STRING STRING "[Ljava/lang/Object;)V"));
    bytecode_return(writer, TYPE_REFERENCE);
    class_writer_add_method(writer, ACC_PRIVATE | ACC_FINAL, TEXT("writeReplace"), TEXT("()Ljava/lang/Object;"),
                            SERIALIZED_ARGUMENTS + 7, 1);
}

static bool write_class(Lambda *lambda) {
    BUFFER(name);
    buffer_format(&name, "%s$$Lambda", lambda->site->caller->name->chars);
    if (options.jdk_version < 21)
        buffer_format(&name, "$%u", lambda->site->index);
    class_writer_begin(lambda->writer, buffer_text(&name));
    for (uint32_t i = 0; i < lambda->interfaces.count; i++)
        class_writer_add_interface(lambda->writer, symbol_text(lambda->interfaces.items[i]->name));
    Text factory = lambda->factory.descriptor;
    BUFFER(constructor);
    buffer_format(&constructor, "%.*sV", (int)(factory.length - descriptor_result(factory).length), factory.chars);
    write_fields_and_constructor(lambda, buffer_text(&constructor));
    for (uint32_t i = 0; i < lambda->methods.count; i++)
        TRY(write_forwarder(lambda, &lambda->methods.items[i]));
    if (lambda->is_serializable)
        write_replacement(lambda);
    write_site_target(lambda, buffer_text(&constructor));
    return true;
}

bool lambda_site_link(Thread *t, const DirectSite *site, bool has_options, DirectCall *call) {
    SCRATCH_ARENA(arena);
    CLASS_WRITER(writer);
    Lambda lambda = {.arena = &arena, .site = site, .writer = &writer};
    // No other class can name a hidden one. The generated class is not checked for illegal or repeated names.
    TRY(!site->caller->is_hidden && site->name.chars[0] != '<' && !text_equals(site->name, TEXT("writeReplace")));
    TRY(load_lambda(t, &lambda, has_options) && types_agree(&lambda) && write_class(&lambda));
    call->passes_instance = lambda.factory.parameters.count == 0;
    call->generated = direct_site_define(t, &writer, site->caller, true);
    return call->generated != NULL;
}
