#include "classfile/class_writer.h"

enum { WRITTEN_VERSION = 61 };

static void put_u8(Buffer *buffer, uint32_t value) { buffer_append_char(buffer, (char)value); }
static void put_u16(Buffer *buffer, uint32_t value) {
    buffer_append(buffer, (Text){(char[]){(char)(value >> 8), (char)value}, 2});
}
static void put_u32(Buffer *buffer, uint32_t value) {
    put_u16(buffer, value >> 16);
    put_u16(buffer, value);
}

void class_writer_free(ClassWriter *writer) {
    Buffer *buffers[] = {&writer->pool, &writer->interfaces, &writer->fields, &writer->methods,
                         &writer->code, &writer->frames,     &writer->output};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}

static uint16_t begin_entry(ClassWriter *writer, PoolTag tag) {
    put_u8(&writer->pool, tag);
    return (uint16_t)++writer->pool_count;
}

static uint16_t utf8_entry(ClassWriter *writer, Text text) {
    uint16_t index = begin_entry(writer, POOL_UTF8);
    writer->is_too_large |= text.length > UINT16_MAX;
    put_u16(&writer->pool, text.length);
    buffer_append(&writer->pool, text);
    return index;
}

static uint16_t pair_entry(ClassWriter *writer, PoolTag tag, uint16_t first, uint16_t second) {
    uint16_t index = begin_entry(writer, tag);
    put_u16(&writer->pool, first);
    put_u16(&writer->pool, second);
    return index;
}

uint16_t class_writer_text_entry(ClassWriter *writer, PoolTag tag, Text text) {
    uint16_t chars = utf8_entry(writer, text), index = begin_entry(writer, tag);
    put_u16(&writer->pool, chars);
    return index;
}

uint16_t class_writer_member_entry(ClassWriter *writer, PoolTag tag, uint16_t owner, Text name, Text descriptor) {
    uint16_t name_index = utf8_entry(writer, name), descriptor_index = utf8_entry(writer, descriptor);
    return pair_entry(writer, tag, owner, pair_entry(writer, POOL_NAME_AND_TYPE, name_index, descriptor_index));
}

void class_writer_begin(ClassWriter *writer, Text name) {
    writer->this_class = class_writer_text_entry(writer, POOL_CLASS, name);
    writer->super_class = class_writer_text_entry(writer, POOL_CLASS, TEXT("java/lang/Object"));
    writer->code_name = utf8_entry(writer, TEXT("Code"));
}

void class_writer_add_interface(ClassWriter *writer, Text name) {
    put_u16(&writer->interfaces, class_writer_text_entry(writer, POOL_CLASS, name));
    writer->interface_count++;
}

static void put_member(ClassWriter *writer, Buffer *list, uint16_t flags, Text name, Text descriptor,
                       uint16_t attribute_count) {
    put_u16(list, flags);
    put_u16(list, utf8_entry(writer, name));
    put_u16(list, utf8_entry(writer, descriptor));
    put_u16(list, attribute_count);
}

void class_writer_add_field(ClassWriter *writer, uint16_t flags, Text name, Text descriptor) {
    put_member(writer, &writer->fields, flags, name, descriptor, 0);
    writer->field_count++;
}

static void put_list(Buffer *output, uint32_t count, const Buffer *list) {
    put_u16(output, count);
    buffer_append(output, buffer_text(list));
}

static void put_attribute(Buffer *output, uint16_t name, const Buffer *body) {
    put_u16(output, name);
    put_u32(output, (uint32_t)body->length);
    buffer_append(output, buffer_text(body));
}

void class_writer_add_method(ClassWriter *writer, uint16_t flags, Text name, Text descriptor, uint32_t max_stack,
                             uint32_t max_locals) {
    writer->is_too_large |= writer->code.length > UINT16_MAX;
    BUFFER(body);
    put_u16(&body, max_stack);
    put_u16(&body, max_locals);
    put_u32(&body, (uint32_t)writer->code.length);
    buffer_append(&body, buffer_text(&writer->code));
    put_u16(&body, 0); // handlers
    put_u16(&body, writer->frames.length > 0);
    if (writer->frames.length > 0) {
        BUFFER(table);
        put_list(&table, (uint32_t)writer->frames.length, &writer->frames);
        put_attribute(&body, utf8_entry(writer, TEXT("StackMapTable")), &table);
    }
    put_member(writer, &writer->methods, flags, name, descriptor, 1);
    put_attribute(&writer->methods, writer->code_name, &body);
    writer->code.length = writer->frames.length = writer->after_last_frame = 0;
    writer->method_count++;
}

