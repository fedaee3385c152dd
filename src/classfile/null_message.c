// Each operand is traced to the instruction that pushed it. The trace stops when it first reaches the failing
// instruction, as HotSpot's does, so that the two choose the same expression where paths join.
#include "classfile/null_message.h"

#include "classfile/descriptor.h"
#include "classfile/stack_effect.h"

enum { UNKNOWN_SOURCE = UINT16_MAX, MAX_DETAIL = 5, MAX_TRACED_OPERANDS = 1000000, TRACKED_LOCALS = 64 };

// Before one instruction.
typedef struct {
    uint64_t written_locals;
    uint32_t depth;
    uint32_t sources[];
} State;

typedef struct {
    Arena *arena;
    Buffer *message;
    const ClassFile *file;
    const MemberInfo *method;
    CodeInfo code;
    State **states; // by bytecode index
    State *work;
    uint32_t traced_operands;
    bool reached_more;
} Trace;

static void pass_on(Trace *trace, uint32_t bci) {
    State *work = trace->work, *known = trace->states[bci];
    size_t size = sizeof *work + work->depth * sizeof *work->sources;
    if (!known) {
        trace->states[bci] = arena_copy(trace->arena, work, size);
        trace->traced_operands += work->depth;
        trace->reached_more = true;
    } else if (known->depth == work->depth) {
        for (uint32_t i = 0; i < work->depth; i++)
            if (work->sources[i] != known->sources[i])
                work->sources[i] = UNKNOWN_SOURCE;
        work->written_locals |= known->written_locals;
        memcpy(known, work, size);
    }
}

static void trace_instruction(Trace *trace, const Instruction *instruction) {
    const State *before = trace->states[instruction->bci];
    State *work = memcpy(trace->work, before, sizeof *before + before->depth * sizeof *before->sources);
    StackEffect effect = stack_effect(trace->file, instruction);
    Opcode opcode = instruction->opcode;
    if (opcode >= OP_istore && opcode <= OP_astore && instruction->operand < TRACKED_LOCALS)
        work->written_locals |= (effect.pops == 2 ? UINT64_C(3) : UINT64_C(1)) << instruction->operand;
    if (opcode != OP_checkcast)
        work->depth = stack_effect_apply(effect, work->sources, work->depth, instruction->bci);
    if (!(opcode_info[opcode].flags & OPCODE_ENDS_FLOW))
        pass_on(trace, instruction->bci + instruction->length);
    for (uint32_t i = instruction_target_count(instruction); i > 0; i--)
        pass_on(trace, instruction_target(trace->code.bytecode, instruction, i - 1));
}

static void trace_to(Trace *trace, uint32_t goal) {
    const CodeInfo *code = &trace->code;
    trace->states = ARENA_ARRAY(trace->arena, State *, code->length + 1);
    trace->work = arena_allocate(trace->arena, sizeof(State) + (code->max_stack + 1u) * sizeof(uint32_t));
    pass_on(trace, 0);
    trace->work->depth = 1;
    for (uint32_t i = 0; i < code->handler_count; i++) {
        trace->work->sources[0] = UNKNOWN_SOURCE;
        pass_on(trace, code_handler(code, i).handler);
    }
    while (trace->reached_more) {
        trace->reached_more = false;
        for (uint32_t bci = 0;
             bci < code->length && !trace->states[goal] && trace->traced_operands < MAX_TRACED_OPERANDS;) {
            Instruction instruction = instruction_decode(code->bytecode, bci);
            if (trace->states[bci])
                trace_instruction(trace, &instruction);
            bci += instruction.length;
        }
    }
}

static void append_class(Trace *trace, uint16_t index) {
    Text name = pool_text(trace->file, index);
    if (text_equals(name, TEXT("java/lang/Object")) || text_equals(name, TEXT("java/lang/String")))
        name = text_slice(name, TEXT("java/lang/").length, name.length);
    buffer_append_replacing(trace->message, name, '/', '.');
}

static void append_qualified_member(Trace *trace, uint32_t index) {
    PoolMember member = pool_member(trace->file, index);
    append_class(trace, member.owner);
    buffer_format(trace->message, ".%.*s", TEXT_ARGS(member.name));
}

static void append_method(Trace *trace, uint32_t index) {
    append_qualified_member(trace, index);
    buffer_append_char(trace->message, '(');
    const char *separator = "";
    for (Parameters p = parameters_of(pool_member(trace->file, index).descriptor); parameters_next(&p);
         separator = ", ") {
        BUFFER(type);
        descriptor_append_type(&type, p.text);
        bool is_familiar = text_starts_with(buffer_text(&type), TEXT("java.lang.Object")) ||
                           text_starts_with(buffer_text(&type), TEXT("java.lang.String"));
        buffer_format(trace->message, "%s%s", separator, type.chars + (is_familiar ? strlen("java.lang.") : 0));
    }
    buffer_append_char(trace->message, ')');
}

// Counting from 1, or 0 if the local is not a parameter.
static uint32_t parameter_number(const Trace *trace, uint32_t local) {
    uint32_t number = 1, slot = !(trace->method->flags & ACC_STATIC);
    for (Parameters p = parameters_of(pool_utf8(trace->file, trace->method->descriptor)); parameters_next(&p);
         number++) {
        if (local >= slot && local < slot + type_slots(p.type))
            return number;
        slot += type_slots(p.type);
    }
    return 0;
}

