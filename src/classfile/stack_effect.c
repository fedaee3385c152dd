#include "classfile/stack_effect.h"

#include "classfile/descriptor.h"

SlotKind slot_kind_of_letter(char letter) {
    static const uint8_t kinds[128] = {
        ['Z'] = SLOT_INT,       ['B'] = SLOT_INT,       ['C'] = SLOT_INT,       ['S'] = SLOT_INT,
        ['I'] = SLOT_INT,       ['F'] = SLOT_FLOAT,     ['J'] = SLOT_LONG,      ['D'] = SLOT_DOUBLE,
        ['A'] = SLOT_REFERENCE, ['L'] = SLOT_REFERENCE, ['['] = SLOT_REFERENCE,
    };
    return kinds[letter & 0x7f];
}

static SlotKind constant_kind(const ClassFile *file, uint32_t index) {
    switch (pool_tag(file, index)) {
    case POOL_INTEGER: return SLOT_INT;
    case POOL_FLOAT: return SLOT_FLOAT;
    case POOL_LONG: return SLOT_LONG;
    case POOL_DOUBLE: return SLOT_DOUBLE;
    case POOL_DYNAMIC: return slot_kind_of_letter(pool_member(file, index).descriptor.chars[0]);
    default: return SLOT_REFERENCE;
    }
}

static StackEffect field_effect(Opcode opcode, Text descriptor) {
    SlotKind kind = slot_kind_of_letter(descriptor.chars[0]);
    uint32_t receiver = opcode == OP_getfield || opcode == OP_putfield;
    if (opcode == OP_getfield || opcode == OP_getstatic)
        return (StackEffect){receiver, kind};
    return (StackEffect){receiver + slot_kind_size(kind)};
}

static StackEffect call_effect(Opcode opcode, Text descriptor) {
    uint32_t pops = opcode != OP_invokestatic && opcode != OP_invokedynamic;
    Parameters parameters = parameters_of(descriptor);
    while (parameters_next(&parameters))
        pops += type_slots(parameters.type);
    return (StackEffect){pops, slot_kind_of_letter(parameters.next[1])};
}

StackEffect stack_effect(const ClassFile *file, const Instruction *instruction) {
    static const StackEffect shuffles[] = {
        {1, SLOT_DEAD, ""},      {2, SLOT_DEAD, ""},       {1, SLOT_DEAD, "00"},
        {2, SLOT_DEAD, "101"},   {3, SLOT_DEAD, "2012"},   {2, SLOT_DEAD, "0101"},
        {3, SLOT_DEAD, "12012"}, {4, SLOT_DEAD, "230123"}, {2, SLOT_DEAD, "10"},
    };
    Opcode opcode = instruction->opcode;
    uint32_t operand = (uint32_t)instruction->operand;
    switch (opcode) {
    case OP_pop ... OP_swap: return shuffles[opcode - OP_pop];
    case OP_ldc: return (StackEffect){0, constant_kind(file, operand)};
    case OP_getstatic ... OP_putfield: return field_effect(opcode, pool_member(file, operand).descriptor);
    case OP_invokevirtual ... OP_invokedynamic: return call_effect(opcode, pool_member(file, operand).descriptor);
    case OP_multianewarray: return (StackEffect){(uint32_t)instruction->extra, SLOT_REFERENCE};
    case OP_jsr: return (StackEffect){0, SLOT_RETURN_ADDRESS};
    default: break;
    }
    StackEffect effect = {0, slot_kind_of_letter(opcode_info[opcode].pushes[0])};
    for (const char *letter = opcode_info[opcode].pops; *letter; letter++)
        effect.pops += *letter == 'J' || *letter == 'D' ? 2 : 1;
    return effect;
}

uint32_t stack_effect_apply(StackEffect effect, uint32_t *stack, uint32_t depth, uint32_t pushed) {
    REQUIRE(effect.pops <= depth);
    depth -= effect.pops;
    if (effect.shuffle) {
        uint32_t popped[4];
        memcpy(popped, stack + depth, effect.pops * sizeof *stack);
        for (const char *digit = effect.shuffle; *digit; digit++)
            stack[depth++] = popped[*digit - '0'];
    }
    for (uint32_t i = slot_kind_size(effect.result); i > 0; i--)
        stack[depth++] = pushed;
    return depth;
}
