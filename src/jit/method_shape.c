#include "jit/method_shape.h"
#include "jit/broker.h"
#include "jit/cfg.h"
#include "jit/graph.h"

// Copying blocks to give each loop one entry stops at this multiple of their first number.
enum { MAX_GROWTH = 4 };

// For a loop with no profile.
static const float GUESSED_TRIPS = 8;

typedef struct {
    MethodShape *shape;
    Block **block_at; // by bci
    BlockList unvisited;
} Finder;

static void find_starts(MethodShape *shape) {
    for (uint32_t bci = 0; bci < shape->code.length;) {
        Instruction instruction = instruction_decode(shape->code.bytecode, bci);
        Opcode opcode = instruction.opcode;
        bci += instruction.length;
        if (opcode == OP_jsr || opcode == OP_ret)
            shape->refusal = "it has a subroutine";
        for (uint32_t i = 0; i < instruction_target_count(&instruction); i++)
            shape->starts_block[instruction_target(shape->code.bytecode, &instruction, i)] = true;
        bool may_fork = (opcode >= OP_invokevirtual && opcode <= OP_invokedynamic) || opcode == OP_instanceof;
        if ((opcode_info[opcode].flags & (OPCODE_BRANCHES | OPCODE_ENDS_FLOW)) ||
            (may_fork && opcode_tests_result(shape->code.bytecode[bci])))
            shape->starts_block[bci] = true;
    }
    for (uint32_t i = 0; i < shape->code.handler_count; i++)
        shape->starts_block[code_handler(&shape->code, i).handler] = true;
}

static void add_edge(Finder *finder, Block *from, uint32_t bci) {
    Graph *blocks = finder->shape->blocks;
    if (!finder->block_at[bci]) {
        finder->block_at[bci] = block_new(blocks);
        finder->block_at[bci]->bci = bci;
        LIST_PUSH_IN(blocks->arena, finder->unvisited, finder->block_at[bci]);
    }
    if (!method_shape_successor(from, bci))
        block_add_edge(blocks, from, finder->block_at[bci]);
}

static void add_handler_edges(Finder *finder, Block *block, const Instruction *instruction) {
    const MethodShape *shape = finder->shape;
    if (!shape->code.handler_count || !broker_has_thrown(shape->method, instruction->bci))
        return;
    for (uint32_t i = 0; i < shape->code.handler_count; i++) {
        Handler handler = code_handler(&shape->code, i);
        if (instruction->bci >= handler.start && instruction->bci < handler.end)
            add_edge(finder, block, handler.handler);
    }
}

static void add_edges(Finder *finder, Block *block) {
    const MethodShape *shape = finder->shape;
    Instruction instruction;
    uint32_t bci = block->bci;
    do {
        instruction = instruction_decode(shape->code.bytecode, bci);
        add_handler_edges(finder, block, &instruction);
        bci += instruction.length;
    } while (!shape->starts_block[bci]);
    if (!(opcode_info[instruction.opcode].flags & OPCODE_ENDS_FLOW))
        add_edge(finder, block, bci);
    for (uint32_t i = 0; i < instruction_target_count(&instruction); i++)
        add_edge(finder, block, instruction_target(shape->code.bytecode, &instruction, i));
}

// The last, and so innermost, block that an edge goes back to from a block that it doesn't dominate.
static Block *find_bypassed_header(const Graph *blocks) {
    Block *header = NULL;
    FOR_EACH_BLOCK(block, blocks->blocks)
    FOR_EACH_BLOCK(predecessor, block->predecessors)
    if (predecessor->id >= block->id && !block_dominates(block, predecessor))
        header = block;
    return header;
}

// Marks the blocks that come after the header and lead back to it.
static void mark_cycle(Graph *blocks, Block *header, uint32_t in_cycle, BlockList *cycle) {
    LIST_PUSH_IN(blocks->arena, *cycle, header);
    for (uint32_t i = 0; i < cycle->count; i++) {
        FOR_EACH_BLOCK(predecessor, cycle->items[i]->predecessors) {
            if (predecessor->mark != in_cycle && predecessor->id > header->id) {
                predecessor->mark = in_cycle;
                LIST_PUSH_IN(blocks->arena, *cycle, predecessor);
            }
        }
    }
}

