// A record's equals, hashCode and toString, which give what those of ObjectMethods do.
#include "jdk/direct_sites.h"
#include "runtime/boxes.h"
#include "runtime/method_handles.h"
#include "runtime/resolve.h"

#define BUILDER "java/lang/StringBuilder"
#define OBJECT "Ljava/lang/Object;"

enum { FIRST_GETTER = 2, HASH_MULTIPLIER = 31, RECORD_STACK = 4 };

typedef struct {
    ClassWriter *writer;
    uint16_t cls; // the record's entry in the writer's pool
    LIST_OF(const Field *) components;
    Text names; // separated by semicolons
} Record;

static bool load_components(Thread *t, const DirectSite *site, Arena *arena, Record *record) {
    const ClassFile *file = site->caller->file;
    uint16_t names = direct_site_argument(site, 1, POOL_STRING);
    TRY(names && direct_site_argument(site, 0, POOL_CLASS) == file->this_class);
    record->names = pool_text(file, names);
    for (uint32_t number = FIRST_GETTER; number < site->argument_count; number++) {
        uint16_t getter = direct_site_argument(site, number, POOL_METHOD_HANDLE);
        TRY(getter && pool_data(file, getter)[0] == REF_GET_FIELD);
        uint16_t index = read_u16(pool_data(file, getter) + 1);
        const Field *field = resolve_field(t, &site->caller->pool, index);
        TRY(field && field->holder == site->caller && !field_is_static(field) &&
            pool_member(file, index).owner == file->this_class &&
            method_type_class(t, site->caller, symbol_text(field->descriptor)));
        LIST_PUSH_IN(arena, record->components, field);
    }
    return true;
}

// Local 0 is the record, and local 1 what it is compared with.
static void emit_component(const Record *record, uint32_t local, const Field *field) {
    bytecode_load(record->writer, TYPE_REFERENCE, local);
    if (local > 0)
        bytecode_indexed(record->writer, OP_checkcast, record->cls);
    bytecode_indexed(record->writer, OP_getfield,
                     class_writer_member_entry(record->writer, POOL_FIELD, record->cls, symbol_text(field->name),
                                               symbol_text(field->descriptor)));
}

// Calls a static method of the type's wrapper, or of Objects. Each %s stands for the type.
static void emit_utility_call(ClassWriter *writer, BasicType type, Text name, const char *format) {
    const char *own = type == TYPE_REFERENCE ? OBJECT : (char[]){type_letter(type), 0};
    BUFFER(descriptor);
    buffer_format(&descriptor, format, own, own);
    bytecode_call(writer, OP_invokestatic, POOL_METHOD,
                  type == TYPE_REFERENCE ? TEXT("java/util/Objects") : symbol_text(box_class(type)->name), name,
                  buffer_text(&descriptor));
}

static void emit_equals(const Record *record) {
    ClassWriter *writer = record->writer;
    bytecode_opcode(writer, OP_aload_0);
    bytecode_opcode(writer, OP_aload_1);
    bytecode_return_unless(writer, OP_if_acmpne, true);
    bytecode_opcode(writer, OP_aload_1);
    bytecode_indexed(writer, OP_instanceof, record->cls);
    bytecode_return_unless(writer, OP_ifne, false);
    for (uint32_t i = record->components.count; i-- > 0;) {
        const Field *field = record->components.items[i];
        emit_component(record, 0, field);
        emit_component(record, 1, field);
        Opcode if_equal = OP_if_icmpeq;
        if (field->type == TYPE_REFERENCE) {
            emit_utility_call(writer, field->type, TEXT("equals"), "(%s%s)Z");
            if_equal = OP_ifne;
        } else if (field->type == TYPE_FLOAT || field->type == TYPE_DOUBLE) {
            emit_utility_call(writer, field->type, TEXT("compare"), "(%s%s)I");
            if_equal = OP_ifeq;
        } else if (field->type == TYPE_LONG) {
            bytecode_opcode(writer, OP_lcmp);
            if_equal = OP_ifeq;
        }
        bytecode_return_unless(writer, if_equal, false);
    }
    bytecode_opcode(writer, OP_iconst_1);
}

