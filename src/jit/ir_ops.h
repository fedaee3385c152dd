// ir_ops.h: the operations of the compiler's IR, stated once. ir.h says what the members of a Node mean.
// Arithmetic has Java's semantics in the node's type. An input in [brackets] may be NULL.
#pragma once

enum {
    IS_PURE = 1 << 0,     // depends on its inputs alone, so it can be shared, moved or dropped
    IS_CONSTANT = 1 << 1, // belongs to no block: the back end makes it where it is used
    IS_COMMUTATIVE = 1 << 2,
    IS_REMOVABLE = 1 << 3, // can be dropped when unused, but not moved freely
    HAS_ADDRESS = 1 << 4,  // inputs 0 and 1 are base and [index], and `access` is set
    HAS_TEST = 1 << 5,     // `test` compares inputs 0 and 1
    IS_SAFEPOINT = 1 << 6, // may collect, and be deoptimised on return; has a state
    IS_CALL = 1 << 7,      // no register survives it
    ENDS_BLOCK = 1 << 8,
};

#define IR_JAVA_CALL (IS_CALL | IS_SAFEPOINT)

// clang-format off
#define IR_OPS(X) /* name, flags */                                                                                    \
    X(CONSTANT, IS_CONSTANT)       /* `bits`: i32 sign-extended, floats as their bits; the only ref is null */         \
    X(OBJECT, IS_CONSTANT)         /* ref: `object`, through the code's table */                                       \
    X(CLASS, IS_CONSTANT)          /* i64: the Class * in `klass` */                                                   \
    X(CLASS_INDEX, IS_CONSTANT)    /* i32: the index of `klass` */                                                     \
    X(VIRTUAL, IS_CONSTANT)        /* only in frame states: an object that was not allocated (VirtualObject) */        \
    X(PARAMETER, IS_REMOVABLE)     /* argument `number`, counting values and not slots; first in the entry block */    \
    X(OSR_VALUE, IS_REMOVABLE)     /* local slot `number` of the interpreted frame; first in the entry block */        \
    X(PHI, IS_REMOVABLE)           /* an input for each predecessor; first in its block */                             \
    X(CATCH, 0)                    /* ref: takes the exception that was thrown; first in its block */                  \
    X(THREAD, IS_PURE)             /* i64: the current Thread * */                                                     \
    X(GLOBAL, IS_PURE)             /* i64: `bits` is the address of one of the VM's variables */ \
    X(ADDRESS_OF, IS_REMOVABLE)    /* i64: where a ref points, until the next safepoint */ \
    X(ADD, IS_PURE | IS_COMMUTATIVE)                                                                                   \
    X(SUB, IS_PURE)                                                                                                    \
    X(MUL, IS_PURE | IS_COMMUTATIVE)                                                                                   \
    X(MUL_HIGH, IS_PURE | IS_COMMUTATIVE) /* i64, signed */                                                            \
    X(DIV, IS_REMOVABLE)           /* an integer divisor is not 0, but may be -1 */                                    \
    X(REM, IS_REMOVABLE)           /* likewise; integers only */                                                       \
    X(NEG, IS_PURE)                                                                                                    \
    X(AND, IS_PURE | IS_COMMUTATIVE)                                                                                   \
    X(OR, IS_PURE | IS_COMMUTATIVE)                                                                                    \
    X(XOR, IS_PURE | IS_COMMUTATIVE)                                                                                   \
    X(SHL, IS_PURE)                /* counts are i32, and are masked as in Java */                                     \
    X(SHR, IS_PURE)                                                                                                    \
    X(USHR, IS_PURE)                                                                                                   \
    X(ROTATE_LEFT, IS_PURE)                                                                                            \
    X(ABS, IS_PURE)                /* floats only, as are the next seven */                                             \
    X(MIN, IS_PURE) \
    X(MAX, IS_PURE) \
    X(FMA, IS_PURE)                /* a * b + c, rounded once */ \
    X(SQRT, IS_PURE)                                                                                                   \
    X(FLOOR, IS_PURE)                                                                                                  \
    X(CEIL, IS_PURE)                                                                                                   \
    X(RINT, IS_PURE)                                                                                                   \
    X(BIT_COUNT, IS_PURE)          /* i32, of an i32 or i64, as are the next two */                                    \
    X(LEADING_ZEROS, IS_PURE)                                                                                          \
    X(TRAILING_ZEROS, IS_PURE)                                                                                         \
    X(BYTE_SWAP, IS_PURE)                                                                                              \
    X(CONVERT, IS_PURE)            /* from the input's type to the node's: i2l, d2i and so on */                       \
    X(NARROW, IS_PURE)             /* i2b, i2c or i2s: `number` is the BasicType */                                    \
    X(BIT_CAST, IS_PURE)           /* i32 <-> f32, i64 <-> f64 */                                                      \
    X(COMPARE, IS_PURE)            /* i32: -1, 0 or 1; `number` is the answer for NaN */                               \
    X(SELECT, IS_PURE | HAS_TEST)  /* a, b, if true, if false; the result is an integer or a ref */                    \
    X(INDEX_OF_CLASS, IS_REMOVABLE) /* i32: the class index in the header of an object that is not null */             \
    X(CLASS_AT, IS_PURE)           /* i64: the Class * of a class index */                                             \
    X(MIRROR_AT, IS_PURE)          /* ref: the mirror of a class index */                                              \
    X(VTABLE_AT, IS_PURE)          /* i64: the vtable of a class index */                                              \
    X(LOAD, HAS_ADDRESS | IS_REMOVABLE) /* base, [index] */                                                            \
    X(STORE, HAS_ADDRESS)          /* base, [index], value; with the collector's barrier unless NODE_NO_BARRIER */     \
    X(EXCHANGE, HAS_ADDRESS)       /* base, [index], value: atomic, gives the old value; i32, i64 or ref */            \
    X(FETCH_ADD, HAS_ADDRESS)      /* base, [index], value: likewise; i32 or i64 */                                    \
    X(COMPARE_EXCHANGE, HAS_ADDRESS) /* base, [index], value, expected: likewise; i32, i64 or ref */                   \
    X(FENCE, 0)                    /* `number` is a FenceKind */                                                       \
    X(KEEP_ALIVE, 0)               /* uses its input, and makes no code */                                             \
    X(GUARD, HAS_TEST)             /* a, b: deoptimises to its state, for `reason`, unless the test holds */           \
    X(POLL, IS_SAFEPOINT)                                                                                              \
    X(NEW, IS_SAFEPOINT | IS_REMOVABLE) /* a zeroed instance of `klass`, which is initialised */                       \
    X(NEW_ARRAY, IS_SAFEPOINT | IS_REMOVABLE) /* length (not negative, may be huge): a zeroed array of class `klass` */ \
    X(MONITOR_ENTER, IS_SAFEPOINT) /* object (not null); the state is the one with the lock taken */                   \
    X(MONITOR_EXIT, 0)             /* [object]: leaves the monitor on top of the lock stack, which is that object's */ \
    X(CALL_DIRECT, IR_JAVA_CALL)   /* arguments: call.method, which may be native. Receivers are never null */         \
    X(CALL_VIRTUAL, IR_JAVA_CALL)  /* arguments: selects from call.method */                                           \
    X(CALL_INTERFACE, IR_JAVA_CALL) /* arguments: likewise; the receiver may not implement the interface */            \
    X(CALL_COMPUTED, IR_JAVA_CALL) /* arguments, then the Method * to call */                                          \
    X(CALL_RUNTIME, IR_JAVA_CALL)  /* call.function(Thread *, up to 5 integers or refs); throws if it leaves an exception pending */ \
    X(CALL_LEAF, IS_CALL)          /* call.function(up to 6 integers or refs, and 3 floats); never collects or throws */ \
    X(VECTOR_LOOP, IS_CALL)        /* call.vector_loop: see vector_loop.h */                                           \
    X(GOTO, ENDS_BLOCK)                                                                                                \
    X(IF, ENDS_BLOCK | HAS_TEST)   /* a, b: to successor 0 if the test holds, else to 1 */                             \
    X(SWITCH, ENDS_BLOCK)          /* i32: by `cases`; the default is successor 0 */                                   \
    X(CALLED, ENDS_BLOCK)          /* follows a call directly: to successor 0, or if it threw to 1, which starts with CATCH */ \
    X(RETURN, ENDS_BLOCK)          /* a value, or no input */                                                          \
    X(UNWIND, ENDS_BLOCK)          /* an exception (not null): throws it to this frame's caller; no lock is held */    \
    X(DEOPTIMIZE, ENDS_BLOCK)      /* to its state, for `reason` */                                                    \
    X(UNREACHABLE, ENDS_BLOCK)     /* after a call that always throws */
// clang-format on

#define AS_IR_OP(name, flags) IR_##name,
typedef enum { IR_OPS(AS_IR_OP) IR_OP_COUNT } IrOp;
#undef AS_IR_OP
