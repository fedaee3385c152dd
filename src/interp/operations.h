// operations.h: the interpreter's own instruction set (model/profile.h says where it is kept).
// An operation takes as many units as its bytecode took bytes; one that needs fewer is followed by a skip.
// Operands are written before the operation that reads them, and LINK reads only the original bytecode.
#pragma once

#include "model/profile.h"

// These mean just what the bytecodes of the same names do, and have no operands.
// clang-format off
#define PLAIN_OPERATIONS(X)                                                                                          \
    X(nop) X(iconst_m1) X(iconst_0) X(iconst_1) X(iconst_2) X(iconst_3) X(iconst_4) X(iconst_5) X(lconst_0)          \
    X(lconst_1) X(fconst_1) X(fconst_2) X(dconst_1) X(iaload) X(laload) X(aaload) X(baload) X(caload) X(saload)      \
    X(iastore) X(lastore) X(aastore) X(bastore) X(castore) X(pop) X(pop2) X(dup) X(dup_x1) X(dup_x2) X(dup2)         \
    X(dup2_x1) X(dup2_x2) X(swap) X(iadd) X(ladd) X(fadd) X(dadd) X(isub) X(lsub) X(fsub) X(dsub) X(imul) X(lmul)    \
    X(fmul) X(dmul) X(idiv) X(ldiv) X(fdiv) X(ddiv) X(irem) X(lrem) X(frem) X(drem) X(ineg) X(lneg) X(fneg) X(dneg)  \
    X(ishl) X(lshl) X(ishr) X(lshr) X(iushr) X(lushr) X(iand) X(land) X(ior) X(lor) X(ixor) X(lxor) X(i2l) X(i2f)    \
    X(i2d) X(l2i) X(l2f) X(l2d) X(f2i) X(f2l) X(f2d) X(d2i) X(d2l) X(d2f) X(i2b) X(i2c) X(i2s) X(lcmp) X(fcmpl)      \
    X(fcmpg) X(dcmpl) X(dcmpg) X(arraylength) X(athrow) X(monitorenter) X(monitorexit)

// Operands: the distance, and the profile cell.
#define BRANCH_OPERATIONS(X)                                                                                         \
    X(ifeq) X(ifne) X(iflt) X(ifge) X(ifgt) X(ifle) X(if_icmpeq) X(if_icmpne) X(if_icmplt) X(if_icmpge) X(if_icmpgt) \
    X(if_icmple)

// "Word" is 32 bits in two units. "Wide" is a long or double.
#define OWN_OPERATIONS(X)                                                                                            \
    X(link) /* not yet resolved, or its class not yet initialised */                                                 \
    X(push_byte) X(push_short) /* the value */                                                                       \
    X(constant) X(wide_constant) /* the pool index */                                                                \
    X(load_0) X(load_1) X(load_2) X(load_3) X(load) /* the local */                                                  \
    X(load_wide_0) X(load_wide_1) X(load_wide_2) X(load_wide_3) X(load_wide) X(store_0) X(store_1) X(store_2)        \
    X(store_3) X(store) X(store_wide_0) X(store_wide_1) X(store_wide_2) X(store_wide_3) X(store_wide)                \
    X(increment) /* the local, and the amount */                                                                     \
    X(skip_two) /* no operand, so its second unit is free */                                                         \
    X(skip) /* the distance, which is positive */                                                                    \
    X(jump) /* the distance, as a word */                                                                            \
    X(call_subroutine) /* the same */                                                                                \
    X(leave_subroutine) /* the local */                                                                              \
    X(dense_switch) X(sparse_switch) /* the SwitchProfile */                                                         \
    X(return_void) X(return_value) X(return_boolean) X(return_wide)                                                  \
    X(return_slowly) /* with locks to check, or a value to narrow */                                                 \
    X(return_constructed) /* from Object's constructor */                                                            \
    X(get_byte) X(get_char) X(get_short) X(get_word) X(get_wide) X(get_reference) /* the offset, as a word */        \
    X(put_boolean) X(put_byte) X(put_short) X(put_word) X(put_wide) X(put_reference)                                 \
    X(get_volatile) X(put_volatile) /* the Field */                                                                  \
    X(get_static_word) X(get_static_reference) X(get_static) X(put_static) X(call_static) X(call_direct)             \
    X(call_special) /* the CallShape, and the profile cell */                                                        \
    X(call_virtual) X(call_interface) X(call_checked_special) X(call_linked) X(call_polymorphic)                     \
    X(call_checked) /* and in the last unit, the pool index of the interface to check */                             \
    X(new_object) X(new_reference_array) /* the Class */                                                             \
    X(new_primitive_array) /* the type */                                                                            \
    X(new_multi_array) /* the Class, and the dimensions */                                                           \
    X(check_cast) X(instance_of) /* the pool index, and the profile cell */
// clang-format on

#define OPERATIONS(X) PLAIN_OPERATIONS(X) BRANCH_OPERATIONS(X) OWN_OPERATIONS(X)

#define AS_OPERATION(name) DO_##name,
typedef enum { OPERATIONS(AS_OPERATION) OPERATION_COUNT } Operation;
#undef AS_OPERATION
_Static_assert(OPERATION_COUNT <= 256, "an operation is one byte");

// A call is three units long: the longer invokes end in a skip.
enum { CALL_LENGTH = 3 };

typedef struct {
    uint8_t argument_slots, result_slots;
} CallShape;

static inline CallShape call_shape(const CodeUnit *call) { return *(const CallShape *)&call[1]; }

static inline uint32_t word_operand(const CodeUnit *instruction) {
    uint32_t word;
    memcpy(&word, instruction + 1, sizeof word);
    return word;
}
static inline void set_word_operand(CodeUnit *instruction, uint32_t word) {
    memcpy(instruction + 1, &word, sizeof word);
}
static inline void *metadata_operand(const CodeUnit *instruction) {
    return meta_address((MetaPointer){word_operand(instruction)});
}

// How many cells lie below the code of a method.
uint32_t profile_cell_count(const CodeInfo *info);
