// Goes through a class's methods, and through each method's code from first byte to last.
#include "classfile/attributes.h"
#include "classfile/verifier_state.h"

// The arguments fit, since the parser has checked that.
static bool make_first_frame(Verifier *v) {
    VType *slots = ARENA_ARRAY(v->arena, VType, v->code.max_locals + v->code.max_stack);
    v->frame = (TypeFrame){.locals = slots, .stack = slots + v->code.max_locals};
    v->depth_before = 0;
    if (!(v->method->flags & ACC_STATIC)) {
        v->frame.this_is_uninitialized =
            v->own_type != VTYPE_OBJECT && text_equals(pool_utf8(v->file, v->method->name), TEXT("<init>"));
        TRY(type_frame_store(v, 0, v->frame.this_is_uninitialized ? VTYPE_UNINITIALIZED_THIS : v->own_type));
    }
    const Signature *signature = signature_at(v, v->method->descriptor);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        TRY(type_frame_store(v, v->frame.local_count, signature->parameters[i]));
    v->return_type = signature->result;
    v->locals_version++;
    return true;
}

// HotSpot uses the opcodes after the defined ones for itself. It steps over one, by the length that it gives it, and
// refuses it only when the type check gets there. So it reports other faults first, some with another class of error.
static uint32_t undefined_opcode_length(uint8_t opcode) {
    static const char lengths[] = "1333333333333333331444243300231333121";
    return opcode - OPCODE_COUNT < (int)sizeof lengths - 1 ? (uint32_t)(lengths[opcode - OPCODE_COUNT] - '0') : 0;
}

static bool mark_instructions(Verifier *v) {
    const CodeInfo *code = &v->code;
    uint8_t *marks = v->marks = arena_allocate(v->arena, code->length + 1);
    for (uint32_t bci = 0, length = 0; bci < code->length; bci += length) {
        length = code->bytecode[bci] < OPCODE_COUNT ? instruction_checked_length(code->bytecode, bci, code->length)
                                                    : undefined_opcode_length(code->bytecode[bci]);
        if (length == 0 || length > code->length - bci) {
            v->frame.bci = bci;
            return verifier_fail(v, (Reason){REASON_BAD_CODE}, "Bad instruction");
        }
        marks[bci] = code->bytecode[bci] == OP_new ? MARK_INSTRUCTION | MARK_NEW : MARK_INSTRUCTION;
    }
    return true;
}

static bool is_boundary(const Verifier *v, uint32_t bci) { return bci == v->code.length || v->marks[bci]; }

static bool check_handler_table(Verifier *v) {
    v->handler_versions = ARENA_ARRAY(v->arena, uint32_t, v->code.handler_count);
    for (uint32_t i = 0; i < v->code.handler_count; i++) {
        Handler handler = code_handler(&v->code, i);
        if (!is_boundary(v, handler.start))
            return verifier_fail_format(v, "Illegal exception table start_pc %u", handler.start);
        if (!is_boundary(v, handler.end))
            return verifier_fail_format(v, "Illegal exception table end_pc %u", handler.end);
        if (!is_boundary(v, handler.handler))
            return verifier_fail_format(v, "Illegal exception table handler_pc %u", handler.handler);
        v->marks[handler.start] |= MARK_TRY_START;
        VType caught = handler.catch_type ? vtype_of_class(v, handler.catch_type) : VTYPE_THROWABLE;
        if (!vtype_is_assignable(v, VTYPE_THROWABLE, caught)) {
            v->frame.bci = handler.handler;
            return verifier_fail(
                v, (Reason){REASON_NOT_ASSIGNABLE, {caught, FROM_POOL, handler.catch_type}, {VTYPE_THROWABLE}},
                "Catch type is not a subclass of Throwable in exception handler %u", handler.handler);
        }
    }
    return true;
}

static bool check_variable_tables(Verifier *v) {
    AttributeSearch tables = attribute_search(v->file, v->code.attributes, TEXT("LocalVariableTable"));
    while (attribute_search_next(&tables)) {
        for (uint32_t at = 2; at < tables.body.length; at += 10) {
            uint32_t start = read_u16(tables.body.data + at), length = read_u16(tables.body.data + at + 2);
            if (!is_boundary(v, start))
                return verifier_fail_format(v, "Illegal local variable table start_pc %u", start);
            if (!is_boundary(v, start + length))
                return verifier_fail_format(v, "Illegal local variable table length %u", length);
        }
    }
    return true;
}

static bool check_instructions(Verifier *v) {
    uint32_t next_map = 0;
    bool is_fallen_into = true;
    for (TypeFrame *frame = &v->frame; frame->bci < v->code.length;) {
        if (next_map < v->map_count && v->maps[next_map].bci == frame->bci)
            TRY(type_frame_enter_map(v, &v->maps[next_map++], is_fallen_into));
        else if (!is_fallen_into)
            return verifier_fail(v, (Reason){next_map < v->map_count ? REASON_MISSING_MAP : REASON_BAD_CODE},
                                 "Expecting a stack map frame");
        v->depth_before = frame->depth;
        CHECK_CODE(v, v->code.bytecode[frame->bci] < OPCODE_COUNT, "Bad instruction: %02x",
                   v->code.bytecode[frame->bci]);
        Instruction instruction = instruction_decode(v->code.bytecode, frame->bci);
        // Handlers see the locals as they were before a store. Other instructions leave them alone.
        bool is_store = instruction.opcode >= OP_istore && instruction.opcode <= OP_astore;
        TRY(!v->code.handler_count || !is_store || type_frame_check_handlers(v, false));
        TRY(verify_instruction(v, &instruction));
        TRY(!v->code.handler_count || is_store || type_frame_check_handlers(v, false));
        is_fallen_into = !(opcode_info[instruction.opcode].flags & OPCODE_ENDS_FLOW);
        frame->bci += instruction.length;
    }
    CHECK_CODE(v, !is_fallen_into, "Control flow falls through code end");
    return true;
}

static bool check_method(Verifier *v, const MemberInfo *method) {
    v->method = method;
    v->code = class_file_code(v->file, method);
    return make_first_frame(v) && mark_instructions(v) && check_handler_table(v) && check_variable_tables(v) &&
           stack_maps_read(v) && check_instructions(v);
}

VerifierResult verifier_run(VerifierInput input, Arena *arena, ConstraintList *constraints, Buffer *message) {
    const ClassFile *file = input.file;
    Verifier v = {.input = input, .file = file, .arena = arena, .message = message};
    v.memos = ARENA_ARRAY(arena, PoolMemo, file->pool_count);
    REQUIRE(vtype_named(&v, TEXT("java/lang/Object")) == VTYPE_OBJECT);
    REQUIRE(vtype_named(&v, TEXT("java/lang/Throwable")) == VTYPE_THROWABLE);
    REQUIRE(vtype_named(&v, TEXT("java/lang/String")) == VTYPE_STRING);
    v.own_type = vtype_of_class(&v, file->this_class);
    for (uint32_t i = 0; i < file->method_count; i++)
        if (file->methods[i].code && !check_method(&v, &file->methods[i]))
            break;
    table_free(&v.names_by_text);
    *constraints = v.constraints;
    return v.result;
}
