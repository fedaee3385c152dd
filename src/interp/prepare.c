// prepare.c: turns a method's bytecode into the interpreter's form, with room for its profile.
#include "interp/operations.h"

#include "archive/classes.h"
#include "archive/members.h"
#include "base/options.h"
#include "classfile/opcodes.h"
#include "interp/profile_record.h"

typedef struct {
    Method *method;
    CodeInfo info;
    bool has_locks;
} Preparation;

#define CELLS_OF(Type) ((sizeof(Type) + sizeof(ProfileCell) - 1) / sizeof(ProfileCell))

// The bytecodes that need no operands, and the branches. Some share the operation of another with the same bits.
static const uint8_t simple_operations[OPCODE_COUNT] = {
#define AS_MAPPING(name) [OP_##name] = DO_##name,
    PLAIN_OPERATIONS(AS_MAPPING) BRANCH_OPERATIONS(AS_MAPPING)
#undef AS_MAPPING
        [OP_aconst_null] = DO_iconst_0,
    [OP_fconst_0] = DO_iconst_0,
    [OP_dconst_0] = DO_lconst_0,
    [OP_faload] = DO_iaload,
    [OP_daload] = DO_laload,
    [OP_fastore] = DO_iastore,
    [OP_dastore] = DO_lastore,
    [OP_sastore] = DO_castore,
    [OP_ifnull] = DO_ifeq,
    [OP_ifnonnull] = DO_ifne,
    [OP_if_acmpeq] = DO_if_icmpeq,
    [OP_if_acmpne] = DO_if_icmpne,
};

static bool is_conditional(Opcode opcode) {
    return (opcode_info[opcode].flags & (OPCODE_BRANCHES | OPCODE_ENDS_FLOW)) == OPCODE_BRANCHES;
}

static uint32_t cells_for(Opcode opcode) {
    switch (opcode) {
    case OP_invokevirtual:
    case OP_invokeinterface: return CELLS_OF(CallProfile) + CELLS_OF(TypeProfile);
    case OP_invokestatic:
    case OP_invokespecial:
    case OP_invokedynamic: return CELLS_OF(CallProfile);
    case OP_checkcast:
    case OP_instanceof: return CELLS_OF(TypeProfile);
    default: return is_conditional(opcode) ? CELLS_OF(BranchProfile) : 0;
    }
}

// Steps from `used` units into the instruction to its end.
static void skip_rest(CodeUnit *at, uint32_t used, uint32_t length) {
    if (length == used + 1) {
        at[used].operation = DO_nop;
    } else if (length == used + 2) {
        at[used].operation = DO_skip_two;
    } else if (length > used) {
        at[used].operation = DO_skip;
        at[used + 1].operand = (uint16_t)(length - used);
    }
}

static Operation with_operand(CodeUnit *at, const Instruction *instruction, Operation operation) {
    at[1].operand = (uint16_t)instruction->operand;
    skip_rest(at, 2, instruction->length);
    return operation;
}

// `first` is the operation for local 0. Those for 1 to 3 follow it, and then the general one.
static Operation prepare_local(CodeUnit *at, const Instruction *instruction, Operation first) {
    return instruction->length == 1 ? first + instruction->operand : with_operand(at, instruction, first + 4);
}

static Operation prepare_switch(const Preparation *p, CodeUnit *at, const Instruction *instruction) {
    uint32_t count = (uint32_t)instruction->extra;
    SwitchProfile *table = metaspace_allocate(p->method->holder->space, sizeof *table + count * sizeof(SwitchTarget));
    table->case_count = count;
    table->otherwise.distance = instruction->operand - (int32_t)instruction->bci;
    for (uint32_t i = 0; i < count; i++) {
        SwitchCase one = instruction_switch_case(p->info.bytecode, instruction, i);
        table->cases[i] = (SwitchTarget){.key = one.key, .distance = (int32_t)(one.target - instruction->bci)};
    }
    at[1].operand = (uint16_t)(meta_pointer(table).bits >> 16);
    at[2].operand = (uint16_t)meta_pointer(table).bits;
    return instruction->opcode == OP_tableswitch ? DO_dense_switch : DO_sparse_switch;
}

