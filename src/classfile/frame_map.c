// Operand kinds flow forwards through the basic blocks. Locals need only the backward flow of liveness, since in
// verified code a live local holds the kind that its next read names.
//
// A block's liveness is a row of planes, each with a byte for each local. Plane 0 holds the SlotKind as which the local
// can be read, counting no further than the ret of any subroutine that is already running. Plane s holds PASSES if the
// local can reach the ret of subroutine s unwritten. Whoever knows where that ret leads (a jsr, or a query with a
// frame) replaces the plane by what is live there. So the result is exact for each caller, and no subroutine is copied.
#include "classfile/frame_map.h"

#include "base/list.h"
#include "classfile/stack_effect.h"

enum { PASSES = 0xff, KIND_BITS = 8 };
// A query runs through part of a block, so long runs of code are cut at about this many bytes.
enum { LONG_BLOCK = 96 };

// An operand is a SlotKind, with the subroutine's number above it for a return address.
static SlotKind operand_kind(uint32_t operand) { return operand & ((1u << KIND_BITS) - 1); }

// The locals that were given return addresses on one path to a block, latest first. At a ret, all paths agree.
typedef struct Binding {
    uint32_t local, subroutine;
    const struct Binding *earlier;
} Binding;

typedef struct {
    uint16_t bci, local;
    uint8_t slots;
    uint8_t kind; // as which it is read, or SLOT_DEAD for a write
} Access;

// The same handlers cover all of a block.
typedef struct Block {
    uint32_t start, end;
    Instruction last;
    uint32_t first_access, access_end;
    LIST_OF(struct Block *) successors, handlers;
    uint32_t subroutine;   // the number of the one that starts here, from 1
    uint32_t returns_from; // the number of the one that this block's ret leaves
    bool is_reached, is_pending;
    uint32_t depth;
    uint32_t *stack;
    const Binding *bindings, *final_bindings;
    uint64_t *live; // on entry
} Block;

struct MethodFlow {
    Arena *arena;
    const ClassFile *file;
    CodeInfo code;
    uint16_t *block_numbers; // by the bytecode index of a block's start, plus one; 0 elsewhere
    Block *blocks;
    uint32_t block_count, subroutine_count;
    LIST_OF(Access) accesses;
    size_t plane_words, row_words; // planes stop after the highest local that is read
    uint32_t *stack;               // room to work in
    uint64_t *row;
    LIST_OF(Block *) pending, reached; // the second in the order of discovery
};

static Block *block_at(const MethodFlow *flow, uint32_t start) { return &flow->blocks[flow->block_numbers[start] - 1]; }

// The block after one that ends in a jsr, or NULL if the code ends there.
static Block *return_point(const MethodFlow *flow, const Block *call) {
    return call->end < flow->code.length ? block_at(flow, call->end) : NULL;
}

static Block *callee(const MethodFlow *flow, const Block *call) { return block_at(flow, (uint32_t)call->last.operand); }

static void note_access(MethodFlow *flow, const Instruction *instruction) {
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    bool reads = info->flags & OPCODE_READS_LOCAL;
    SlotKind kind = instruction->opcode == OP_iinc  ? SLOT_INT
                    : instruction->opcode == OP_ret ? SLOT_RETURN_ADDRESS
                                                    : slot_kind_of_letter(*(reads ? info->pushes : info->pops));
    Access access = {(uint16_t)instruction->bci, (uint16_t)instruction->operand, (uint8_t)slot_kind_size(kind),
                     reads ? kind : SLOT_DEAD};
    LIST_PUSH_IN(flow->arena, flow->accesses, access);
    if (reads)
        flow->plane_words = MAX(flow->plane_words, (access.local + access.slots + 7u) / 8);
}

