// frame_map.h: what each local and operand slot holds before an instruction, from data flow over the bytecode.
// It needs no StackMapTable, copes with jsr and ret, and assumes that the code would pass verification.
#pragma once

#include "classfile/class_file.h"

// A long or double has its kind in both of its slots. A local that is never read again is dead.
typedef enum { SLOT_DEAD, SLOT_INT, SLOT_FLOAT, SLOT_LONG, SLOT_DOUBLE, SLOT_REFERENCE, SLOT_RETURN_ADDRESS } SlotKind;

typedef struct {
    uint32_t depth;  // operand slots in use
    uint8_t *locals; // a SlotKind for each of max_locals
    uint8_t *stack;  // a SlotKind for each of depth, from the bottom
} FrameMap;

// The analysis of one method, in `arena`. Ask it as often as needed.
typedef struct MethodFlow MethodFlow;
MethodFlow *method_flow_analyse(Arena *arena, const ClassFile *file, const MemberInfo *method);

// A local is live if the instruction, a successor or a handler that covers it can read it. Allocates in the flow's
// arena.
FrameMap method_flow_map(MethodFlow *flow, uint32_t bci);

// Inside a subroutine, what is live depends on the jsr that called it, so method_flow_map leaves out the locals that
// are read only after its ret. For such a method, ask about a particular frame. `read` gives the bytecode index that a
// slot of kind SLOT_RETURN_ADDRESS leads back to; it is never called for a method without subroutines.
typedef uint32_t ReturnAddressReader(const void *frame, bool is_operand, uint32_t index);
bool method_flow_has_subroutines(const MethodFlow *flow);
FrameMap method_flow_map_of_frame(MethodFlow *flow, uint32_t bci, ReturnAddressReader *read, const void *frame);