// Gives the blocks of a loop that the header doesn't dominate a copy, which takes over every edge from outside the
// loop's own blocks. What comes in at the side then runs through copies until it meets the header. This is also how a
// loop is entered in the middle of an outer one, on-stack.
static void split_loop(Graph *blocks, Block *header) {
    uint32_t in_cycle = graph_new_mark(blocks);
    BlockList cycle = {0};
    mark_cycle(blocks, header, in_cycle, &cycle);
    // Only what the header reaches belongs to its loop.
    uint32_t in_loop = graph_new_mark(blocks);
    BlockList loop = {0};
    header->mark = in_loop;
    LIST_PUSH_IN(blocks->arena, loop, header);
    Block **copies = ARENA_ARRAY(blocks->arena, Block *, blocks->blocks.count);
    for (uint32_t i = 0; i < loop.count; i++) {
        FOR_EACH_BLOCK(successor, loop.items[i]->successors) {
            if (successor->mark != in_cycle)
                continue;
            successor->mark = in_loop;
            LIST_PUSH_IN(blocks->arena, loop, successor);
            copies[successor->id] = block_new(blocks);
            copies[successor->id]->bci = successor->bci;
        }
    }
    FOR_EACH_BLOCK(block, blocks->blocks) {
        for (uint32_t i = 0; i < block->successors.count; i++) {
            Block *successor = block->successors.items[i];
            Block *copy = copies[successor->id];
            if (copies[block->id]) {
                block_add_edge(blocks, copies[block->id], copy ? copy : successor);
            } else if (copy && block != header) {
                block_remove_predecessor(successor, block);
                block->successors.items[i] = copy;
                LIST_PUSH_IN(blocks->arena, copy->predecessors, block);
            }
        }
    }
}

static bool order_blocks(Graph *blocks) {
    for (uint32_t limit = 0, round = 0; !cfg_order_blocks(blocks); round++) {
        limit = limit ? limit : blocks->blocks.count * MAX_GROWTH;
        TRY(blocks->blocks.count <= limit && round < 32);
        split_loop(blocks, find_bypassed_header(blocks));
    }
    return true;
}

// On-stack entry is a second way into the method. The usual one is explored first, so that loops keep their own
// headers.
static void enter_on_stack(Finder *finder, uint32_t osr_bci) {
    Graph *blocks = finder->shape->blocks;
    Block *entry = blocks->blocks.items[0];
    add_edge(finder, entry, osr_bci);
    entry->successors.items[0]->probability = 0; // visited first
}

MethodShape *method_shape_new(Arena *arena, Method *method, int32_t osr_bci) {
    MethodShape *shape = ARENA_NEW(arena, MethodShape);
    shape->method = method;
    shape->code = method_code_info(method);
    shape->starts_block = ARENA_ARRAY(arena, bool, shape->code.length + 1);
    shape->blocks = graph_new(arena, NULL, method, osr_bci);
    Finder finder = {.shape = shape, .block_at = ARENA_ARRAY(arena, Block *, shape->code.length)};
    find_starts(shape);
    if (shape->refusal)
        return shape;
    add_edge(&finder, shape->blocks->blocks.items[0], 0);
    if (osr_bci > 0)
        enter_on_stack(&finder, (uint32_t)osr_bci);
    while (finder.unvisited.count)
        add_edges(&finder, finder.unvisited.items[--finder.unvisited.count]);
    if (!order_blocks(shape->blocks))
        shape->refusal = "its loops are too tangled";
    shape->live_locals = ARENA_ARRAY(arena, const uint8_t *, shape->code.length);
    return shape;
}

const uint8_t *method_shape_locals(MethodShape *shape, uint32_t bci) {
    if (!shape->flow)
        shape->flow = method_flow_analyse(shape->blocks->arena, shape->method->pool->file, shape->method->info);
    if (!shape->live_locals[bci])
        shape->live_locals[bci] = method_flow_map(shape->flow, bci).locals;
    return shape->live_locals[bci];
}

Block *method_shape_successor(const Block *block, uint32_t bci) {
    FOR_EACH_BLOCK(successor, block->successors)
    if (successor->bci == bci)
        return successor;
    return NULL;
}

float method_shape_trips(const MethodShape *shape, const Loop *loop) {
    float runs = 0;
    float exits = 0;
    for (uint32_t id = loop->header->id; id <= loop->last->id; id++) {
        const Block *block = shape->blocks->blocks.items[id];
        Instruction last = instruction_decode(shape->code.bytecode, block->bci);
        while (!shape->starts_block[last.bci + last.length])
            last = instruction_decode(shape->code.bytecode, last.bci + last.length);
        if (opcode_info[last.opcode].flags != OPCODE_BRANCHES)
            continue;
        BranchProfile counts = broker_branch_counts(shape->method, last.bci);
        if (block->loop == loop)
            runs = MAX(runs, (float)counts.taken + (float)counts.not_taken);
        if (!loop_contains(loop, method_shape_successor(block, (uint32_t)last.operand)))
            exits += (float)counts.taken;
        if (!loop_contains(loop, method_shape_successor(block, last.bci + last.length)))
            exits += (float)counts.not_taken;
    }
    return runs > 0 ? MAX(runs / MAX(exits, 1), 1) : GUESSED_TRIPS;
}

void method_shape_find_writes(const MethodShape *shape, const Loop *loop, bool *written) {
    for (uint32_t id = loop->header->id; id <= loop->last->id; id++) {
        uint32_t bci = shape->blocks->blocks.items[id]->bci;
        do {
            Instruction instruction = instruction_decode(shape->code.bytecode, bci);
            if (opcode_info[instruction.opcode].flags & OPCODE_WRITES_LOCAL)
                written[instruction.operand] = true;
            bci += instruction.length;
        } while (!shape->starts_block[bci]);
    }
}