static Operation prepare_call(const Preparation *p, CodeUnit *at, const Instruction *instruction) {
    Text descriptor = pool_member(p->method->pool->file, (uint32_t)instruction->operand).descriptor;
    bool has_receiver = instruction->opcode != OP_invokestatic && instruction->opcode != OP_invokedynamic;
    *(CallShape *)&at[1] = (CallShape){(uint8_t)(descriptor_parameter_slots(descriptor) + has_receiver),
                                       (uint8_t)type_slots(type_of_letter(descriptor_result(descriptor).chars[0]))};
    skip_rest(at, CALL_LENGTH, instruction->length);
    return DO_link;
}

static Operation prepare_return(const Preparation *p) {
    if (method_is_root_constructor(p->method))
        return DO_return_constructed;
    if (p->has_locks)
        return DO_return_slowly;
    switch (p->method->result_type) {
    case TYPE_VOID: return DO_return_void;
    case TYPE_BOOLEAN: return DO_return_boolean;
    case TYPE_LONG:
    case TYPE_DOUBLE: return DO_return_wide;
    case TYPE_BYTE:
    case TYPE_CHAR:
    case TYPE_SHORT: return DO_return_slowly;
    default: return DO_return_value;
    }
}

static Operation prepare_instruction(const Preparation *p, CodeUnit *at, const Instruction *instruction) {
    int32_t distance = instruction->operand - (int32_t)instruction->bci;
    switch (instruction->opcode) {
    case OP_bipush: return with_operand(at, instruction, DO_push_byte);
    case OP_sipush: at[1].signed_operand = (int16_t)instruction->operand; return DO_push_short;
    case OP_ldc:
        return with_operand(at, instruction,
                            p->info.bytecode[instruction->bci] == OP_ldc2_w ? DO_wide_constant : DO_constant);
    case OP_iload:
    case OP_fload:
    case OP_aload: return prepare_local(at, instruction, DO_load_0);
    case OP_lload:
    case OP_dload: return prepare_local(at, instruction, DO_load_wide_0);
    case OP_istore:
    case OP_fstore:
    case OP_astore: return prepare_local(at, instruction, DO_store_0);
    case OP_lstore:
    case OP_dstore: return prepare_local(at, instruction, DO_store_wide_0);
    case OP_iinc:
        at[1].operand = (uint16_t)instruction->operand;
        at[2].signed_operand = (int16_t)instruction->extra;
        skip_rest(at, 3, instruction->length);
        return DO_increment;
    case OP_goto:
        if (distance > 0) {
            at[1].operand = (uint16_t)distance;
            return DO_skip;
        }
        set_word_operand(at, (uint32_t)distance);
        return DO_jump;
    case OP_jsr:
        set_word_operand(at, (uint32_t)distance);
        skip_rest(at, 3, instruction->length);
        return DO_call_subroutine;
    case OP_ret: return with_operand(at, instruction, DO_leave_subroutine);
    case OP_tableswitch:
    case OP_lookupswitch: return prepare_switch(p, at, instruction);
    case OP_ireturn ... OP_return: return prepare_return(p);
    case OP_invokevirtual ... OP_invokedynamic: return prepare_call(p, at, instruction);
    case OP_multianewarray: at[3].operand = (uint16_t)instruction->extra; return DO_link;
    case OP_getstatic ... OP_putfield:
    case OP_new:
    case OP_anewarray: return DO_link;
    case OP_newarray: return with_operand(at, instruction, DO_new_primitive_array);
    case OP_checkcast: at[1].operand = (uint16_t)instruction->operand; return DO_check_cast;
    case OP_instanceof: at[1].operand = (uint16_t)instruction->operand; return DO_instance_of;
    default:
        if (is_conditional(instruction->opcode))
            at[1].signed_operand = (int16_t)distance;
        return simple_operations[instruction->opcode];
    }
}

