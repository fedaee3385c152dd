// layout.c: orders the blocks so that the most frequent edges fall through, and rare blocks come last.
// Edges join chains of blocks, heaviest first. A goto weighs more than a branch, since falling through saves the whole
// instruction; that is also what moves a loop's test to its bottom.
#include "jit/lir/lir.h"

// Runs for each entry to the code.
#define COLD_FREQUENCY 0.01F
#define GOTO_WEIGHT 1.5F
#define HOT_LOOP_FREQUENCY 4.0F

typedef struct Link {
    struct Link *next, *previous;
    struct Link *other_end; // right only at the two ends of a chain
    LirBlock *block;
    uint32_t place; // in the layout, from 1
} Link;

typedef struct {
    Link *from, *to;
    float weight;
} Edge;

static bool is_only_a_jump(const LirBlock *block) {
    return block->block->last->op == IR_GOTO && lir_block_is_bare(block);
}

LirBlock *lir_destination(const Lir *lir, const Block *block) {
    while (is_only_a_jump(lir_block(lir, block)))
        block = block->successors.items[0];
    return lir_block(lir, block);
}

static int compare_edges(const void *a, const void *b) {
    const Edge *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    if (first->from != second->from)
        return first->from < second->from ? -1 : 1;
    return (first->to > second->to) - (first->to < second->to);
}

static void join(Link *from, Link *to) {
    if (from->next || to->previous || from->other_end == to)
        return;
    Link *head = from->other_end, *tail = to->other_end;
    from->next = to;
    to->previous = from;
    head->other_end = tail;
    tail->other_end = head;
}

static void form_chains(Lir *lir, Link *links) {
    LIST_OF(Edge) edges = {0};
    FOR_EACH_BLOCK(block, lir->graph->blocks) {
        LirBlock *from = lir_block(lir, block);
        if (is_only_a_jump(from))
            continue;
        // Nothing falls into a landing pad.
        uint32_t count = block->last->op == IR_CALLED ? 1 : block->successors.count;
        for (uint32_t i = 0; i < count; i++) {
            Block *successor = block->successors.items[i];
            LirBlock *to = lir_destination(lir, successor);
            float weight = count == 1 ? block->frequency * GOTO_WEIGHT : MIN(successor->frequency, block->frequency);
            if (from->is_cold == to->is_cold)
                LIST_PUSH_IN(lir->arena, edges, ((Edge){&links[block->id], &links[to->block->id], weight}));
        }
    }
    if (edges.count)
        qsort(edges.items, edges.count, sizeof(Edge), compare_edges);
    FOR_EACH_ITEM(edge, edges) join(edge->from, edge->to);
}

// Places each chain where the first of its blocks stands in the graph.
static void place_chains(Lir *lir, Link *links, bool cold) {
    FOR_EACH_BLOCK(block, lir->graph->blocks) {
        Link *link = &links[block->id];
        if (link->place || link->block->is_cold != cold || is_only_a_jump(link->block))
            continue;
        while (link->previous)
            link = link->previous;
        for (; link; link = link->next) {
            LIST_PUSH_IN(lir->arena, lir->layout, link->block);
            link->place = lir->layout.count;
        }
    }
}

static void mark_loop_start(const Loop *loop, const Link *links) {
    const Link *top = &links[loop->header->id];
    while (top->previous && loop_contains(loop, top->previous->block->block))
        top = top->previous;
    top->block->starts_loop = !loop->has_inner_loop && loop->header->frequency >= HOT_LOOP_FREQUENCY;
}

void lir_lay_out(Lir *lir) {
    Link *links = ARENA_ARRAY(lir->arena, Link, lir->graph->blocks.count);
    FOR_EACH_BLOCK(block, lir->graph->blocks) {
        Link *link = &links[block->id];
        *link = (Link){.other_end = link, .block = lir_block(lir, block)};
        link->block->is_cold = block->id && block->frequency < COLD_FREQUENCY;
    }
    form_chains(lir, links);
    place_chains(lir, links, false);
    place_chains(lir, links, true);
    FOR_EACH_ITEM(loop, lir->graph->loops) mark_loop_start(*loop, links);
}
