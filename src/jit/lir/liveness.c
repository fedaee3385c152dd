// liveness.c: finds which values are live at each block, and how far away the next use of each one is.
// Constants are live only inside a block.
#include "jit/lir/lir.h"

#define RARE_EDGE 0.05F
#define UNLIKELY_EDGE 0.3F
enum { DISTANCE_UNLIKELY = 30 };

typedef struct {
    Lir *lir;
    ValueSet live; // `next_use` of each counts from the block's start
    uint32_t live_counts[2];
    Instruction *instruction;
    uint32_t state_distance;
} Scan;

static void make_live(Scan *scan, LirValue *value, uint32_t next_use) {
    if (!set_has(&scan->live, value)) {
        set_add(&scan->live, value);
        scan->live_counts[value->is_float] += !value->is_constant;
        value->next_use = NEVER_USED;
    }
    value->next_use = MIN(value->next_use, next_use);
}

static uint32_t next_use_of(const Scan *scan, const LirValue *value) {
    return set_has(&scan->live, value) ? value->next_use : NEVER_USED;
}

static uint32_t edge_distance(const Block *from, const Block *to) {
    if (from->successors.count == 1)
        return 0;
    if ((from->loop && !loop_contains(from->loop, to)) || to->frequency < from->frequency * RARE_EDGE)
        return DISTANCE_FAR;
    return to->frequency < from->frequency * UNLIKELY_EDGE ? DISTANCE_UNLIKELY : 0;
}

static void add_live_out(Scan *scan, Block *block, Block *successor, uint32_t end) {
    LirBlock *target = lir_block(scan->lir, successor);
    uint32_t base = end + edge_distance(block, successor);
    uint32_t edge = target->phis.count ? block_predecessor_index(successor, block) : 0;
    FOR_EACH_ITEM(live, target->live_in) {
        bool is_phi = live->value->node->op == IR_PHI && live->value->node->block == successor;
        LirValue *value = is_phi ? phi_input(scan->lir, live->value, edge) : live->value;
        if (!value->is_constant)
            make_live(scan, value, base + live->distance);
    }
}

static void add_state_value(Node *node, void *context) {
    Scan *scan = context;
    LirValue *value = scan->lir->value_of_node[node->id];
    if (set_has(&scan->live, value))
        return;
    make_live(scan, value, scan->state_distance);
    LIST_PUSH_IN(scan->lir->arena, scan->instruction->last_in_state, value);
}

static uint32_t length_of(const Instruction *instruction) {
    return instruction_is_call(instruction) ? DISTANCE_CALL : 1;
}

static void scan_instruction(Scan *scan, Instruction *instruction, uint32_t position, uint32_t mark) {
    LirValue *result = instruction->result;
    if (result) {
        instruction->result_next_use = next_use_of(scan, result);
        if (set_has(&scan->live, result)) {
            set_remove(&scan->live, result);
            scan->live_counts[result->is_float]--;
        }
    }
    scan->instruction = instruction;
    scan->state_distance = position + length_of(instruction) + DISTANCE_STATE;
    instruction->last_in_state.count = 0;
    if (instruction->node->state)
        state_visit_new(instruction->node->state, mark, add_state_value, scan);
    if (instruction->null_check)
        state_visit_new(instruction->null_check->state, mark, add_state_value, scan);
    FOR_EACH_USE(use, instruction) use->next_use = next_use_of(scan, use->value);
    FOR_EACH_USE(use, instruction) make_live(scan, use->value, position);
}

// Returns whether more values are live at the block's start than were known.
static bool scan_block(Scan *scan, Block *block) {
    Lir *lir = scan->lir;
    LirBlock *lowered = lir_block(lir, block);
    uint32_t position = 0, mark = ++lir->graph->last_mark;
    FOR_EACH_ITEM(instruction, lowered->instructions) position += length_of(instruction);
    scan->live.count = scan->live_counts[0] = scan->live_counts[1] = 0;
    FOR_EACH_BLOCK(successor, block->successors) add_live_out(scan, block, successor, position);

    for (uint32_t i = lowered->instructions.count; i-- > 0;) {
        Instruction *instruction = &lowered->instructions.items[i];
        position -= length_of(instruction);
        lowered->has_call |= instruction_is_call(instruction);
        scan_instruction(scan, instruction, position, mark);
        lowered->pressure[0] = MAX(lowered->pressure[0], scan->live_counts[0] + instruction->temporary_count);
        lowered->pressure[1] = MAX(lowered->pressure[1], scan->live_counts[1]);
    }

    uint32_t known = lowered->live_in.count;
    if (lowered->live_in.capacity < scan->live.count) {
        lowered->live_in.items = ARENA_ARRAY(lir->arena, LiveValue, scan->live.count);
        lowered->live_in.capacity = scan->live.count;
    }
    lowered->live_in.count = 0;
    FOR_EACH_ITEM(value, scan->live) {
        if (!(*value)->is_constant)
            lowered->live_in.items[lowered->live_in.count++] =
                (LiveValue){*value, MIN((*value)->next_use, DISTANCE_LIMIT)};
    }
    return lowered->live_in.count > known;
}

// Only a loop's header feeds blocks that were scanned before it.
static void scan_loop_again(Scan *scan, const Loop *loop) {
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t id = loop->last->id + 1; id-- > loop->header->id;) {
            Block *block = scan->lir->graph->blocks.items[id];
            grew |= scan_block(scan, block) && block_is_loop_header(block);
        }
    }
}

void lir_find_liveness(Lir *lir) {
    Scan scan = {.lir = lir, .live.items = ARENA_ARRAY(lir->arena, LirValue *, lir->values.count)};
    for (uint32_t id = lir->graph->blocks.count; id-- > 0;) {
        Block *block = lir->graph->blocks.items[id];
        scan_block(&scan, block);
        if (block_is_loop_header(block) && !block->loop->parent)
            scan_loop_again(&scan, block->loop);
    }
    // Anything else that is live on entry is used where it may not be defined.
    FOR_EACH_ITEM(live, lir->blocks[0].live_in) REQUIRE(live->value->node->op == IR_PARAMETER);
}