static void mark_block_starts(MethodFlow *flow, bool return_reads_this) {
    const CodeInfo *code = &flow->code;
    uint16_t *starts = flow->block_numbers;
    starts[0] = 1;
    for (uint32_t bci = 0, last_cut = 0; bci < code->length;) {
        Instruction instruction = instruction_decode(code->bytecode, bci);
        uint32_t flags = opcode_info[instruction.opcode].flags;
        bci += instruction.length;
        if (flags & (OPCODE_READS_LOCAL | OPCODE_WRITES_LOCAL))
            note_access(flow, &instruction);
        else if (return_reads_this && instruction.opcode == OP_return)
            note_access(flow, &(Instruction){.opcode = OP_aload, .bci = instruction.bci});
        if (flags & (OPCODE_BRANCHES | OPCODE_ENDS_FLOW) || bci - last_cut > LONG_BLOCK) {
            starts[bci] = 1;
            last_cut = bci;
        }
        for (uint32_t i = instruction_target_count(&instruction); i > 0; i--)
            starts[instruction_target(code->bytecode, &instruction, i - 1)] = 1;
    }
    for (uint32_t i = 0; i < code->handler_count; i++) {
        Handler handler = code_handler(code, i);
        starts[handler.start] = starts[handler.end] = starts[handler.handler] = 1;
    }
}

static void make_blocks(MethodFlow *flow) {
    const CodeInfo *code = &flow->code;
    for (uint32_t bci = 0; bci < code->length; bci++)
        if (flow->block_numbers[bci])
            flow->block_numbers[bci] = (uint16_t)++flow->block_count;
    flow->blocks = ARENA_ARRAY(flow->arena, Block, flow->block_count);
    uint32_t bci = 0, access = 0;
    for (Block *block = flow->blocks; bci < code->length; block++) {
        block->start = bci++;
        while (bci < code->length && !flow->block_numbers[bci])
            bci++;
        block->end = bci;
        block->first_access = access;
        while (access < flow->accesses.count && flow->accesses.items[access].bci < bci)
            access++;
        block->access_end = access;
    }
    for (uint32_t i = 0; i < code->handler_count; i++) {
        Handler handler = code_handler(code, i);
        const Block *end = flow->blocks + flow->block_count;
        for (Block *block = block_at(flow, handler.start); block < end && block->start < handler.end; block++)
            LIST_PUSH_IN(flow->arena, block->handlers, block_at(flow, handler.handler));
    }
}

static void revisit(MethodFlow *flow, Block *block) {
    if (!block->is_pending)
        LIST_PUSH_IN(flow->arena, flow->pending, block);
    block->is_pending = true;
}

static void flow_into(MethodFlow *flow, Block *block, const uint32_t *stack, uint32_t depth, const Binding *bindings) {
    if (!block->is_reached) {
        block->is_reached = true;
        LIST_PUSH_IN(flow->arena, flow->reached, block);
        block->depth = depth;
        block->stack = depth ? arena_copy(flow->arena, stack, depth * sizeof *stack) : NULL;
        block->bindings = bindings;
        revisit(flow, block);
        return;
    }
    REQUIRE(block->depth == depth);
    // A stack map may declare an operand unusable, and then paths can disagree.
    for (uint32_t i = 0; i < depth; i++) {
        if (block->stack[i] != stack[i] && block->stack[i] != SLOT_DEAD) {
            block->stack[i] = SLOT_DEAD;
            revisit(flow, block);
        }
    }
}

typedef struct {
    uint32_t depth;
    const Binding *bindings;
    Instruction last;
} Progress;

// Runs the block's instructions before `end` on flow->stack.
static Progress run_block(MethodFlow *flow, const Block *block, uint32_t end) {
    Progress now = {.depth = block->depth, .bindings = block->bindings};
    for (uint32_t i = 0; i < now.depth; i++)
        flow->stack[i] = block->stack[i];
    for (uint32_t bci = block->start; bci < end; bci += now.last.length) {
        now.last = instruction_decode(flow->code.bytecode, bci);
        StackEffect effect = stack_effect(flow->file, &now.last);
        uint32_t pushed = effect.result;
        if (now.last.opcode == OP_jsr) {
            Block *entry = block_at(flow, (uint32_t)now.last.operand);
            if (!entry->subroutine)
                entry->subroutine = ++flow->subroutine_count;
            pushed |= entry->subroutine << KIND_BITS;
        } else if (now.last.opcode == OP_astore && flow->stack[now.depth - 1] >> KIND_BITS) {
            Binding binding = {(uint32_t)now.last.operand, flow->stack[now.depth - 1] >> KIND_BITS, now.bindings};
            now.bindings = arena_copy(flow->arena, &binding, sizeof binding);
        }
        now.depth = stack_effect_apply(effect, flow->stack, now.depth, pushed);
        REQUIRE(now.depth <= flow->code.max_stack);
    }
    return now;
}