// Half of all instructions need no decoding. DO_nop for the rest.
static Operation one_byte_operation(Opcode opcode) {
    if (opcode >= OP_aload_0 && opcode <= OP_aload_3)
        return DO_load_0 + (opcode - OP_aload_0);
    return opcode_info[opcode].length == 1 ? simple_operations[opcode] : DO_nop;
}

uint32_t profile_cell_count(const CodeInfo *info) {
    uint32_t cells = 0;
    for (uint32_t bci = 0; bci < info->length; bci += instruction_length(info->bytecode, bci))
        cells += cells_for(info->bytecode[bci]);
    return cells;
}

static bool contains(const CodeInfo *info, Opcode opcode) {
    if (memchr(info->bytecode, opcode, info->length))
        for (uint32_t bci = 0; bci < info->length; bci += instruction_length(info->bytecode, bci))
            if (info->bytecode[bci] == opcode)
                return true;
    return false;
}

// Into zeroed code. Returns the number of cells.
static uint32_t translate(Method *method, const CodeInfo *info, CodeUnit *code) {
    Preparation p = {method, *info, .has_locks = method->flags & ACC_SYNCHRONIZED || contains(info, OP_monitorenter)};
    uint32_t cells = 0;
    for (uint32_t bci = 0; bci < info->length;) {
        CodeUnit *at = code + bci;
        at->operation = one_byte_operation(info->bytecode[bci]);
        if (at->operation != DO_nop) {
            bci++;
            continue;
        }
        Instruction instruction = instruction_decode(info->bytecode, bci);
        at->operation = prepare_instruction(&p, at, &instruction);
        uint32_t own_cells = cells_for(instruction.opcode);
        if (own_cells)
            at[2].operand = (uint16_t)(cells += own_cells);
        bci += instruction.length;
    }
    return cells;
}

typedef struct {
    uint32_t cell_count, length;
    CodeUnit code[];
} PreparedRecord;

bool method_write_prepared(Method *method, Buffer *record) {
    CodeInfo info = method_code_info(method);
    TRY(!contains(&info, OP_tableswitch) && !contains(&info, OP_lookupswitch));
    size_t bytes = sizeof(PreparedRecord) + info.length * sizeof(CodeUnit);
    PreparedRecord *prepared = memory_allocate(bytes);
    prepared->length = info.length;
    prepared->cell_count = translate(method, &info, prepared->code);
    buffer_append(record, (Text){(const char *)prepared, (uint32_t)bytes});
    free(prepared);
    return true;
}

static CodeUnit *allocate_code(const Method *method, uint32_t cell_count, uint32_t length) {
    ProfileCell *cells =
        metaspace_allocate(method->holder->space, cell_count * sizeof(ProfileCell) + length * sizeof(CodeUnit));
    return (CodeUnit *)(cells + cell_count);
}

static CodeUnit *make_code(Method *method) {
    const PreparedRecord *prepared = archive_prepared_code(method);
    if (prepared)
        return memcpy(allocate_code(method, prepared->cell_count, prepared->length), prepared->code,
                      prepared->length * sizeof(CodeUnit));
    CodeInfo info = method_code_info(method);
    CodeUnit *code = allocate_code(method, profile_cell_count(&info), info.length);
    translate(method, &info, code);
    return code;
}

void method_prepare(Method *method) {
    if (LOAD_ACQUIRE(method->code))
        return;
    CodeUnit *code = make_code(method), *none = NULL;
    Bytes archived = options.use_compiler ? archive_find_method(method).profile : (Bytes){0};
    if (archived.data)
        profile_record_read(method, code, archived);
    __atomic_compare_exchange_n(&method->code, &none, code, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}
