// The type rule of each instruction (JVMS 4.10.1.9). The regular ones come from the opcode table.
#include "classfile/descriptor.h"
#include "classfile/names.h"
#include "classfile/stack_effect.h"
#include "classfile/verifier_state.h"

static VType table_type(char letter) {
    static const uint8_t types['J' + 1] = {
        ['I'] = VTYPE_INT, ['F'] = VTYPE_FLOAT, ['J'] = VTYPE_LONG, ['D'] = VTYPE_DOUBLE, ['A'] = VTYPE_ANY_REFERENCE};
    return types[(uint8_t)letter];
}

// Pops as the table says, from the top down.
static bool pop_listed(Verifier *v, const char *letters) {
    return !*letters || (pop_listed(v, letters + 1) && type_frame_pop(v, table_type(*letters)));
}

static bool verify_regular(Verifier *v, const OpcodeInfo *info) {
    return pop_listed(v, info->pops) && (!*info->pushes || type_frame_push(v, table_type(*info->pushes)));
}

static bool verify_constant(Verifier *v, const Instruction *instruction) {
    enum {
        WIDE_TAGS = 1 << POOL_LONG | 1 << POOL_DOUBLE,
        NARROW_TAGS = 1 << POOL_INTEGER | 1 << POOL_FLOAT | 1 << POOL_STRING | 1 << POOL_CLASS |
                      1 << POOL_METHOD_HANDLE | 1 << POOL_METHOD_TYPE,
    };
    uint32_t index = (uint32_t)instruction->operand;
    bool is_wide = v->code.bytecode[instruction->bci] == OP_ldc2_w;
    PoolTag tag = pool_tag(v->file, index);
    if (tag == POOL_DYNAMIC && vtype_is_wide(member_signature(v, index)->result) == is_wide)
        return type_frame_push(v, member_signature(v, index)->result);
    TRY(verify_pool_index(v, index, is_wide ? WIDE_TAGS : NARROW_TAGS));
    switch (tag) {
    case POOL_INTEGER: return type_frame_push(v, VTYPE_INT);
    case POOL_FLOAT: return type_frame_push(v, VTYPE_FLOAT);
    case POOL_LONG: return type_frame_push(v, VTYPE_LONG);
    case POOL_DOUBLE: return type_frame_push(v, VTYPE_DOUBLE);
    case POOL_STRING: return type_frame_push(v, VTYPE_STRING);
    case POOL_CLASS: return type_frame_push(v, vtype_named(v, TEXT("java/lang/Class")));
    case POOL_METHOD_TYPE: return type_frame_push(v, vtype_named(v, TEXT("java/lang/invoke/MethodType")));
    default: return type_frame_push(v, vtype_named(v, TEXT("java/lang/invoke/MethodHandle")));
    }
}

// `elements` lists the letters that may follow the first bracket of the array's name. Null passes for any array.
static bool pop_array(Verifier *v, Opcode opcode, const char *elements) {
    TRY(type_frame_pop(v, VTYPE_ANY_REFERENCE));
    VType array = type_frame_popped(v);
    if (array == VTYPE_NULL ||
        (vtype_is_array(v, array) && (!*elements || strchr(elements, vtype_name(v, array).chars[1]))))
        return true;
    Reason reason = reason_operand(v, VTYPE_ANY_REFERENCE);
    if (strlen(elements) == 1)
        reason.expected.type = vtype_named(v, (Text){arena_copy(v->arena, (char[]){'[', *elements}, 2), 2});
    else if (*elements != 'L')
        reason.kind = REASON_INVALID_TYPE;
    return verifier_fail(v, reason, "Bad type on operand stack in %s", opcode_info[opcode].name);
}

static bool verify_element_access(Verifier *v, Opcode opcode) {
    static const char *const elements[] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};
    if (opcode >= OP_iastore)
        return type_frame_pop(v, opcode == OP_aastore ? VTYPE_OBJECT : table_type(opcode_info[opcode].pops[2])) &&
               type_frame_pop(v, VTYPE_INT) && pop_array(v, opcode, elements[opcode - OP_iastore]);
    TRY(type_frame_pop(v, VTYPE_INT) && pop_array(v, opcode, elements[opcode - OP_iaload]));
    if (opcode != OP_aaload)
        return type_frame_push(v, table_type(*opcode_info[opcode].pushes));
    return type_frame_push(v,
                           type_frame_popped(v) == VTYPE_NULL ? VTYPE_NULL : vtype_component(v, type_frame_popped(v)));
}

