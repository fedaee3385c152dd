// The instructions that use fields and methods (JVMS 4.10.1.9).
#include "classfile/verifier_state.h"

bool verify_pool_index(Verifier *v, uint32_t index, uint32_t tags) {
    if (LIKELY(tags >> pool_tag(v->file, index) & 1))
        return true;
    bool is_in_range = index > 0 && index < v->file->pool_count;
    return verifier_fail(v, reason_of(REASON_POOL_INDEX, index), "Illegal %s %u in class %s",
                         is_in_range ? "type at constant pool entry" : "constant pool index", index,
                         verifier_class_name(v));
}

const Signature *member_signature(Verifier *v, uint32_t index) {
    return signature_at(v, read_u16(pool_data(v->file, read_u16(pool_data(v->file, index) + 2)) + 2));
}

static bool declares_field(const ClassFile *file, PoolMember member) {
    for (uint32_t i = 0; i < file->field_count; i++)
        if (text_equals(pool_utf8(file, file->fields[i].name), member.name) &&
            text_equals(pool_utf8(file, file->fields[i].descriptor), member.descriptor))
            return true;
    return false;
}

// The receiver has just been popped.
static bool check_protected(Verifier *v, Opcode opcode, uint16_t index, VType receiver) {
    return verifier_allows_receiver(v, index, receiver) ||
           verifier_fail(v, reason_operand(v, v->own_type), "Bad access to protected data in %s",
                         opcode_info[opcode].name);
}

static bool verify_putfield(Verifier *v, uint16_t index, VType owner) {
    TRY(type_frame_pop(v, VTYPE_TOP));
    VType receiver = type_frame_popped(v);
    // A constructor may set its own class's fields before it calls another.
    if (receiver == VTYPE_UNINITIALIZED_THIS && owner == v->own_type &&
        declares_field(v->file, pool_member(v->file, index)))
        receiver = owner;
    if (vtype_is_assignable(v, owner, receiver))
        return check_protected(v, OP_putfield, index, receiver);
    Reason reason = reason_operand(v, owner);
    reason.expected = (Subject){owner, FROM_POOL, index};
    return verifier_fail(v, reason, "Bad type on operand stack in putfield");
}

bool verify_field_access(Verifier *v, Opcode opcode, uint16_t index) {
    TRY(verify_pool_index(v, index, 1u << POOL_FIELD));
    VType type = member_signature(v, index)->result;
    if (opcode == OP_getstatic)
        return type_frame_push(v, type);
    if (opcode == OP_putstatic)
        return type_frame_pop(v, type);
    VType owner = vtype_of_class(v, read_u16(pool_data(v->file, index)));
    if (vtype_is_array(v, owner))
        return verifier_fail(v, (Reason){REASON_INVALID_TYPE, {owner, FROM_POOL, index}},
                             "Expecting reference to class in class %s at constant pool index %u",
                             verifier_class_name(v), index);
    if (opcode == OP_putfield)
        return type_frame_pop(v, type) && verify_putfield(v, index, owner);
    return type_frame_pop(v, owner) && check_protected(v, opcode, index, type_frame_popped(v)) &&
           type_frame_push(v, type);
}

static bool is_own_or_direct_superclass(Verifier *v, VType type) {
    return type == v->own_type || (v->file->super_class && type == vtype_of_class(v, v->file->super_class));
}