static void append_local(Trace *trace, const Instruction *load, const State *at_use) {
    uint32_t local = (uint32_t)load->operand;
    Text name = class_file_local_name(trace->file, &trace->code, local, load->bci);
    bool is_unchanged = local < TRACKED_LOCALS && !(at_use->written_locals >> local & 1);
    if (name.chars)
        buffer_append(trace->message, name);
    else if (is_unchanged && local == 0 && !(trace->method->flags & ACC_STATIC))
        buffer_append(trace->message, TEXT("this"));
    else if (is_unchanged && parameter_number(trace, local))
        buffer_format(trace->message, "<parameter%u>", parameter_number(trace, local));
    else
        buffer_format(trace->message, "<local%u>", local);
}

// `slot` counts from the top of the stack before the instruction at `bci`.
static bool find_source(const Trace *trace, uint32_t bci, uint32_t slot, Instruction *source) {
    const State *state = trace->states[bci];
    TRY(state && slot < state->depth && state->sources[state->depth - 1 - slot] != UNKNOWN_SOURCE);
    *source = instruction_decode(trace->code.bytecode, state->sources[state->depth - 1 - slot]);
    return true;
}

static bool is_call(Opcode opcode) { return opcode >= OP_invokevirtual && opcode <= OP_invokeinterface; }

// Indexes nest without using up `detail`, so `nesting` bounds the recursion.
static bool append_expression(Trace *trace, uint32_t bci, uint32_t slot, uint32_t detail, uint32_t nesting) {
    enum { MAX_NESTING = 100 };
    Instruction source;
    TRY(detail > 0 && nesting < MAX_NESTING && find_source(trace, bci, slot, &source));
    uint32_t operand = (uint32_t)source.operand;
    switch (source.opcode) {
    case OP_iload:
    case OP_aload: append_local(trace, &source, trace->states[bci]); return true;
    case OP_aconst_null: buffer_append(trace->message, TEXT("null")); return true;
    case OP_iconst_m1 ... OP_iconst_5:
    case OP_bipush:
    case OP_sipush: buffer_format(trace->message, "%d", source.operand); return true;
    case OP_iaload:
    case OP_aaload:
        buffer_append(trace->message,
                      append_expression(trace, source.bci, 1, detail - 1, nesting + 1) ? TEXT("[") : TEXT("<array>["));
        buffer_append(trace->message,
                      append_expression(trace, source.bci, 0, detail, nesting + 1) ? TEXT("]") : TEXT("...]"));
        return true;
    case OP_getstatic: append_qualified_member(trace, operand); return true;
    case OP_getfield:
        if (append_expression(trace, source.bci, 0, detail - 1, nesting + 1))
            buffer_append_char(trace->message, '.');
        buffer_append(trace->message, pool_member(trace->file, operand).name);
        return true;
    case OP_invokevirtual ... OP_invokeinterface: append_method(trace, operand); return true;
    default: return false;
    }
}

static bool append_action(Trace *trace, const Instruction *instruction) {
    static const char *const elements[] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
    Buffer *message = trace->message;
    Opcode opcode = instruction->opcode;
    uint32_t index = (uint32_t)instruction->operand;
    switch (opcode) {
    case OP_iaload ... OP_saload:
        buffer_format(message, "Cannot load from %s array", elements[opcode - OP_iaload]);
        break;
    case OP_iastore ... OP_sastore:
        buffer_format(message, "Cannot store to %s array", elements[opcode - OP_iastore]);
        break;
    case OP_arraylength: buffer_format(message, "Cannot read the array length"); break;
    case OP_athrow: buffer_format(message, "Cannot throw exception"); break;
    case OP_monitorenter: buffer_format(message, "Cannot enter synchronized block"); break;
    case OP_monitorexit: buffer_format(message, "Cannot exit synchronized block"); break;
    case OP_getfield:
    case OP_putfield:
        buffer_format(message, "Cannot %s field \"%.*s\"", opcode == OP_getfield ? "read" : "assign",
                      TEXT_ARGS(pool_member(trace->file, index).name));
        break;
    case OP_invokevirtual:
    case OP_invokespecial:
    case OP_invokeinterface:
        TRY(!text_equals(pool_member(trace->file, index).name, TEXT("<init>")));
        buffer_format(message, "Cannot invoke \"");
        append_method(trace, index);
        buffer_append_char(message, '"');
        break;
    default: return false;
    }
    return true;
}

bool null_message_append(Buffer *message, const ClassFile *file, const MemberInfo *method, uint32_t bci) {
    SCRATCH_ARENA(arena);
    Trace trace = {
        .arena = &arena, .message = message, .file = file, .method = method, .code = class_file_code(file, method)};
    Instruction failed = instruction_decode(trace.code.bytecode, bci), source;
    TRY(append_action(&trace, &failed));
    trace_to(&trace, bci);
    // The reference is always the instruction's deepest operand.
    uint32_t slot = stack_effect(file, &failed).pops - 1;
    if (!find_source(&trace, bci, slot, &source))
        return true;
    BUFFER(expression);
    trace.message = &expression;
    if (append_expression(&trace, bci, slot, MAX_DETAIL, 0))
        buffer_format(message, " because %s\"%s\" is null", is_call(source.opcode) ? "the return value of " : "",
                      expression.chars);
    return true;
}