// Pops one slot or two, without splitting a long or a double.
static bool pop_group(Verifier *v, Opcode opcode, uint32_t slots) {
    if (slots == 1)
        return type_frame_pop(v, VTYPE_ANY_NARROW);
    TRY(type_frame_pop(v, VTYPE_TOP));
    if (vtype_is_second(type_frame_popped(v)))
        return type_frame_pop(v, VTYPE_TOP);
    if (vtype_is_assignable(v, VTYPE_ANY_NARROW, type_frame_popped(v)))
        return type_frame_pop(v, VTYPE_ANY_NARROW);
    return verifier_fail(v, (Reason){REASON_INVALID_TYPE, reason_operand(v, VTYPE_TOP).actual},
                         "Bad type on operand stack in %s", opcode_info[opcode].name);
}

// Each of these moves or drops a group of slots, perhaps past a second group.
static bool verify_shuffle(Verifier *v, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    StackEffect effect = stack_effect(v->file, instruction);
    uint32_t depth = v->frame.depth, first = opcode == OP_pop2 || (opcode >= OP_dup2 && opcode <= OP_dup2_x2) ? 2 : 1;
    TRY(pop_group(v, opcode, first) && (effect.pops == first || pop_group(v, opcode, effect.pops - first)));
    if (v->frame.depth + strlen(effect.shuffle) > v->code.max_stack)
        return verifier_fail(v, (Reason){REASON_OVERFLOW}, "Operand stack overflow");
    v->frame.depth = stack_effect_apply(effect, v->frame.stack, depth, VTYPE_TOP);
    return true;
}

static bool verify_switch(Verifier *v, const Instruction *instruction) {
    const uint8_t *bytecode = v->code.bytecode;
    uint32_t cases = (uint32_t)instruction->extra;
    for (uint32_t at = instruction->bci + 1; at % 4 != 0 && v->file->major_version < 51; at++)
        CHECK_CODE(v, bytecode[at] == 0, "Nonzero padding byte in lookupswitch or tableswitch");
    TRY(type_frame_pop(v, VTYPE_INT));
    CHECK_CODE(v, cases > 0 || instruction->opcode == OP_lookupswitch, "Bad instruction");
    for (uint32_t i = 1; i < cases; i++)
        CHECK_CODE(v,
                   instruction_switch_case(bytecode, instruction, i - 1).key <
                       instruction_switch_case(bytecode, instruction, i).key,
                   "Bad lookupswitch instruction");
    TRY(type_frame_check_jump(v, (uint32_t)instruction->operand));
    for (uint32_t i = 0; i < cases; i++)
        TRY(type_frame_check_jump(v, instruction_target(bytecode, instruction, i)));
    return true;
}

static bool verify_return(Verifier *v, Opcode opcode) {
    if (opcode == OP_return) {
        CHECK_CODE(v, v->return_type == VTYPE_TOP, "Method expects a return value");
        CHECK_CODE(v,
                   !v->frame.this_is_uninitialized || !text_equals(pool_utf8(v->file, v->method->name), TEXT("<init>")),
                   "Constructor must call super() or this() before return");
        return true;
    }
    TRY(pop_listed(v, opcode_info[opcode].pops));
    if (v->return_type != VTYPE_TOP && vtype_is_assignable(v, v->return_type, type_frame_popped(v)))
        return true;
    Reason reason = reason_operand(v, v->return_type);
    reason.expected.origin = FROM_SIGNATURE;
    return verifier_fail(v, reason,
                         v->return_type == VTYPE_TOP ? "Method does not expect a return value" : "Bad return type");
}

static bool verify_newarray(Verifier *v, int32_t element) {
#define AS_ARRAY_NAME(type, name, letter, log2_size) [type] = {'[', letter},
    static const char names[TYPE_LIMIT][2] = {PRIMITIVE_TYPES(AS_ARRAY_NAME)};
#undef AS_ARRAY_NAME
    CHECK_CODE(v, element >= TYPE_BOOLEAN && element <= TYPE_LONG, "Illegal newarray instruction");
    return type_frame_pop(v, VTYPE_INT) && type_frame_push(v, vtype_named(v, (Text){names[element], 2}));
}

