// verifier_state.h: what the parts of the verifier share. Private to this folder.
// Each function that returns bool gives false after it has recorded the error, unless it asks a question. Checks come
// in HotSpot's order and with its messages.
#pragma once

#include "base/table.h"
#include "classfile/opcodes.h"
#include "classfile/verifier.h"

// A verification type (JVMS 4.10.1.2), for one slot. Equal types have equal numbers.
typedef uint32_t VType;
enum {
    // These seven have their tags in a StackMapTable.
    VTYPE_TOP,
    VTYPE_INT,
    VTYPE_FLOAT,
    VTYPE_DOUBLE,
    VTYPE_LONG,
    VTYPE_NULL,
    VTYPE_UNINITIALIZED_THIS,
    VTYPE_DOUBLE_SECOND,
    VTYPE_LONG_SECOND,
    // These two are only ever asked for.
    VTYPE_ANY_REFERENCE,
    VTYPE_ANY_NARROW,
    VTYPE_UNINITIALIZED = 0x10000, // plus the bytecode index of the `new`
    VTYPE_NAMED = 0x20000,         // plus the number of the class's or array's name
    VTYPE_OBJECT = VTYPE_NAMED,
    VTYPE_THROWABLE,
    VTYPE_STRING,
};

static inline bool vtype_is_wide(VType type) { return type == VTYPE_LONG || type == VTYPE_DOUBLE; }
static inline VType vtype_second(VType wide) { return wide + (VTYPE_LONG_SECOND - VTYPE_LONG); }
static inline bool vtype_is_second(VType type) { return type == VTYPE_LONG_SECOND || type == VTYPE_DOUBLE_SECOND; }

typedef struct {
    Text text;
    VType type;
    VType component;        // of an array of references, once asked for
    LIST_OF(VType) sources; // those already constrained to be assignable to it
} TypeName;

// The types in a descriptor. A field's is its result, and void is VTYPE_TOP.
typedef struct {
    VType result;
    uint32_t parameter_count, parameter_slots;
    VType parameters[];
} Signature;

// What has been worked out for a pool entry, by its kind.
typedef union {
    VType class_type;
    VType protected_receiver; // of a member: the last for which a constraint was listed
    const Signature *signature;
} PoolMemo;

// Locals from local_count on are VTYPE_TOP.
typedef struct {
    uint32_t bci;
    uint32_t local_count, depth;
    bool this_is_uninitialized;
    VType *locals, *stack;
} TypeFrame;

enum { MARK_INSTRUCTION = 1, MARK_NEW = 2, MARK_TRY_START = 4 };

typedef struct {
    VerifierInput input;
    const ClassFile *file;
    Arena *arena;
    ConstraintList constraints;
    VerifierResult result;
    Buffer *message;
    Table names_by_text;
    LIST_OF(TypeName *) names;
    PoolMemo *memos;
    VType own_type;

    // The method in hand:
    const MemberInfo *method;
    CodeInfo code;
    VType return_type;
    uint8_t *marks; // by bytecode index
    TypeFrame *maps;
    uint32_t map_count;
    TypeFrame frame;
    uint32_t depth_before;                        // of the stack, when the instruction began
    uint32_t locals_version;                      // grows whenever the frame's locals change
    uint32_t handlers_version, *handler_versions; // for which locals all handlers, and each, were last checked
} Verifier;

// verifier_types.c

VType vtype_named(Verifier *v, Text text);
static inline Text vtype_name(const Verifier *v, VType type) { return v->names.items[type - VTYPE_NAMED]->text; }
static inline bool vtype_is_array(const Verifier *v, VType type) {
    return type >= VTYPE_NAMED && vtype_name(v, type).chars[0] == '[';
}
// For a Class entry.
VType vtype_of_class(Verifier *v, uint32_t index);
// For the Utf8 entry of a descriptor.
const Signature *signature_at(Verifier *v, uint32_t index);
// VTYPE_TOP for an array of primitives.
VType vtype_component(Verifier *v, VType array);
VType vtype_array_of(Verifier *v, VType component);

