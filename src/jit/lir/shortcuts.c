// shortcuts.c: lets a goto that gives a phi a constant jump past the branches that the constant decides, as happens
// after every inlined comparison. The registers are already allocated, and a block that is skipped changes none of
// them, so nothing needs repair. Predecessor lists are out of date afterwards.
#include "jit/facts.h"
#include "jit/lir/lir.h"

enum { MOST_BINDINGS = 8 };

// What is known on the way from one goto.
typedef struct {
    struct {
        const Node *phi;
        Node *constant;
    } bindings[MOST_BINDINGS];
    uint32_t count;
} Path;

static Node *value_on(const Path *path, Node *node) {
    for (uint32_t i = 0; i < path->count; i++)
        if (path->bindings[i].phi == node)
            return path->bindings[i].constant;
    return node;
}

static void cross_edge(Path *path, const Block *from, const LirBlock *to) {
    FOR_EACH_ITEM(phi, to->phis) {
        Node *input = value_on(path, (*phi)->node->inputs[block_predecessor_index(to->block, from)]);
        if (node_is(input, IS_CONSTANT) && path->count < MOST_BINDINGS) {
            path->bindings[path->count].phi = (*phi)->node;
            path->bindings[path->count++].constant = input;
        }
    }
}

// The successor that the path takes, or NULL if that isn't known.
static Block *successor_on(const Path *path, const Block *block) {
    const Node *last = block->last;
    if (last->op != IR_IF)
        return last->op == IR_GOTO ? block->successors.items[0] : NULL;
    Comparison test = comparison_of_node(last);
    test.a = value_on(path, test.a);
    test.b = value_on(path, test.b);
    TRY_OR_NULL(node_is(test.a, IS_CONSTANT) && node_is(test.b, IS_CONSTANT));
    Answer answer = facts_decide(block, test);
    return answer == ANSWER_UNKNOWN ? NULL : block->successors.items[answer == ANSWER_NO];
}

static bool is_live_in(const LirBlock *block, const LirValue *value) {
    FOR_EACH_ITEM(live, block->live_in) {
        if (live->value == value)
            return true;
    }
    return false;
}

static void drop_dead_moves(LirBlock *from, const LirBlock *to) {
    uint32_t kept = 0;
    FOR_EACH_ITEM(move, from->edge_moves) {
        if (is_live_in(to, move->target))
            from->edge_moves.items[kept++] = *move;
    }
    from->edge_moves.count = kept;
}

static void take_shortcut(Lir *lir, Block *start) {
    Path path = {0};
    Block *first = start->successors.items[0], *from = start, *target = first;
    bool renames = false, target_renames = false; // a later phi may take over a value
    for (Block *block = first, *next; lir_block_is_bare(lir_block(lir, block)); from = block, block = next) {
        cross_edge(&path, from, lir_block(lir, block));
        renames |= block != first && lir_block(lir, block)->phis.count;
        next = path.count ? successor_on(&path, block) : NULL;
        if (!next)
            break;
        if (block->last->op == IR_IF) {
            block->frequency = MAX(block->frequency - start->frequency, 0);
            target = next;
            target_renames = renames;
        }
    }
    start->successors.items[0] = target;
    if (target != first && !target_renames)
        drop_dead_moves(lir_block(lir, start), lir_block(lir, target));
}

void lir_take_shortcuts(Lir *lir) {
    FOR_EACH_BLOCK(block, lir->graph->blocks) {
        if (block->last->op == IR_GOTO)
            take_shortcut(lir, block);
    }
}