// Handlers see the locals both before and after the object counts as initialised.
static bool verify_constructor_call(Verifier *v, uint16_t index, VType owner) {
    TRY(type_frame_pop(v, VTYPE_ANY_REFERENCE));
    VType object = type_frame_popped(v);
    bool is_own = object == VTYPE_UNINITIALIZED_THIS;
    if (is_own) {
        if (!is_own_or_direct_superclass(v, owner))
            return verifier_fail(v, (Reason){REASON_NOT_ASSIGNABLE, {owner}, {v->own_type}}, "Bad <init> method call");
        v->locals_version++; // the handlers' frames get a flag
    } else if (object >= VTYPE_UNINITIALIZED && object < VTYPE_NAMED) {
        uint16_t made = read_u16(v->code.bytecode + (object - VTYPE_UNINITIALIZED) + 1);
        TRY(verify_pool_index(v, made, 1u << POOL_CLASS));
        if (vtype_of_class(v, made) != owner)
            return verifier_fail(
                v,
                (Reason){REASON_NOT_ASSIGNABLE, {vtype_of_class(v, made), FROM_POOL, made}, {owner, FROM_POOL, index}},
                "Call to wrong <init> method");
        if (!verifier_allows_receiver(v, index, owner))
            return verifier_fail(v, (Reason){REASON_NOT_ASSIGNABLE, {owner, FROM_POOL, made}, {v->own_type}},
                                 "Bad access to protected <init> method");
    } else {
        return verifier_fail(v, (Reason){REASON_INVALID_TYPE, reason_operand(v, VTYPE_TOP).actual},
                             "Bad operand type when invoking <init>");
    }
    TRY(type_frame_check_handlers(v, is_own));
    type_frame_initialize_object(v, object, is_own ? v->own_type : owner);
    return type_frame_check_handlers(v, is_own);
}

static bool check_special_owner(Verifier *v, uint16_t index, VType owner) {
    if (is_own_or_direct_superclass(v, owner))
        return true;
    for (uint32_t i = 0; i < v->file->interface_count; i++)
        if (vtype_of_class(v, class_file_interface(v->file, i)) == owner)
            return true;
    CHECK_CODE(v, vtype_is_assignable(v, owner, v->own_type),
               "Bad invokespecial instruction: current class isn't assignable to reference class.");
    CHECK_CODE(v, pool_tag(v->file, index) != POOL_INTERFACE_METHOD,
               "Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
    return true;
}

static bool check_call_operands(Verifier *v, const Instruction *call) {
    uint32_t index = (uint32_t)call->operand;
    const uint8_t *bytes = v->code.bytecode + call->bci;
    switch (call->opcode) {
    case OP_invokeinterface:
        TRY(verify_pool_index(v, index, 1u << POOL_INTERFACE_METHOD));
        CHECK_CODE(v, bytes[3] == member_signature(v, index)->parameter_slots + 1,
                   "Inconsistent args count operand in invokeinterface");
        CHECK_CODE(v, bytes[4] == 0, "Fourth operand byte of invokeinterface must be zero");
        return true;
    case OP_invokedynamic:
        TRY(verify_pool_index(v, index, 1u << POOL_INVOKE_DYNAMIC));
        CHECK_CODE(v, read_u16(bytes + 3) == 0, "Third and fourth operand bytes of invokedynamic must be zero");
        return true;
    default: {
        bool may_name_interface = call->opcode != OP_invokevirtual && v->file->major_version >= 52;
        return verify_pool_index(v, index, 1u << POOL_METHOD | (may_name_interface ? 1u << POOL_INTERFACE_METHOD : 0));
    }
    }
}

bool verify_call(Verifier *v, const Instruction *instruction) {
    TRY(check_call_operands(v, instruction));
    Opcode opcode = instruction->opcode;
    uint16_t index = (uint16_t)instruction->operand;
    PoolMember member = pool_member(v->file, index);
    bool has_receiver = opcode != OP_invokestatic && opcode != OP_invokedynamic;
    VType owner = has_receiver ? vtype_of_class(v, member.owner) : VTYPE_TOP;
    bool is_internal = member.name.chars[0] == '<';
    CHECK_CODE(v, !is_internal || (opcode == OP_invokespecial && text_equals(member.name, TEXT("<init>"))),
               "Illegal call to internal method");
    if (opcode == OP_invokespecial && !is_internal)
        TRY(check_special_owner(v, index, owner));

    const Signature *signature = member_signature(v, index);
    for (uint32_t i = signature->parameter_count; i > 0; i--)
        TRY(type_frame_pop(v, signature->parameters[i - 1]));
    if (is_internal) {
        TRY(verify_constructor_call(v, index, owner));
        CHECK_CODE(v, signature->result == VTYPE_TOP, "Return type must be void in <init> method");
    } else if (has_receiver) {
        TRY(type_frame_pop(v, opcode == OP_invokespecial ? v->own_type : owner));
        TRY(opcode != OP_invokevirtual || check_protected(v, opcode, index, type_frame_popped(v)));
    }
    return signature->result == VTYPE_TOP || type_frame_push(v, signature->result);
}
