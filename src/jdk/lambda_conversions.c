#include "jdk/lambda_conversions.h"
#include "model/library.h"
#include "runtime/boxes.h"

static bool is_primitive(const Class *cls) { return cls->kind == CLASS_PRIMITIVE; }

static bool emit_widening(ClassWriter *writer, BasicType from, BasicType to) {
    TRY(value_widen(from, to, &(Value){0}));
    if (from == to || (to != TYPE_LONG && to != TYPE_FLOAT && to != TYPE_DOUBLE))
        return true;
    if (from == TYPE_FLOAT)
        bytecode_opcode(writer, OP_f2d);
    else if (from == TYPE_LONG)
        bytecode_opcode(writer, to == TYPE_FLOAT ? OP_l2f : OP_l2d);
    else
        bytecode_opcode(writer, to == TYPE_LONG ? OP_i2l : to == TYPE_FLOAT ? OP_i2f : OP_i2d);
    return true;
}

static void emit_boxing(ClassWriter *writer, BasicType type) {
    const Symbol *wrapper = box_class(type)->name;
    BUFFER(descriptor);
    buffer_format(&descriptor, "(%c)L%s;", type_letter(type), wrapper->chars);
    bytecode_call(writer, OP_invokestatic, POOL_METHOD, symbol_text(wrapper), TEXT("valueOf"),
                  buffer_text(&descriptor));
}

static void emit_unboxing(ClassWriter *writer, const Class *wrapper, BasicType type) {
    BUFFER(name);
    buffer_format(&name, "%sValue", type_name(type));
    bytecode_call(writer, OP_invokevirtual, POOL_METHOD, symbol_text(wrapper->name), buffer_text(&name),
                  (Text){(char[]){'(', ')', type_letter(type)}, 3});
}

static void emit_cast(ClassWriter *writer, const Class *to) {
    bytecode_indexed(writer, OP_checkcast, class_writer_text_entry(writer, POOL_CLASS, symbol_text(to->name)));
}

static bool emit_to_primitive(ClassWriter *writer, const Class *from, BasicType to, bool may_cast) {
    for (BasicType wrapped = TYPE_BOOLEAN; wrapped <= TYPE_LONG; wrapped++) {
        if (from == box_class(wrapped)) {
            emit_unboxing(writer, from, wrapped);
            return emit_widening(writer, wrapped, to);
        }
    }
    // The library counts Void among the wrappers, and never converts it.
    TRY(may_cast && !symbol_is(from->name, TEXT("java/lang/Void")));
    const Class *wrapper = to == TYPE_BOOLEAN || to == TYPE_CHAR ? box_class(to) : box_class(to)->super;
    emit_cast(writer, wrapper);
    emit_unboxing(writer, wrapper, to);
    return true;
}

bool conversion_emit(ClassWriter *writer, const Class *from, const Class *to, bool may_cast) {
    if (from == to)
        return true;
    TRY(from != library.primitives[TYPE_VOID] && to != library.primitives[TYPE_VOID]);
    if (is_primitive(to))
        return is_primitive(from) ? emit_widening(writer, from->element_type, to->element_type)
                                  : emit_to_primitive(writer, from, to->element_type, may_cast);
    if (is_primitive(from)) {
        emit_boxing(writer, from->element_type);
        return class_is_subtype(box_class(from->element_type), to);
    }
    if (class_is_subtype(from, to))
        return true;
    emit_cast(writer, to);
    return may_cast;
}

bool conversion_exists(const Class *from, const Class *to) {
    CLASS_WRITER(unused);
    return conversion_emit(&unused, from, to, false);
}
