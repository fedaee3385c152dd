// class_writer.h: writes the class files that the VM generates. Their methods run straight through,
// but for early returns. Pool entries are not shared, but for the class's own.
#pragma once

#include "classfile/class_file.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

// All zeros is ready for class_writer_begin.
typedef struct {
    Buffer pool, interfaces, fields, methods;
    Buffer code;   // of the method being written
    Buffer frames; // its stack map: a same_frame byte each
    Buffer output; // the finished file
    uint32_t pool_count, interface_count, field_count, method_count;
    uint32_t after_last_frame; // the bci after that of the last of them
    uint16_t this_class, super_class, code_name;
    bool is_too_large;
} ClassWriter;

void class_writer_free(ClassWriter *writer);
// Declares a writer that is freed when its scope ends.
#define CLASS_WRITER(name) ON_SCOPE_EXIT(class_writer_free) ClassWriter name = {0}

// A final, synthetic subclass of Object.
void class_writer_begin(ClassWriter *writer, Text name);
void class_writer_add_interface(ClassWriter *writer, Text name);
void class_writer_add_field(ClassWriter *writer, uint16_t flags, Text name, Text descriptor);
// Its code is what has been emitted since the last method.
void class_writer_add_method(ClassWriter *writer, uint16_t flags, Text name, Text descriptor, uint32_t max_stack,
                             uint32_t max_locals);
// Valid until the writer is freed. `data` is NULL if the class exceeds a limit of the format.
Bytes class_writer_finish(ClassWriter *writer);

// These add a pool entry and give its index. The tag of the first is POOL_CLASS or POOL_STRING.
uint16_t class_writer_text_entry(ClassWriter *writer, PoolTag tag, Text text);
uint16_t class_writer_member_entry(ClassWriter *writer, PoolTag tag, uint16_t owner, Text name, Text descriptor);

void bytecode_opcode(ClassWriter *writer, Opcode opcode);
// An instruction with one 16-bit operand, such as a pool index.
void bytecode_indexed(ClassWriter *writer, Opcode opcode, uint16_t operand);
void bytecode_long(ClassWriter *writer, int64_t value);
void bytecode_string(ClassWriter *writer, Text text);
// The form of iload, istore or ireturn for the type. A local is below 256.
void bytecode_load(ClassWriter *writer, BasicType type, uint32_t local);
void bytecode_store(ClassWriter *writer, BasicType type, uint32_t local);
void bytecode_return(ClassWriter *writer, BasicType type);
// Any invoke but invokedynamic.
void bytecode_call(ClassWriter *writer, Opcode opcode, PoolTag tag, Text owner, Text name, Text descriptor);
// Leaves the new object on the stack twice, for its constructor and for what follows.
void bytecode_new(ClassWriter *writer, uint16_t cls);
// Returns the boolean unless the branch is taken. It must empty the stack, with no local stored so far, and lie within
// 64 bytes of the previous one.
void bytecode_return_unless(ClassWriter *writer, Opcode branch, bool result);