Bytes class_writer_finish(ClassWriter *writer) {
    if (writer->is_too_large || writer->pool_count >= UINT16_MAX)
        return (Bytes){0};
    Buffer *output = &writer->output;
    put_u32(output, 0xcafebabe);
    put_u32(output, WRITTEN_VERSION);
    put_list(output, writer->pool_count + 1, &writer->pool);
    put_u16(output, ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC);
    put_u16(output, writer->this_class);
    put_u16(output, writer->super_class);
    put_list(output, writer->interface_count, &writer->interfaces);
    put_list(output, writer->field_count, &writer->fields);
    put_list(output, writer->method_count, &writer->methods);
    put_u16(output, 0);
    return (Bytes){(const uint8_t *)output->chars, (uint32_t)output->length};
}

void bytecode_opcode(ClassWriter *writer, Opcode opcode) { put_u8(&writer->code, opcode); }

void bytecode_indexed(ClassWriter *writer, Opcode opcode, uint16_t operand) {
    bytecode_opcode(writer, opcode);
    put_u16(&writer->code, operand);
}

void bytecode_long(ClassWriter *writer, int64_t value) {
    bytecode_indexed(writer, OP_ldc2_w, begin_entry(writer, POOL_LONG));
    put_u32(&writer->pool, (uint32_t)(value >> 32));
    put_u32(&writer->pool, (uint32_t)value);
    writer->pool_count++; // a long takes two entries
}

void bytecode_string(ClassWriter *writer, Text text) {
    bytecode_indexed(writer, OP_ldc_w, class_writer_text_entry(writer, POOL_STRING, text));
}

// Each family of instructions runs int, long, float, double, reference.
static void emit_typed(ClassWriter *writer, Opcode for_int, BasicType type) {
    static const uint8_t steps[TYPE_LIMIT] = {
        [TYPE_LONG] = 1, [TYPE_FLOAT] = 2, [TYPE_DOUBLE] = 3, [TYPE_REFERENCE] = 4};
    bytecode_opcode(writer, for_int + steps[type]);
}

void bytecode_load(ClassWriter *writer, BasicType type, uint32_t local) {
    emit_typed(writer, OP_iload, type);
    put_u8(&writer->code, local);
}

void bytecode_store(ClassWriter *writer, BasicType type, uint32_t local) {
    emit_typed(writer, OP_istore, type);
    put_u8(&writer->code, local);
}

void bytecode_return(ClassWriter *writer, BasicType type) {
    if (type == TYPE_VOID)
        bytecode_opcode(writer, OP_return);
    else
        emit_typed(writer, OP_ireturn, type);
}

void bytecode_call(ClassWriter *writer, Opcode opcode, PoolTag tag, Text owner, Text name, Text descriptor) {
    uint16_t owner_index = class_writer_text_entry(writer, POOL_CLASS, owner);
    bytecode_indexed(writer, opcode, class_writer_member_entry(writer, tag, owner_index, name, descriptor));
    if (opcode == OP_invokeinterface)
        put_u16(&writer->code, (descriptor_parameter_slots(descriptor) + 1) << 8);
}

void bytecode_new(ClassWriter *writer, uint16_t cls) {
    bytecode_indexed(writer, OP_new, cls);
    bytecode_opcode(writer, OP_dup);
}

void bytecode_return_unless(ClassWriter *writer, Opcode branch, bool result) {
    enum { SKIPPED_BYTES = 5, MAX_SAME_FRAME = 63 };
    bytecode_indexed(writer, branch, SKIPPED_BYTES);
    bytecode_opcode(writer, result ? OP_iconst_1 : OP_iconst_0);
    bytecode_opcode(writer, OP_ireturn);
    uint32_t distance = (uint32_t)writer->code.length - writer->after_last_frame;
    REQUIRE(distance <= MAX_SAME_FRAME);
    put_u8(&writer->frames, distance);
    writer->after_last_frame += distance + 1;
}
