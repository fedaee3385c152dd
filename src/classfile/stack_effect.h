// stack_effect.h: what an instruction of checked bytecode does to the operand stack, counted in slots.
#pragma once

#include "classfile/frame_map.h"
#include "classfile/opcodes.h"

typedef struct {
    uint32_t pops;
    SlotKind result; // SLOT_DEAD for none
    // For pop, dup and swap in all their forms: the slots pushed, each a digit that counts from the deepest one popped.
    // NULL for other instructions.
    const char *shuffle;
} StackEffect;

StackEffect stack_effect(const ClassFile *file, const Instruction *instruction);

// For the first letter of a descriptor, or a letter of the opcode table.
SlotKind slot_kind_of_letter(char letter);
static inline uint32_t slot_kind_size(SlotKind kind) {
    return kind == SLOT_DEAD ? 0 : kind == SLOT_LONG || kind == SLOT_DOUBLE ? 2 : 1;
}

// Applies the effect to a stack that has one number for each slot, and returns the new depth. The result's slots get
// `pushed`.
uint32_t stack_effect_apply(StackEffect effect, uint32_t *stack, uint32_t depth, uint32_t pushed);
