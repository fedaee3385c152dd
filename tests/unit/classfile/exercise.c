#include "classfile/exercise.h"

#include "classfile/null_message.h"
#include "classfile/stack_effect.h"
#include "classfile/verifier.h"

// Larger methods would make the checks below take quadratic time.
enum { MAX_CHECKED_AREA = 1 << 20, NULL_MESSAGES_PER_METHOD = 4 };

typedef struct {
    const ClassFile *file;
    CodeInfo code;
    FrameMap *maps; // by bytecode index
    uint8_t *expected;
} Liveness;

static void expect_live_at(Liveness *liveness, uint32_t bci) {
    for (uint32_t i = 0; i < liveness->code.max_locals; i++) {
        uint8_t kind = liveness->maps[bci].locals[i];
        liveness->expected[i] = kind ? kind : liveness->expected[i];
    }
}

// The map before an instruction must follow from the maps after it. True of any solution, and of no smaller set.
static void check_step(Liveness *liveness, const Instruction *instruction) {
    const CodeInfo *code = &liveness->code;
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    const FrameMap *map = &liveness->maps[instruction->bci];
    StackEffect effect = stack_effect(liveness->file, instruction);
    uint32_t depth =
        map->depth - effect.pops + (effect.shuffle ? (uint32_t)strlen(effect.shuffle) : slot_kind_size(effect.result));
    memset(liveness->expected, 0, code->max_locals);
    uint32_t targets = instruction_target_count(instruction);
    for (uint32_t i = 0; i < targets + !(info->flags & OPCODE_ENDS_FLOW); i++) {
        uint32_t next =
            i < targets ? instruction_target(code->bytecode, instruction, i) : instruction->bci + instruction->length;
        REQUIRE(liveness->maps[next].depth == depth);
        expect_live_at(liveness, next);
    }
    if (instruction->opcode == OP_iinc)
        liveness->expected[instruction->operand] = SLOT_INT;
    else if (info->flags & OPCODE_READS_LOCAL)
        memset(liveness->expected + instruction->operand, effect.result, slot_kind_size(effect.result));
    else if (info->flags & OPCODE_WRITES_LOCAL)
        memset(liveness->expected + instruction->operand, SLOT_DEAD, effect.pops);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        Handler handler = code_handler(code, i);
        if (handler.start <= instruction->bci && instruction->bci < handler.end)
            expect_live_at(liveness, handler.handler);
    }
    REQUIRE(memcmp(liveness->expected, map->locals, code->max_locals) == 0);
}

// Visits the reachable instructions in any order.
static void check_liveness(Arena *arena, Liveness *liveness) {
    const CodeInfo *code = &liveness->code;
    bool *is_seen = ARENA_ARRAY(arena, bool, code->length);
    LIST_OF(uint32_t) pending = {0};
    LIST_PUSH_IN(arena, pending, 0);
    while (pending.count > 0) {
        uint32_t bci = pending.items[--pending.count];
        if (is_seen[bci])
            continue;
        is_seen[bci] = true;
        Instruction instruction = instruction_decode(code->bytecode, bci);
        check_step(liveness, &instruction);
        for (uint32_t i = 0; i < instruction_target_count(&instruction); i++)
            LIST_PUSH_IN(arena, pending, instruction_target(code->bytecode, &instruction, i));
        if (!(opcode_info[instruction.opcode].flags & OPCODE_ENDS_FLOW))
            LIST_PUSH_IN(arena, pending, bci + instruction.length);
        for (uint32_t i = 0; i < code->handler_count; i++)
            if (code_handler(code, i).start == bci)
                LIST_PUSH_IN(arena, pending, code_handler(code, i).handler);
    }
}

static void exercise_method(const ClassFile *file, const MemberInfo *method) {
    SCRATCH_ARENA(arena);
    Liveness liveness = {file, class_file_code(file, method)};
    const CodeInfo *code = &liveness.code;
    MethodFlow *flow = method_flow_analyse(&arena, file, method);
    // Only arguments can be live at the start, whatever the subroutines do.
    FrameMap first = method_flow_map(flow, 0);
    for (uint32_t i = class_file_argument_slots(file, method); i < code->max_locals; i++)
        REQUIRE(first.locals[i] == SLOT_DEAD);
    if ((uint64_t)code->length * (code->max_locals + code->handler_count + 16u) > MAX_CHECKED_AREA)
        return;

    liveness.maps = ARENA_ARRAY(&arena, FrameMap, code->length);
    liveness.expected = arena_allocate(&arena, code->max_locals);
    uint32_t messages = 0;
    for (uint32_t bci = 0; bci < code->length; bci += instruction_decode(code->bytecode, bci).length) {
        liveness.maps[bci] = method_flow_map(flow, bci);
        BUFFER(message);
        if (messages < NULL_MESSAGES_PER_METHOD && null_message_append(&message, file, method, bci)) {
            REQUIRE(text_starts_with(buffer_text(&message), TEXT("Cannot ")));
            REQUIRE(class_file_line_number(file, method, bci) <= UINT16_MAX);
            messages++;
        }
    }
    if (!method_flow_has_subroutines(flow))
        check_liveness(&arena, &liveness);
}

// Refuting any constraint must turn into an error with a message.
static bool exercise_verifier(Arena *arena, const ClassFile *file, Buffer *message) {
    VerifierInput input = {file, pool_text(file, file->this_class)};
    ConstraintList constraints;
    VerifierResult result = verifier_run(input, arena, &constraints, message);
    if (constraints.count > 0) {
        BUFFER(refutation);
        input.refuted_constraint = 1 + file->length % constraints.count;
        REQUIRE(verifier_run(input, arena, &constraints, &refutation) == VERIFIER_TYPE_ERROR);
        REQUIRE(refutation.length > 0 && constraints.count == input.refuted_constraint);
    }
    return result == VERIFIER_OK;
}

Outcome exercise_class(Bytes bytes, bool is_genuine, Buffer *message) {
    SCRATCH_ARENA(arena);
    ClassFile file, trusted;
    if (class_file_parse(bytes, (ParseSettings){.privileged = true}, &arena, &file, message) != PARSE_OK)
        return CLASS_MALFORMED;
    REQUIRE(class_file_parse(bytes, (ParseSettings){.privileged = true, .trusted = true}, &arena, &trusted, message) ==
            PARSE_OK);
    REQUIRE(trusted.flags == file.flags && trusted.attributes.offset == file.attributes.offset);
    REQUIRE(!file.method_count || memcmp(trusted.methods, file.methods, file.method_count * sizeof *file.methods) == 0);

    bool is_inferred = is_genuine && file.major_version <= 50;
    if (!is_inferred && !exercise_verifier(&arena, &file, message))
        return CLASS_UNVERIFIABLE;
    for (uint32_t i = 0; i < file.method_count; i++)
        if (file.methods[i].code)
            exercise_method(&file, &file.methods[i]);
    return CLASS_ACCEPTED;
}