// These three ask questions, and may list constraints.
bool vtype_is_assignable_slow(Verifier *v, VType target, VType source);
static inline bool vtype_is_assignable(Verifier *v, VType target, VType source) {
    return target == source || vtype_is_assignable_slow(v, target, source);
}
bool verifier_allows_receiver(Verifier *v, uint16_t member, VType receiver);

// verifier_errors.c

typedef enum { FROM_NOWHERE, FROM_LOCAL, FROM_STACK, FROM_MAP_LOCAL, FROM_MAP_STACK, FROM_POOL, FROM_SIGNATURE } Origin;
typedef struct {
    VType type;
    Origin origin;
    uint32_t index;
} Subject;

typedef enum {
    REASON_BAD_CODE,
    REASON_MISSING_MAP,
    REASON_BAD_MAP,
    REASON_POOL_INDEX,
    // These show the current frame.
    REASON_LOCAL_INDEX,
    REASON_OVERFLOW,
    REASON_UNDERFLOW,
    REASON_DEPTH_MISMATCH,
    REASON_FLAGS_MISMATCH,
    // These do if the type comes from it.
    REASON_INVALID_TYPE,
    REASON_NOT_ASSIGNABLE,
} ReasonKind;

typedef struct {
    ReasonKind kind;
    Subject actual, expected;       // an index that is at fault is actual.index
    const TypeFrame *current, *map; // NULL for the verifier's frame as the instruction found it, and for no map
} Reason;

static inline Reason reason_of(ReasonKind kind, uint32_t index) { return (Reason){kind, .actual.index = index}; }
// For the operand that has just been popped.
static inline Reason reason_operand(const Verifier *v, VType expected) {
    return (Reason){REASON_NOT_ASSIGNABLE, {v->frame.stack[v->frame.depth], FROM_STACK, v->frame.depth}, {expected}};
}

bool verifier_fail(Verifier *v, Reason reason, const char *format, ...) PRINTF_LIKE(3, 4) __attribute__((cold));
bool verifier_fail_format(Verifier *v, const char *format, ...) PRINTF_LIKE(2, 3) __attribute__((cold));
// The class's name with dots, in the arena.
const char *verifier_class_name(Verifier *v);
#define CHECK_CODE(v, condition, ...) TRY(LIKELY(condition) || verifier_fail(v, (Reason){REASON_BAD_CODE}, __VA_ARGS__))

// verifier_frames.c

bool type_frame_push(Verifier *v, VType type);
// The operand stays readable, as type_frame_popped, until the next push.
bool type_frame_pop(Verifier *v, VType expected);
static inline VType type_frame_popped(const Verifier *v) { return v->frame.stack[v->frame.depth]; }
bool type_frame_load(Verifier *v, uint32_t local, VType expected);
bool type_frame_store(Verifier *v, uint32_t local, VType type);
void type_frame_initialize_object(Verifier *v, VType uninitialized, VType initialized);
bool type_frame_check_jump(Verifier *v, uint32_t target);
// Against each handler that covers the instruction. `calls_own_constructor` keeps `this` unusable in them.
bool type_frame_check_handlers(Verifier *v, bool calls_own_constructor);
// Makes the map the current frame, after checking that code that runs into it fits.
bool type_frame_enter_map(Verifier *v, const TypeFrame *map, bool is_fallen_into);

// verifier_stack_maps.c: expands the method's StackMapTable, starting from the current frame.
bool stack_maps_read(Verifier *v);

// verifier_instructions.c
bool verify_instruction(Verifier *v, const Instruction *instruction);

// verifier_members.c

// `tags` has a bit for each PoolTag allowed.
bool verify_pool_index(Verifier *v, uint32_t index, uint32_t tags);
const Signature *member_signature(Verifier *v, uint32_t index);
bool verify_field_access(Verifier *v, Opcode opcode, uint16_t index);
bool verify_call(Verifier *v, const Instruction *instruction);