static void find_successors(MethodFlow *flow, Block *block) {
    const Instruction *last = &block->last;
    for (uint32_t i = instruction_target_count(last); i > 0; i--)
        LIST_PUSH_IN(flow->arena, block->successors,
                     block_at(flow, instruction_target(flow->code.bytecode, last, i - 1)));
    if (!(opcode_info[last->opcode].flags & OPCODE_ENDS_FLOW) && block->end < flow->code.length)
        LIST_PUSH_IN(flow->arena, block->successors, block + 1);
}

// A ret leads to the point after each jsr of its subroutine that has been reached, now or later.
static void connect_subroutine(MethodFlow *flow, Block *block, uint32_t depth) {
    Block *end = flow->blocks + flow->block_count;
    if (block->last.opcode == OP_jsr) {
        for (Block *other = flow->blocks; other < end; other++)
            if (other->returns_from == callee(flow, block)->subroutine)
                revisit(flow, other);
        return;
    }
    const Binding *binding = block->final_bindings;
    while (binding && binding->local != (uint32_t)block->last.operand)
        binding = binding->earlier;
    REQUIRE(binding);
    block->returns_from = binding->subroutine;
    for (Block *call = flow->blocks; call < end; call++)
        if (call->last.opcode == OP_jsr && callee(flow, call)->subroutine == block->returns_from &&
            return_point(flow, call))
            flow_into(flow, return_point(flow, call), flow->stack, depth, call->final_bindings);
}

static void visit_block(MethodFlow *flow, Block *block) {
    bool is_first_visit = block->last.length == 0;
    Progress done = run_block(flow, block, block->end);
    block->last = done.last;
    block->final_bindings = done.bindings;
    if (is_first_visit)
        find_successors(flow, block);
    for (uint32_t i = 0; i < block->successors.count; i++)
        flow_into(flow, block->successors.items[i], flow->stack, done.depth, done.bindings);
    for (uint32_t i = 0; i < block->handlers.count; i++)
        flow_into(flow, block->handlers.items[i], &(uint32_t){SLOT_REFERENCE}, 1, block->bindings);
    if (done.last.opcode == OP_jsr || done.last.opcode == OP_ret)
        connect_subroutine(flow, block, done.depth);
}

static void find_operands(MethodFlow *flow) {
    flow_into(flow, flow->blocks, NULL, 0, NULL);
    while (flow->pending.count > 0) {
        Block *block = flow->pending.items[--flow->pending.count];
        block->is_pending = false;
        visit_block(flow, block);
    }
}

static void add_live(const MethodFlow *flow, const Block *block) {
    for (size_t i = 0; i < flow->row_words; i++)
        flow->row[i] |= block->live[i];
}

// Replaces a subroutine's plane in flow->row by what is live where it returns to. False if the plane was empty.
static bool resolve_return(const MethodFlow *flow, uint32_t subroutine, const Block *target) {
    uint64_t *plane = flow->row + subroutine * flow->plane_words, any = 0;
    for (size_t word = 0; word < flow->plane_words; word++) {
        uint64_t passing = plane[word];
        for (size_t i = word; target && i < flow->row_words; i += flow->plane_words)
            flow->row[i] |= target->live[i] & passing;
        plane[word] = 0;
        any |= passing;
    }
    return any;
}

static void apply_access(const MethodFlow *flow, Access access) {
    uint8_t *bytes = (uint8_t *)flow->row;
    size_t plane_bytes = flow->plane_words * 8;
    for (size_t local = access.local; local < MIN(plane_bytes, (size_t)access.local + access.slots); local++) {
        bytes[local] = access.kind;
        for (size_t plane = 1; plane <= flow->subroutine_count; plane++)
            bytes[plane * plane_bytes + local] = 0;
    }
}

// Leaves in flow->row what is live before the instruction at `bci`.
static void find_live_at(const MethodFlow *flow, const Block *block, uint32_t bci) {
    memset(flow->row, 0, flow->row_words * 8);
    for (uint32_t i = 0; i < block->successors.count; i++)
        add_live(flow, block->successors.items[i]);
    if (block->last.opcode == OP_jsr)
        resolve_return(flow, callee(flow, block)->subroutine, return_point(flow, block));
    if (block->returns_from)
        memset(flow->row + block->returns_from * flow->plane_words, PASSES, flow->plane_words * 8);
    for (uint32_t i = block->access_end; i > block->first_access && flow->accesses.items[i - 1].bci >= bci; i--)
        apply_access(flow, flow->accesses.items[i - 1]);
    for (uint32_t i = 0; i < block->handlers.count; i++)
        add_live(flow, block->handlers.items[i]);
}