static bool verify_class_use(Verifier *v, const Instruction *instruction) {
    uint32_t index = (uint32_t)instruction->operand;
    TRY(verify_pool_index(v, index, 1u << POOL_CLASS));
    VType type = vtype_of_class(v, index);
    uint32_t dimensions = descriptor_dimensions(vtype_name(v, type));
    switch (instruction->opcode) {
    case OP_new:
        if (dimensions > 0)
            return verifier_fail(v, (Reason){REASON_INVALID_TYPE, {type, FROM_POOL, index}}, "Illegal new instruction");
        return type_frame_push(v, VTYPE_UNINITIALIZED + instruction->bci);
    case OP_anewarray:
        TRY(type_frame_pop(v, VTYPE_INT));
        CHECK_CODE(v, dimensions < MAX_ARRAY_DIMENSIONS,
                   "Illegal anewarray instruction, array has more than 255 dimensions");
        return type_frame_push(v, vtype_array_of(v, type));
    case OP_multianewarray:
        if (dimensions == 0)
            return verifier_fail(v, (Reason){REASON_INVALID_TYPE, {type, FROM_POOL, index}},
                                 "Illegal constant pool index in multianewarray instruction");
        CHECK_CODE(v, instruction->extra >= 1 && (uint32_t)instruction->extra <= dimensions,
                   "Illegal dimension in multianewarray instruction: %d", instruction->extra);
        for (int32_t i = 0; i < instruction->extra; i++)
            TRY(type_frame_pop(v, VTYPE_INT));
        return type_frame_push(v, type);
    default:
        return type_frame_pop(v, VTYPE_OBJECT) &&
               type_frame_push(v, instruction->opcode == OP_checkcast ? type : VTYPE_INT);
    }
}

bool verify_instruction(Verifier *v, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    const OpcodeInfo *info = &opcode_info[opcode];
    uint32_t operand = (uint32_t)instruction->operand;
    switch (opcode) {
    case OP_aconst_null: return type_frame_push(v, VTYPE_NULL);
    case OP_ldc: return verify_constant(v, instruction);
    case OP_iload ... OP_aload:
        return type_frame_load(v, operand, table_type(*info->pushes)) && type_frame_push(v, v->frame.locals[operand]);
    case OP_istore ... OP_astore:
        return pop_listed(v, info->pops) && type_frame_store(v, operand, type_frame_popped(v));
    case OP_iinc: return type_frame_load(v, operand, VTYPE_INT);
    case OP_iaload ... OP_saload:
    case OP_iastore ... OP_sastore: return verify_element_access(v, opcode);
    case OP_arraylength: return pop_array(v, opcode, "") && type_frame_push(v, VTYPE_INT);
    case OP_pop ... OP_swap: return verify_shuffle(v, instruction);
    case OP_ifeq ... OP_goto:
    case OP_ifnull:
    case OP_ifnonnull: return pop_listed(v, info->pops) && type_frame_check_jump(v, operand);
    case OP_tableswitch:
    case OP_lookupswitch: return verify_switch(v, instruction);
    case OP_ireturn ... OP_return: return verify_return(v, opcode);
    case OP_athrow: return type_frame_pop(v, VTYPE_THROWABLE);
    case OP_getstatic ... OP_putfield: return verify_field_access(v, opcode, (uint16_t)operand);
    case OP_invokevirtual ... OP_invokedynamic: return verify_call(v, instruction);
    case OP_newarray: return verify_newarray(v, instruction->operand);
    case OP_new:
    case OP_anewarray:
    case OP_multianewarray:
    case OP_checkcast:
    case OP_instanceof: return verify_class_use(v, instruction);
    case OP_jsr:
    case OP_ret:
        CHECK_CODE(v, v->code.bytecode[instruction->bci] != OP_wide, "Bad wide instruction");
        return verifier_fail(v, (Reason){REASON_BAD_CODE}, "Bad instruction: %02x", v->code.bytecode[instruction->bci]);
    default: return verify_regular(v, info);
    }
}