static void emit_hash_code(const Record *record) {
    bytecode_opcode(record->writer, OP_iconst_0);
    for (uint32_t i = 0; i < record->components.count; i++) {
        bytecode_indexed(record->writer, OP_sipush, HASH_MULTIPLIER);
        bytecode_opcode(record->writer, OP_imul);
        emit_component(record, 0, record->components.items[i]);
        emit_utility_call(record->writer, record->components.items[i]->type, TEXT("hashCode"), "(%s)I");
        bytecode_opcode(record->writer, OP_iadd);
    }
}

static void emit_append(ClassWriter *writer, BasicType type) {
    BUFFER(descriptor);
    char letter = type_letter(type == TYPE_BYTE || type == TYPE_SHORT ? TYPE_INT : type);
    buffer_format(&descriptor, "(%s)L" BUILDER ";", type == TYPE_REFERENCE ? OBJECT : (char[]){letter, 0});
    bytecode_call(writer, OP_invokevirtual, POOL_METHOD, TEXT(BUILDER), TEXT("append"), buffer_text(&descriptor));
}

static bool emit_to_string(const Record *record) {
    ClassWriter *writer = record->writer;
    bytecode_new(writer, class_writer_text_entry(writer, POOL_CLASS, TEXT(BUILDER)));
    bytecode_indexed(writer, OP_ldc_w, record->cls);
    bytecode_call(writer, OP_invokevirtual, POOL_METHOD, TEXT("java/lang/Class"), TEXT("getSimpleName"),
                  TEXT("()Ljava/lang/String;"));
    bytecode_call(writer, OP_invokespecial, POOL_METHOD, TEXT(BUILDER), TEXT("<init>"), TEXT("(Ljava/lang/String;)V"));
    BUFFER(names);
    for (uint32_t i = 0; i < record->components.count; i++) {
        const Field *field = record->components.items[i];
        buffer_format(&names, "%s%s", i == 0 ? "" : ";", field->name->chars);
        BUFFER(label);
        buffer_format(&label, "%s%s=", i == 0 ? "[" : ", ", field->name->chars);
        bytecode_string(writer, buffer_text(&label));
        emit_append(writer, TYPE_REFERENCE);
        emit_component(record, 0, field);
        emit_append(writer, field->type);
    }
    bytecode_string(writer, record->components.count ? TEXT("]") : TEXT("[]"));
    emit_append(writer, TYPE_REFERENCE);
    bytecode_call(writer, OP_invokevirtual, POOL_METHOD, TEXT(BUILDER), TEXT("toString"), TEXT("()Ljava/lang/String;"));
    return text_equals(buffer_text(&names), record->names);
}

// `rest` is the descriptor after the record's own parameter.
static bool is_site_of(const DirectSite *site, Text name, const char *rest) {
    BUFFER(descriptor);
    buffer_format(&descriptor, "(L%s;%s", site->caller->name->chars, rest);
    return text_equals(site->name, name) && text_equals(site->descriptor, buffer_text(&descriptor));
}

bool record_site_link(Thread *t, const DirectSite *site, DirectCall *call) {
    SCRATCH_ARENA(arena);
    CLASS_WRITER(writer);
    Record record = {.writer = &writer};
    TRY(!site->caller->is_hidden && load_components(t, site, &arena, &record));
    BUFFER(name);
    buffer_format(&name, "%s$$Record", site->caller->name->chars);
    class_writer_begin(&writer, buffer_text(&name));
    record.cls = class_writer_text_entry(&writer, POOL_CLASS, symbol_text(site->caller->name));
    if (is_site_of(site, TEXT("equals"), OBJECT ")Z"))
        emit_equals(&record);
    else if (is_site_of(site, TEXT("hashCode"), ")I"))
        emit_hash_code(&record);
    else
        TRY(is_site_of(site, TEXT("toString"), ")Ljava/lang/String;") && emit_to_string(&record));
    bytecode_return(&writer, type_of_letter(descriptor_result(site->descriptor).chars[0]));
    class_writer_add_method(&writer, ACC_PRIVATE | ACC_STATIC, DIRECT_TARGET_NAME, site->descriptor, RECORD_STACK,
                            descriptor_parameter_slots(site->descriptor));
    call->generated = direct_site_define(t, &writer, site->caller, true);
    return call->generated != NULL;
}