static void find_liveness(MethodFlow *flow) {
    flow->row_words = flow->plane_words * (1 + flow->subroutine_count);
    flow->row = ARENA_ARRAY(flow->arena, uint64_t, flow->row_words * (flow->block_count + 1));
    for (uint32_t i = 0; i < flow->block_count; i++)
        flow->blocks[i].live = flow->row + (i + 1) * flow->row_words;
    // Going backwards by address suits compilers' code. The other order is for code that is laid out against its flow.
    for (uint64_t grown = flow->row_words, round = 1; grown; round++) {
        bool by_address = round % 4 != 0;
        grown = 0;
        for (uint32_t number = by_address ? flow->block_count : flow->reached.count; number > 0; number--) {
            const Block *block = by_address ? &flow->blocks[number - 1] : flow->reached.items[number - 1];
            if (!block->is_reached)
                continue;
            find_live_at(flow, block, block->start);
            for (size_t i = 0; i < flow->row_words; i++) {
                grown |= flow->row[i] & ~block->live[i];
                block->live[i] |= flow->row[i];
            }
        }
    }
}

MethodFlow *method_flow_analyse(Arena *arena, const ClassFile *file, const MemberInfo *method) {
    MethodFlow *flow = ARENA_NEW(arena, MethodFlow);
    *flow = (MethodFlow){.arena = arena, .file = file, .code = class_file_code(file, method)};
    flow->block_numbers = ARENA_ARRAY(arena, uint16_t, flow->code.length + 1);
    flow->stack = ARENA_ARRAY(arena, uint32_t, flow->code.max_stack + 2);
    // Object's constructor ends by registering `this` for finalization: see method_is_root_constructor.
    mark_block_starts(flow, !file->super_class && text_equals(pool_utf8(file, method->name), TEXT("<init>")));
    make_blocks(flow);
    find_operands(flow);
    find_liveness(flow);
    return flow;
}

bool method_flow_has_subroutines(const MethodFlow *flow) { return flow->subroutine_count > 0; }

static bool resolve_return_to(const MethodFlow *flow, uint32_t bci) {
    TRY(bci < flow->code.length);
    const Block *target = block_at(flow, bci);
    return resolve_return(flow, callee(flow, target - 1)->subroutine, target);
}

// Resolving one subroutine can bring to life the return address of the one that called it.
static void resolve_returns(const MethodFlow *flow, const FrameMap *map, ReturnAddressReader *read, const void *frame) {
    const uint8_t *kinds = (const uint8_t *)flow->row;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = map->depth; i > 0; i--)
            if (map->stack[i - 1] == SLOT_RETURN_ADDRESS)
                changed |= resolve_return_to(flow, read(frame, true, i - 1));
        for (uint32_t i = 0; i < flow->plane_words * 8; i++)
            if (kinds[i] == SLOT_RETURN_ADDRESS)
                changed |= resolve_return_to(flow, read(frame, false, i));
    }
}

FrameMap method_flow_map_of_frame(MethodFlow *flow, uint32_t bci, ReturnAddressReader *read, const void *frame) {
    uint32_t start = bci;
    while (!flow->block_numbers[start])
        start--;
    const Block *block = block_at(flow, start);
    uint32_t depth = block->is_reached ? run_block(flow, block, bci).depth : 0;
    uint8_t *kinds = arena_allocate(flow->arena, flow->code.max_locals + depth);
    FrameMap map = {depth, kinds, kinds + flow->code.max_locals};
    if (!block->is_reached)
        return map;
    for (uint32_t i = 0; i < depth; i++)
        map.stack[i] = operand_kind(flow->stack[i]);
    find_live_at(flow, block, bci);
    if (read && flow->subroutine_count)
        resolve_returns(flow, &map, read, frame);
    memcpy(map.locals, flow->row, MIN(flow->code.max_locals, flow->plane_words * 8));
    return map;
}

FrameMap method_flow_map(MethodFlow *flow, uint32_t bci) { return method_flow_map_of_frame(flow, bci, NULL, NULL); }
